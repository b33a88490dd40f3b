/* Contexts, their limits, and each thread's stack of current ones. */
#include <stdlib.h>

#include "src/sim/driver/driver.h"

#define MAX_CONTEXT_STACK 64

static const size_t default_limits[SIM_LIMIT_COUNT] = {
	[CU_LIMIT_STACK_SIZE] = 1024,
	[CU_LIMIT_PRINTF_FIFO_SIZE] = 1 << 20,
	[CU_LIMIT_MALLOC_HEAP_SIZE] = 8 << 20,
};

static _Thread_local CUcontext current[MAX_CONTEXT_STACK];
static _Thread_local unsigned int current_count;

static CUresult check_context(CUcontext context)
{
	if (sim_thread_in_callback)
		return CUDA_ERROR_NOT_PERMITTED;
	if (!sim_driver.process)
		return CUDA_ERROR_NOT_INITIALIZED;
	return sim_has_handle(sim_driver.contexts, context) ?
		       CUDA_SUCCESS :
		       CUDA_ERROR_INVALID_CONTEXT;
}

static CUcontext top_context(void)
{
	return current_count ? current[current_count - 1] : NULL;
}

CUresult sim_current_context(CUcontext *context)
{
	CUresult status;

	*context = top_context();
	status = check_context(*context);
	if (status)
		return *context ? CUDA_ERROR_CONTEXT_IS_DESTROYED : status;
	return (*context)->error;
}

uint64_t sim_free_memory(CUcontext context)
{
	return sim_driver.settings.memory -
	       sim_driver.devices[context->device].memory_used;
}

bool sim_charge(CUcontext context, int64_t size)
{
	if (size > 0 && (uint64_t)size > sim_free_memory(context))
		return false;
	context->memory_used += size;
	sim_driver.devices[context->device].memory_used += size;
	return true;
}

static CUresult set_limit(CUcontext context, CUlimit limit, size_t value)
{
	int64_t copies =
		limit == CU_LIMIT_STACK_SIZE ? SIM_RESIDENT_THREADS : 1;
	struct sim_output *output = &context->machine.output;

	if (value > PTX_MAX_OBJECT ||
	    !sim_charge(context, copies * S64(value - context->limits[limit])))
		return CUDA_ERROR_OUT_OF_MEMORY;
	context->limits[limit] = value;
	if (limit == CU_LIMIT_MALLOC_HEAP_SIZE)
		context->machine.heap_limit = value;
	if (limit == CU_LIMIT_PRINTF_FIFO_SIZE)
		output->capacity = SIM_MAX(value, 1);
	return CUDA_SUCCESS;
}

static void destroy_context(CUcontext context)
{
	sim_await_context(context);
	sim_remove_handle(&sim_driver.contexts, &context->handle);
	sim_stop_worker(context);
	sim_flush_output(&context->machine.output);
	sim_release_streams(context);
	sim_release_modules(context);
	sim_forget_links(context);
	sim_free_all(&context->machine);
	sim_charge(context, -S64(context->memory_used));
	pthread_cond_destroy(&context->wakeup);
	free(context->machine.output.ring);
	free(context);
}

static CUresult create_context(CUcontext *result, CUdevice device)
{
	CUcontext context = calloc(1, sizeof(*context));
	CUresult status = CUDA_SUCCESS;

	if (!context)
		return CUDA_ERROR_OUT_OF_MEMORY;
	context->device = device;
	context->legacy.context = context;
	pthread_cond_init(&context->wakeup, NULL);
	sim_machine_init(&context->machine, &sim_driver.settings);
	sim_add_handle(&sim_driver.contexts, &context->handle);
	for (int limit = 0; limit < SIM_LIMIT_COUNT && !status; limit++)
		status = set_limit(context, limit, default_limits[limit]);
	if (status)
		destroy_context(context);
	else
		*result = context;
	return status;
}

CUresult cuCtxCreate_v2(CUcontext *context,
			unsigned int flags __attribute__((unused)),
			CUdevice device)
{
	SIM_LOCKED(sim_check_device(device));

	if (!context || current_count == MAX_CONTEXT_STACK)
		return CUDA_ERROR_INVALID_VALUE;
	status = create_context(context, device);
	if (!status)
		current[current_count++] = *context;
	return status;
}

CUresult cuCtxCreate_v4(CUcontext *context,
			CUctxCreateParams *params __attribute__((unused)),
			unsigned int flags, CUdevice device)
{
	return cuCtxCreate_v2(context, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context)
{
	SIM_LOCKED(check_context(context));

	if (context == sim_driver.devices[context->device].primary)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (top_context() == context)
		current_count--;
	destroy_context(context);
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice ordinal)
{
	SIM_LOCKED(sim_check_device(ordinal));
	struct sim_device *device = &sim_driver.devices[ordinal];

	if (!context)
		return CUDA_ERROR_INVALID_VALUE;
	if (!device->primary)
		status = create_context(&device->primary, ordinal);
	device->primary_references += !status;
	*context = device->primary;
	return status;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice ordinal)
{
	SIM_LOCKED(sim_check_device(ordinal));
	struct sim_device *device = &sim_driver.devices[ordinal];
	CUcontext context = device->primary;

	if (!context)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (!--device->primary_references) {
		device->primary = NULL;
		destroy_context(context);
	}
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags,
				    int *active)
{
	SIM_LOCKED(sim_check_device(device));

	if (!flags || !active)
		return CUDA_ERROR_INVALID_VALUE;
	*flags = 0;
	*active = sim_driver.devices[device].primary != NULL;
	return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
	SIM_ENTER();

	if (!context)
		return CUDA_ERROR_INVALID_VALUE;
	*context = top_context();
	return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
	SIM_LOCKED(context ? check_context(context) : sim_check_initialised());

	current_count -= current_count > 0;
	if (context)
		current[current_count++] = context;
	return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context)
{
	SIM_LOCKED(check_context(context));

	if (current_count == MAX_CONTEXT_STACK)
		return CUDA_ERROR_INVALID_VALUE;
	current[current_count++] = context;
	return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context)
{
	SIM_ENTER();

	if (!current_count)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (context)
		*context = top_context();
	current_count--;
	return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
	SIM_LOCKED(check_context(top_context()));

	if (!device)
		return CUDA_ERROR_INVALID_VALUE;
	*device = top_context()->device;
	return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit)
{
	SIM_ENTER_CONTEXT(context);

	if (!value)
		return CUDA_ERROR_INVALID_VALUE;
	if (limit >= SIM_LIMIT_COUNT)
		return CUDA_ERROR_UNSUPPORTED_LIMIT;
	*value = context->limits[limit];
	return CUDA_SUCCESS;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
	SIM_ENTER_CONTEXT(context);

	if (limit >= SIM_LIMIT_COUNT)
		return CUDA_ERROR_UNSUPPORTED_LIMIT;
	status = sim_await_context(context);
	if (status)
		return status;
	/* The heap and the printf buffer are fixed once they are in use. */
	if (limit == CU_LIMIT_STACK_SIZE ? value > SIM_MAX_STACK :
	    limit == CU_LIMIT_MALLOC_HEAP_SIZE ?
					   context->machine.heap_used > 0 :
					   !!context->machine.output.ring)
		return CUDA_ERROR_INVALID_VALUE;
	return set_limit(context, limit, value);
}

CUresult cuCtxSynchronize(void)
{
	SIM_ENTER_CONTEXT(context);

	return sim_await_context(context);
}

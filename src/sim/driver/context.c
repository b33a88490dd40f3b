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
	CUresult status = sim_check_initialised();

	if (status || sim_is_primary(context))
		return status;
	return sim_has_handle(sim_driver.contexts, context) ?
		       CUDA_SUCCESS :
		       CUDA_ERROR_INVALID_CONTEXT;
}

static CUcontext top_context(void)
{
	return current_count ? current[current_count - 1] : NULL;
}

/* NULL stands for the current context. */
static CUresult find_active(CUcontext *context)
{
	CUresult status = sim_check_initialised();

	if (!*context)
		*context = top_context();
	if (status || sim_has_handle(sim_driver.contexts, *context))
		return status;
	return *context ? CUDA_ERROR_CONTEXT_IS_DESTROYED :
			  CUDA_ERROR_INVALID_CONTEXT;
}

CUresult sim_current_context(CUcontext *context)
{
	CUresult status;

	*context = NULL;
	status = find_active(context);
	return status ? status : (*context)->error;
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

void sim_close_context(CUcontext context)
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
}

CUresult sim_open_context(CUcontext context, CUdevice device)
{
	CUresult status = CUDA_SUCCESS;

	*context = (struct CUctx_st){ .device = device,
				      .legacy.context = context };
	pthread_cond_init(&context->wakeup, NULL);
	sim_machine_init(&context->machine, &sim_driver.settings);
	sim_add_handle(&sim_driver.contexts, &context->handle);
	for (int limit = 0; limit < SIM_LIMIT_COUNT && !status; limit++)
		status = set_limit(context, limit, default_limits[limit]);
	if (status)
		sim_close_context(context);
	return status;
}

CUresult sim_check_context_flags(unsigned int flags)
{
	if (flags & ~CU_CTX_FLAGS_MASK ||
	    __builtin_popcount(flags & CU_CTX_SCHED_MASK) > 1)
		return CUDA_ERROR_INVALID_VALUE;
	return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *result, unsigned int flags, CUdevice device)
{
	SIM_LOCKED(sim_check_device(device));
	CUcontext context;

	if (!result || sim_check_context_flags(flags) ||
	    current_count == MAX_CONTEXT_STACK)
		return CUDA_ERROR_INVALID_VALUE;
	context = malloc(sizeof(*context));
	status = context ? sim_open_context(context, device) :
			   CUDA_ERROR_OUT_OF_MEMORY;
	if (status)
		free(context);
	else
		*result = current[current_count++] = context;
	return status;
}

CUresult cuCtxCreate_v3(CUcontext *context,
			CUexecAffinityParam *affinities __attribute__((unused)),
			int count, unsigned int flags, CUdevice device)
{
	return count ? CUDA_ERROR_NOT_SUPPORTED :
		       cuCtxCreate_v2(context, flags, device);
}

CUresult cuCtxCreate_v4(CUcontext *context,
			CUctxCreateParams *params __attribute__((unused)),
			unsigned int flags, CUdevice device)
{
	return cuCtxCreate_v2(context, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context)
{
	SIM_LOCKED(context ? check_context(context) : CUDA_ERROR_INVALID_VALUE);

	if (sim_is_primary(context))
		return CUDA_ERROR_INVALID_CONTEXT;
	if (top_context() == context)
		current_count--;
	sim_close_context(context);
	free(context);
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

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
	SIM_LOCKED(check_context(context ? context : top_context()));

	if (!device)
		return CUDA_ERROR_INVALID_VALUE;
	*device = (context ? context : top_context())->device;
	return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
	return cuCtxGetDevice_v2(device, NULL);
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

CUresult cuCtxSynchronize_v2(CUcontext context)
{
	SIM_LOCKED(find_active(&context));

	return sim_await_context(context);
}

CUresult cuCtxSynchronize(void)
{
	return cuCtxSynchronize_v2(NULL);
}

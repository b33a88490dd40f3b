/* Each device's primary context, which its clients share. */
#include "src/sim/driver/driver.h"

static bool is_active(const struct sim_device *device)
{
	return sim_has_handle(sim_driver.contexts, &device->primary);
}

/* Closing waits without the lock, and the storage is in use until it ends. */
static struct sim_device *settled(CUdevice ordinal)
{
	struct sim_device *device = &sim_driver.devices[ordinal];

	while (device->primary_is_closing)
		pthread_cond_wait(&sim_driver.work_done, &sim_driver.lock);
	return device;
}

static void reset(struct sim_device *device)
{
	if (!is_active(device))
		return;
	device->primary_is_closing = true;
	sim_close_context(&device->primary);
	device->primary_is_closing = false;
	pthread_cond_broadcast(&sim_driver.work_done);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice ordinal)
{
	SIM_LOCKED(sim_check_device(ordinal));
	struct sim_device *device = settled(ordinal);

	if (!context)
		return CUDA_ERROR_INVALID_VALUE;
	if (!is_active(device))
		status = sim_open_context(&device->primary, ordinal);
	if (status)
		return status;
	device->primary_references++;
	*context = &device->primary;
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice ordinal)
{
	SIM_LOCKED(sim_check_device(ordinal));
	struct sim_device *device = settled(ordinal);

	if (!device->primary_references)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (!--device->primary_references)
		reset(device);
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice ordinal)
{
	SIM_LOCKED(sim_check_device(ordinal));

	reset(settled(ordinal));
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice ordinal, unsigned int flags)
{
	SIM_LOCKED(sim_check_device(ordinal));

	status = sim_check_context_flags(flags);
	if (!status)
		sim_driver.devices[ordinal].primary_flags = flags;
	return status;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice ordinal, unsigned int *flags,
				    int *active)
{
	SIM_LOCKED(sim_check_device(ordinal));

	if (!flags || !active)
		return CUDA_ERROR_INVALID_VALUE;
	*flags = sim_driver.devices[ordinal].primary_flags;
	*active = is_active(&sim_driver.devices[ordinal]);
	return CUDA_SUCCESS;
}

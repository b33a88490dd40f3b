#include "host/cuda/pinned.h"

#include <stdint.h>
#include <sys/mman.h>

/* This takes no context, so it can be asked about one that is gone. */
static CUresult look_up(const struct ptxio_driver *driver, const void *memory)
{
	CUcontext context;

	return driver->cuPointerGetAttribute(
		&context, CU_POINTER_ATTRIBUTE_CONTEXT, (uintptr_t)memory);
}

/* After a fork, private pages could be copied away from under the device. */
static void *map_and_register(const struct ptxio_driver *driver, size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return NULL;
	if (!driver->cuMemHostRegister_v2(memory, size,
					  CU_MEMHOSTREGISTER_DEVICEMAP)) {
		if (!look_up(driver, memory))
			return memory;
		driver->cuMemHostUnregister(memory);
	}
	munmap(memory, size);
	return NULL;
}

CUresult ptxio_pinned_allocate(struct ptxio_pinned *pinned,
			       const struct ptxio_driver *driver, size_t size,
			       CUdeviceptr *address)
{
	void *memory = map_and_register(driver, size);
	bool ours = memory;
	CUresult result =
		ours ? CUDA_SUCCESS :
		       driver->cuMemHostAlloc(&memory, size,
					      CU_MEMHOSTALLOC_DEVICEMAP);

	if (result)
		return result;
	*pinned = (struct ptxio_pinned){ memory, size, ours };
	return driver->cuMemHostGetDevicePointer_v2(address, memory, 0);
}

bool ptxio_pinned_is_orphan(const struct ptxio_pinned *pinned,
			    const struct ptxio_driver *driver)
{
	return pinned->memory &&
	       look_up(driver, pinned->memory) == CUDA_ERROR_INVALID_VALUE;
}

void ptxio_pinned_free(struct ptxio_pinned *pinned,
		       const struct ptxio_driver *driver)
{
	if (!pinned->memory)
		return;
	if (!ptxio_pinned_is_orphan(pinned, driver))
		(pinned->ours ? driver->cuMemHostUnregister :
				driver->cuMemFreeHost)(pinned->memory);
	/* Pages that the driver still knows must keep their address. */
	if (pinned->ours && ptxio_pinned_is_orphan(pinned, driver))
		munmap(pinned->memory, pinned->size);
	pinned->memory = NULL;
}

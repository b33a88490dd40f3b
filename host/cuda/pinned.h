/*
 * Mapped memory for slots. The driver's own would go with its context, under a
 * thread that polls it; so the pages are ours, and are only registered.
 */
#ifndef PTXIO_CUDA_PINNED_H
#define PTXIO_CUDA_PINNED_H

#include "host/cuda/driver.h"

struct ptxio_pinned {
	void *memory; /* NULL until allocated */
	size_t size;
	bool ours; /* or the driver's, where it refuses to register memory */
};

/* In the current context. Sets the *@address that the device uses. */
CUresult ptxio_pinned_allocate(struct ptxio_pinned *pinned,
			       const struct ptxio_driver *driver, size_t size,
			       CUdeviceptr *address);

/* Whether its context has been destroyed or reset, as far as that can be told.
 */
bool ptxio_pinned_is_orphan(const struct ptxio_pinned *pinned,
			    const struct ptxio_driver *driver);

/* Its context must be current, unless it is an orphan. */
void ptxio_pinned_free(struct ptxio_pinned *pinned,
		       const struct ptxio_driver *driver);

#endif

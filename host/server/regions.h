/* The application's buffers that the host reads and writes for the device. */
#ifndef PTXIO_SERVER_REGIONS_H
#define PTXIO_SERVER_REGIONS_H

#include <ptxio/wire.h>

/* The ports hold copies of the regions, but only these count. */
struct ptxio_registration {
	struct ptxio_region region;
	void *pointer; /* as the application gave it */
	bool by_dma;   /* or else @pointer is the host's view of the region */
	struct ptxio_attachment *attachment;
};

/* A change holds both of the server's locks. */
struct ptxio_regions {
	struct ptxio_registration entries[PTXIO_MAX_REGIONS];
	size_t count;
};

/* The entry that holds all @size bytes at the device's @address, or NULL. */
const struct ptxio_registration *
ptxio_regions_find(const struct ptxio_regions *regions, ptxio_u64 address,
		   ptxio_u64 size);

#endif

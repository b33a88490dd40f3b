/* Memory that device code fills in pieces, for a dump or a host call. */
#ifndef PTXIO_SERVER_PARCELS_H
#define PTXIO_SERVER_PARCELS_H

#include <stddef.h>
#include <stdint.h>

struct ptxio_parcel {
	unsigned char *bytes; /* NULL if the number is free */
	size_t size;
	size_t received;
	uint32_t next_free;
};

/* Numbers start at 1, so that 0 can stand for none. */
struct ptxio_parcels {
	struct ptxio_parcel *entries;
	uint32_t count, capacity, first_free;
	uint64_t size, limit; /* of all together */
};

void ptxio_parcels_init(struct ptxio_parcels *parcels);

/* Returns the number of a new parcel of zeros, or 0 without memory. */
uint32_t ptxio_parcel_make(struct ptxio_parcels *parcels, uint64_t size);

/* NULL unless @number is in use. Valid until a parcel is next made. */
struct ptxio_parcel *ptxio_parcel_at(const struct ptxio_parcels *parcels,
				     uint32_t number);
void ptxio_parcel_drop(struct ptxio_parcels *parcels, uint32_t number);

/* Drops them all, and leaves the table ready for use. */
void ptxio_parcels_release(struct ptxio_parcels *parcels);

#endif

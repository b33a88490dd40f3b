#include "host/server/parcels.h"

#include <stdlib.h>
#include <string.h>

#include "host/server/server.h"

/* More than any device has threads in flight. */
#define MAX_PARCELS (1 << 22)
/* More than any device has memory. */
#define MAX_PARCEL_SIZE ((uint64_t)1 << 39)

struct ptxio_parcel *ptxio_parcel_at(const struct ptxio_parcels *parcels,
				     uint32_t number)
{
	if (!number || number > parcels->count ||
	    !parcels->entries[number - 1].bytes)
		return NULL;
	return &parcels->entries[number - 1];
}

void ptxio_parcel_drop(struct ptxio_parcels *parcels, uint32_t number)
{
	struct ptxio_parcel *parcel = ptxio_parcel_at(parcels, number);

	if (!parcel)
		return;
	free(parcel->bytes);
	*parcel = (struct ptxio_parcel){ .next_free = parcels->first_free };
	parcels->first_free = number;
}

void ptxio_parcels_release(struct ptxio_parcels *parcels)
{
	for (uint32_t i = 0; i < parcels->count; i++)
		free(parcels->entries[i].bytes);
	free(parcels->entries);
	*parcels = (struct ptxio_parcels){ 0 };
}

/* Returns 0 if there is no room. */
static uint32_t take_number(struct ptxio_parcels *parcels)
{
	uint32_t number = parcels->first_free;
	uint32_t capacity = MAX(2 * parcels->capacity, 16);
	struct ptxio_parcel *entries;

	if (number) {
		parcels->first_free = parcels->entries[number - 1].next_free;
		return number;
	}
	if (parcels->count < parcels->capacity)
		return ++parcels->count;
	if (capacity > MAX_PARCELS)
		return 0;
	entries = reallocarray(parcels->entries, capacity, sizeof(*entries));
	if (!entries)
		return 0;
	parcels->entries = entries;
	parcels->capacity = capacity;
	return ++parcels->count;
}

int64_t ptxio_serve_parcel_new(struct ptxio_call *call,
			       const struct ptxio_size_args *args)
{
	struct ptxio_parcels *parcels = &call->server->parcels;
	unsigned char *bytes = args->size > MAX_PARCEL_SIZE ?
				       NULL :
				       calloc(MAX(args->size, 1), 1);
	uint32_t number = bytes ? take_number(parcels) : 0;

	if (!number) {
		free(bytes);
		return -ENOMEM;
	}
	parcels->entries[number - 1] =
		(struct ptxio_parcel){ .bytes = bytes, .size = args->size };
	return number;
}

/* The parcel, if it has @size bytes at the offset. */
static struct ptxio_parcel *find_piece(const struct ptxio_call *call,
				       const struct ptxio_piece_args *args,
				       size_t size)
{
	struct ptxio_parcel *parcel =
		ptxio_parcel_at(&call->server->parcels, args->parcel);

	if (!parcel || size > call->port->chunk_size ||
	    args->offset > parcel->size || size > parcel->size - args->offset)
		return NULL;
	return parcel;
}

int64_t ptxio_serve_parcel_put(struct ptxio_call *call,
			       const struct ptxio_piece_args *args)
{
	uint32_t size = call->request.size;
	struct ptxio_parcel *parcel = find_piece(call, args, size);

	if (!parcel)
		return -EINVAL;
	memcpy(parcel->bytes + args->offset, call->data, size);
	parcel->received += size;
	return size;
}

int64_t ptxio_serve_parcel_get(struct ptxio_call *call,
			       const struct ptxio_piece_args *args)
{
	const struct ptxio_parcel *parcel = find_piece(call, args, args->count);

	if (!parcel)
		return -EINVAL;
	ptxio_call_return_record(call, parcel->bytes + args->offset,
				 args->count);
	return args->count;
}

int64_t ptxio_serve_parcel_free(struct ptxio_call *call,
				const struct ptxio_piece_args *args)
{
	ptxio_parcel_drop(&call->server->parcels, args->parcel);
	return 0;
}

#include "host/server/parcels.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/server/server.h"

/* More than any device has threads in flight. */
#define MAX_PARCELS (1 << 22)

/* Linux would promise more, and kill the process when it came to be used. */
void ptxio_parcels_init(struct ptxio_parcels *parcels)
{
	*parcels = (struct ptxio_parcels){
		.limit = (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize(),
	};
}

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
	parcels->size -= parcel->size;
	free(parcel->bytes);
	*parcel = (struct ptxio_parcel){ .next_free = parcels->first_free };
	parcels->first_free = number;
}

void ptxio_parcels_release(struct ptxio_parcels *parcels)
{
	for (uint32_t i = 0; i < parcels->count; i++)
		free(parcels->entries[i].bytes);
	free(parcels->entries);
	*parcels = (struct ptxio_parcels){ .limit = parcels->limit };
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

uint32_t ptxio_parcel_make(struct ptxio_parcels *parcels, uint64_t size)
{
	unsigned char *bytes = size > parcels->limit - parcels->size ?
				       NULL :
				       calloc(MAX(size, 1), 1);
	uint32_t number = bytes ? take_number(parcels) : 0;

	if (!number) {
		free(bytes);
		return 0;
	}
	parcels->entries[number - 1] =
		(struct ptxio_parcel){ .bytes = bytes, .size = size };
	parcels->size += size;
	return number;
}

int64_t ptxio_serve_parcel_new(struct ptxio_call *call,
			       const struct ptxio_size_args *args)
{
	int64_t number = ptxio_parcel_make(&call->server->parcels, args->size);

	return number ? number : -ENOMEM;
}

/* Finds the parcel, which must have @size bytes at the offset. */
static int find_piece(struct ptxio_call *call,
		      const struct ptxio_transfer_args *args, size_t size,
		      struct ptxio_parcel **parcel)
{
	size_t offset = args->offset;

	call->reply.flags =
		args->address ? PTXIO_REPLY_DECLINED : PTXIO_REPLY_MORE;
	*parcel = ptxio_parcel_at(&call->server->parcels, args->fd);
	if (!*parcel || args->address || size > call->port->chunk_size ||
	    offset > (*parcel)->size || size > (*parcel)->size - offset)
		return -EINVAL;
	return 0;
}

int64_t ptxio_serve_parcel_put(struct ptxio_call *call,
			       const struct ptxio_transfer_args *args)
{
	uint32_t size = call->request.size;
	struct ptxio_parcel *parcel;

	if (find_piece(call, args, size, &parcel) < 0)
		return -EINVAL;
	memcpy(parcel->bytes + args->offset, call->data, size);
	parcel->received += size;
	return size;
}

int64_t ptxio_serve_parcel_get(struct ptxio_call *call,
			       const struct ptxio_transfer_args *args)
{
	struct ptxio_parcel *parcel;

	if (find_piece(call, args, args->count, &parcel) < 0)
		return -EINVAL;
	ptxio_call_return_record(call, parcel->bytes + args->offset,
				 args->count);
	return args->count;
}

int64_t ptxio_serve_parcel_free(struct ptxio_call *call,
				const struct ptxio_fd_args *args)
{
	ptxio_parcel_drop(&call->server->parcels, args->fd);
	return 0;
}

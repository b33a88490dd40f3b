/*
 * Calls of host functions. Each argument is one word. If some are pointers, the
 * device first asks for a plan, and then sends staging buffers in their place.
 */
#ifndef PTXIO_WIRE_HOST_CALL_H
#define PTXIO_WIRE_HOST_CALL_H

#include <ptxio/wire/types.h>

#define PTXIO_HOST_MAX_ARGUMENTS 15

/* A signature has four bits for the result's type, then four per argument. */
enum ptxio_host_type {
	PTXIO_HOST_VOID,
	PTXIO_HOST_INT, /* of 32 bits at most */
	PTXIO_HOST_LONG,
	PTXIO_HOST_FLOAT,
	PTXIO_HOST_DOUBLE,
	PTXIO_HOST_POINTER,
};

PTXIO_INLINE ptxio_u32 ptxio_host_type_at(ptxio_u64 signature, ptxio_u32 index)
{
	return (ptxio_u32)(signature >> 4 * index) & 15;
}

/* A plan has a word per argument: 0, or these marks and a size in bytes. */
#define PTXIO_PLAN_IN (1ull << 63)
#define PTXIO_PLAN_OUT (1ull << 62)
#define PTXIO_PLAN_STRING (1ull << 61) /* the device must find the size */
#define PTXIO_PLAN_SIZE (PTXIO_PLAN_STRING - 1)

struct ptxio_host_result {
	ptxio_u64 value; /* for a string, its staging buffer; or 0 for NULL */
	ptxio_u64 size;	 /* of a string, with its NUL */
};

#endif

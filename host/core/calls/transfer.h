/* The two halves of a transfer's handler, for an extension to come between. */
#ifndef PTXIO_CORE_TRANSFER_H
#define PTXIO_CORE_TRANSFER_H

#include "host/core/call.h"

struct ptxio_transfer {
	bool writing;
	int64_t offset; /* -1 for the file's own position */
	uint32_t size;
};

/* Describes the call, and finds its file. Return: 0 or an error. */
int ptxio_transfer_begin(struct ptxio_call *call,
			 struct ptxio_transfer *transfer);

/* Moves the bytes at call->data, and returns as a handler does. */
int64_t ptxio_transfer_move(struct ptxio_call *call,
			    const struct ptxio_transfer *transfer);

#endif

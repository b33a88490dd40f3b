/*
 * Gets a write's bytes to its file. Each write stays in one piece, none blocks
 * the server, and none is acknowledged before the file has it.
 */
#ifndef PTXIO_CORE_OUTPUT_H
#define PTXIO_CORE_OUTPUT_H

#include <ptxio/host.h>

#include "host/core/call.h"

struct ptxio_output {
	LIST_HEAD(, ptxio_backlog) backlogs; /* one for a stream at most */
	ptxio_output_fn *callback;
	void *callback_data;
};

/* One call's bytes on their way to its file. */
struct ptxio_delivery {
	const char *bytes;
	size_t size, done;
	bool all_or_error; /* as for printf, which has no short count */
};

/* Whether @file still has part of an earlier write to take. */
bool ptxio_output_is_busy(const struct ptxio_output *output,
			  const struct ptxio_file *file);

/* Returns as a handler does. */
int64_t ptxio_output_deliver(struct ptxio_call *call,
			     struct ptxio_delivery delivery);

/* Goes on with the writes that a full pipe or terminal interrupted. */
void ptxio_output_drain(struct ptxio_core *core);

#endif

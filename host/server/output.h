/*
 * Writes for write and printf. Each stays in one piece, none blocks the server,
 * and none is acknowledged before the file has it.
 */
#ifndef PTXIO_SERVER_OUTPUT_H
#define PTXIO_SERVER_OUTPUT_H

#include "host/server/call.h"
#include "host/server/file.h"

#define PTXIO_BATCH_CALLS 64
#define PTXIO_BATCH_BYTES 65536

/* Small writes of one sweep to one file, which share a system call. */
struct ptxio_batch {
	struct ptxio_file *file;
	size_t count, size;
	struct ptxio_call calls[PTXIO_BATCH_CALLS];
	size_t sizes[PTXIO_BATCH_CALLS];
	char bytes[PTXIO_BATCH_BYTES];
};

struct ptxio_output {
	struct ptxio_batch batch;
	struct ptxio_backlog *backlogs;
	int64_t last_ticket;
};

/* Returns as a handler does, and may defer @call until the next flush. */
int64_t ptxio_output_write(struct ptxio_call *call, struct ptxio_file *file,
			   const void *bytes, size_t size);

/* Writes and answers the deferred calls. */
void ptxio_output_flush(struct ptxio_output *output);

/* Goes on with the writes that a full pipe or terminal interrupted. */
void ptxio_output_drain(struct ptxio_server *server);

/* Drops those writes, and results that no thread has collected. */
void ptxio_output_forget(struct ptxio_output *output);

#endif

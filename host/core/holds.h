/*
 * Keeps a call with the file that it began on. A call that blocks, or has
 * several chunks, names its descriptor again in each message, and meanwhile
 * another thread may have closed that and opened another file.
 */
#ifndef PTXIO_CORE_HOLDS_H
#define PTXIO_CORE_HOLDS_H

#include <sys/queue.h>

#include <ptxio/wire/slot.h>

#include "host/core/descriptors.h"

/* Those of one port's threads. */
struct ptxio_holds {
	void *tree;
	TAILQ_HEAD(, ptxio_hold) guesses; /* the oldest first */
};

void ptxio_holds_init(struct ptxio_holds *holds);
/* Drops them all, and leaves @holds ready for use. */
void ptxio_holds_release(struct ptxio_holds *holds);

/*
 * If @request goes on with a call, moves the reference to its file to *@file.
 * Return: 0, or -EBADF if that file is no longer to be had.
 */
int ptxio_holds_take(struct ptxio_holds *holds,
		     const struct ptxio_descriptors *table,
		     const struct ptxio_message *request,
		     struct ptxio_file **file);

/* For a request that did nothing, and comes again. */
void ptxio_holds_keep_for_retry(struct ptxio_holds *holds,
				const struct ptxio_message *request,
				struct ptxio_file *file);

/* For a request that has moved all it had, and so may have a successor. */
void ptxio_holds_keep_for_next(struct ptxio_holds *holds,
			       const struct ptxio_port *port,
			       const struct ptxio_message *request,
			       struct ptxio_file *file);

/* Lets go of the files that were kept on a guess: @all, or the overdue ones. */
void ptxio_holds_expire(struct ptxio_holds *holds, bool all);

#endif

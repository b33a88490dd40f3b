/*
 * Calls that the host has begun and goes on with. The device gets a ticket, and
 * asks with `collect` until the result is there.
 */
#ifndef PTXIO_CORE_TASKS_H
#define PTXIO_CORE_TASKS_H

#include "host/core/call.h"
#include "host/core/workers.h"

/* The first member of a malloc'ed structure of the handler's. */
struct ptxio_task {
	struct ptxio_work work; /* its @run is NULL if no worker is needed */
	/* A handler for `collect`, once the work is done. NULL: work's result.
	 */
	int64_t (*finish)(struct ptxio_task *task, struct ptxio_call *collect);
	/* Frees what the structure points to; or NULL. */
	void (*release)(struct ptxio_task *task);

	int64_t ticket;
	struct ptxio_call call; /* as it began, with a reference to its file */
};

struct ptxio_tasks {
	void *tree;
	int64_t last_ticket;
	struct ptxio_workers workers;
};

void ptxio_tasks_init(struct ptxio_tasks *tasks);
/* Drops the tasks, whose threads are gone. Waits for work that has started. */
void ptxio_tasks_forget(struct ptxio_tasks *tasks);
void ptxio_tasks_release(struct ptxio_tasks *tasks);

/* Takes over @task, and returns as a handler does: a ticket, or -ENOMEM. */
int64_t ptxio_task_begin(struct ptxio_call *call, struct ptxio_task *task);

/* The same for a call that is all in @run, which may use the call's file. */
int64_t ptxio_call_slowly(struct ptxio_call *call,
			  int64_t (*run)(struct ptxio_work *work));

/* Serves `collect`. */
int64_t ptxio_task_collect(struct ptxio_call *call, int64_t ticket);

#endif

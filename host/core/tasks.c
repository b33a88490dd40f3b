#include "host/core/tasks.h"

#include <search.h>
#include <stdlib.h>

static int compare_tickets(const void *a, const void *b)
{
	int64_t left = ((const struct ptxio_task *)a)->ticket;
	int64_t right = ((const struct ptxio_task *)b)->ticket;

	return (left > right) - (left < right);
}

static void free_task(void *data)
{
	struct ptxio_task *task = data;

	if (task->work.run)
		ptxio_work_abandon(&task->call.core->tasks->workers,
				   &task->work);
	if (task->release)
		task->release(task);
	ptxio_file_release(task->call.file);
	free(task);
}

static void abandon(const void *node, VISIT visit PTXIO_UNUSED,
		    int depth PTXIO_UNUSED)
{
	(*(struct ptxio_task *const *)node)->work.abandoned = true;
}

void ptxio_tasks_init(struct ptxio_tasks *tasks)
{
	tasks->tree = NULL;
	tasks->last_ticket = 0;
	ptxio_workers_init(&tasks->workers);
}

/* All are abandoned first, so that no worker starts one that is queued. */
void ptxio_tasks_forget(struct ptxio_tasks *tasks)
{
	twalk(tasks->tree, abandon);
	tdestroy(tasks->tree, free_task);
	tasks->tree = NULL;
}

void ptxio_tasks_release(struct ptxio_tasks *tasks)
{
	ptxio_tasks_forget(tasks);
	ptxio_workers_release(&tasks->workers);
}

int64_t ptxio_task_begin(struct ptxio_call *call, struct ptxio_task *task)
{
	struct ptxio_tasks *tasks = call->core->tasks;

	task->ticket = ++tasks->last_ticket;
	task->call = *call;
	if (call->file)
		ptxio_file_hold(call->file);
	if (!tsearch(task, &tasks->tree, compare_tickets)) {
		task->work.run = NULL;
		free_task(task);
		return -ENOMEM;
	}
	task->work.done = !task->work.run;
	if (task->work.run)
		ptxio_work_start(&tasks->workers, &task->work);
	call->reply.status = PTXIO_STATUS_BEGUN;
	return task->ticket;
}

int64_t ptxio_call_slowly(struct ptxio_call *call,
			  int64_t (*run)(struct ptxio_work *work))
{
	struct ptxio_task *task = calloc(1, sizeof(*task));

	if (!task)
		return -ENOMEM;
	task->work.run = run;
	return ptxio_task_begin(call, task);
}

int64_t ptxio_task_collect(struct ptxio_call *call, int64_t ticket)
{
	struct ptxio_tasks *tasks = call->core->tasks;
	struct ptxio_task wanted = { .ticket = ticket }, *task;
	struct ptxio_task **node =
		tfind(&wanted, &tasks->tree, compare_tickets);
	int64_t result;

	if (!node)
		return -EINVAL;
	task = *node;
	if (!task->work.done)
		return ptxio_call_not_yet(call);
	result = task->finish ? task->finish(task, call) : task->work.result;
	if (call->reply.status == PTXIO_STATUS_NOT_YET)
		return result;
	/* A ticket may come through another port, after its own has gone.
	 */
	task->call.holds = call->holds;
	task->call.port = call->port;
	ptxio_call_keep_file(&task->call, result);
	tdelete(task, &tasks->tree, compare_tickets);
	free_task(task);
	return result;
}

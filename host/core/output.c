#include "host/core/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "host/core/tasks.h"

/* The rest of a write that has to wait. Meanwhile the stream takes no other. */
struct ptxio_backlog {
	struct ptxio_task task;
	LIST_ENTRY(ptxio_backlog) link;
	struct ptxio_delivery delivery;
	bool ended;
	int64_t result;
	char copy[];
};

/* Returns the call's result, or -EAGAIN with @delivery ready to go on. */
static int64_t advance(const struct ptxio_call *call,
		       struct ptxio_delivery *delivery)
{
	bool persists =
		delivery->all_or_error || ptxio_file_is_stream(call->file);
	int64_t written;

	if (delivery->done && !persists)
		return (int64_t)delivery->done;
	do {
		written = ptxio_file_write(call->file,
					   delivery->bytes + delivery->done,
					   delivery->size - delivery->done);
		delivery->done += MAX(written, 0);
		call->core->counters.bytes_written += MAX(written, 0);
	} while (written > 0 && persists && delivery->done < delivery->size);

	if (written == -EAGAIN && !call->file->nonblocking)
		return -EAGAIN;
	if (written < 0 && (!delivery->done || delivery->all_or_error))
		return written;
	return (int64_t)delivery->done;
}

/* Descriptors 1 and 2 are often one pipe, so compare what they lead to. */
bool ptxio_output_is_busy(const struct ptxio_output *output,
			  const struct ptxio_file *file)
{
	const struct ptxio_backlog *at;

	LIST_FOREACH(at, &output->backlogs, link)
	if (at->task.call.file->device == file->device &&
	    at->task.call.file->inode == file->inode)
		return true;
	return false;
}

static void end_backlog(struct ptxio_task *task)
{
	struct ptxio_backlog *backlog = (struct ptxio_backlog *)task;

	if (!backlog->ended)
		LIST_REMOVE(backlog, link);
	backlog->ended = true;
}

void ptxio_output_drain(struct ptxio_core *core)
{
	struct ptxio_backlog *at = LIST_FIRST(&core->output->backlogs), *next;

	for (; at; at = next) {
		size_t before = at->delivery.done;

		next = LIST_NEXT(at, link);
		if (!at->task.work.done)
			continue;
		at->result = advance(&at->task.call, &at->delivery);
		core->counters.progress += at->delivery.done != before;
		if (at->result != -EAGAIN || at->task.call.file->nonblocking)
			end_backlog(&at->task);
	}
}

static int64_t collect_backlog(struct ptxio_task *task, struct ptxio_call *call)
{
	const struct ptxio_backlog *backlog = (struct ptxio_backlog *)task;

	return backlog->ended ? backlog->result : ptxio_call_not_yet(call);
}

static int64_t flush_host_stream(struct ptxio_work *work)
{
	return fflush(((struct ptxio_task *)work)->call.file->host_stream);
}

static int64_t begin_backlog(struct ptxio_call *call,
			     struct ptxio_delivery delivery, bool after_flush)
{
	struct ptxio_backlog *backlog =
		malloc(sizeof(*backlog) + delivery.size);
	int64_t ticket = -ENOMEM;

	if (backlog) {
		*backlog = (struct ptxio_backlog){
			.task = { .work.run = after_flush ? flush_host_stream :
							    NULL,
				  .finish = collect_backlog,
				  .release = end_backlog },
			.delivery = delivery,
		};
		backlog->delivery.bytes =
			memcpy(backlog->copy, delivery.bytes, delivery.size);
		LIST_INSERT_HEAD(&call->core->output->backlogs, backlog, link);
		ticket = ptxio_task_begin(call, &backlog->task);
	}
	if (ticket > 0 || (delivery.done && delivery.all_or_error))
		return ticket;
	return delivery.done ? (int64_t)delivery.done :
			       ptxio_call_not_yet(call);
}

static int64_t call_back(struct ptxio_core *core, int stream,
			 struct ptxio_delivery delivery)
{
	const struct ptxio_output *output = core->output;
	int status = 0;

	/* A duplicate of the descriptor can outlive the callback. */
	if (!output->callback)
		return -EPIPE;
	if (delivery.size)
		status = output->callback(output->callback_data, stream,
					  delivery.bytes, delivery.size);
	if (status < 0)
		return status;
	core->counters.bytes_written += delivery.size;
	return (int64_t)delivery.size;
}

int64_t ptxio_output_deliver(struct ptxio_call *call,
			     struct ptxio_delivery delivery)
{
	const struct ptxio_file *file = call->file;
	bool may_wait = !file->nonblocking || !ptxio_file_is_stream(file);
	int64_t result;

	if (file->callback_stream)
		return call_back(call->core, file->callback_stream, delivery);
	if (delivery.size && ptxio_output_is_busy(call->core->output, file))
		return may_wait ? ptxio_call_not_yet(call) : -EAGAIN;
	if (delivery.size && !delivery.done && !ptxio_file_catch_up(file))
		return may_wait ? begin_backlog(call, delivery, true) : -EAGAIN;
	result = advance(call, &delivery);
	if (result != -EAGAIN || file->nonblocking)
		return result;
	/* Each retry would bring all of a large write over the bus again. */
	return delivery.done || delivery.size > PIPE_BUF ?
		       begin_backlog(call, delivery, false) :
		       ptxio_call_not_yet(call);
}

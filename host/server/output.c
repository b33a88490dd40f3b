#include "host/server/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "host/server/server.h"

/* One call's bytes on their way to a file. */
struct delivery {
	struct ptxio_file *file;
	const char *bytes;
	size_t size, done;
	bool all_or_error; /* printf has no short result */
};

/*
 * The rest of a write that a stream had no room for. Until it is out, other
 * writes to that stream wait. Its thread asks for the result by ticket.
 */
struct ptxio_backlog {
	struct ptxio_backlog *next;
	struct delivery delivery; /* its file is NULL once it has ended */
	int64_t ticket, result;
	char *copy;
};

/* Returns the call's result, or -EAGAIN with @delivery ready to go on. */
static int64_t advance(struct ptxio_server *server, struct delivery *delivery)
{
	bool persists =
		delivery->all_or_error || ptxio_file_is_stream(delivery->file);
	int64_t written;

	if (delivery->done && !persists)
		return (int64_t)delivery->done;
	do {
		written = ptxio_file_write(delivery->file,
					   delivery->bytes + delivery->done,
					   delivery->size - delivery->done);
		if (written > 0) {
			delivery->done += written;
			server->counters.bytes_written += written;
		}
	} while (written > 0 && persists && delivery->done < delivery->size);

	if (written == -EAGAIN && !delivery->file->nonblocking)
		return -EAGAIN;
	if (written < 0 && (!delivery->done || delivery->all_or_error))
		return written;
	return (int64_t)delivery->done;
}

static bool must_wait(const struct delivery *delivery, int64_t result)
{
	return result == -EAGAIN && !delivery->file->nonblocking;
}

/* Descriptors 1 and 2 are often one pipe, so compare what they lead to. */
static bool has_backlog(const struct ptxio_output *output,
			const struct ptxio_file *file)
{
	for (const struct ptxio_backlog *at = output->backlogs; at;
	     at = at->next) {
		const struct ptxio_file *busy = at->delivery.file;

		if (busy && busy->device == file->device &&
		    busy->inode == file->inode)
			return true;
	}
	return false;
}

static int64_t begin_backlog(struct ptxio_call *call,
			     const struct delivery *delivery)
{
	struct ptxio_output *output = &call->server->output;
	struct ptxio_backlog *backlog = malloc(sizeof(*backlog));
	char *copy = malloc(delivery->size);

	if (!backlog || !copy) {
		free(backlog);
		free(copy);
		if (!delivery->done)
			return ptxio_call_not_yet(call);
		return delivery->all_or_error ? -ENOMEM :
						(int64_t)delivery->done;
	}
	*backlog = (struct ptxio_backlog){
		.next = output->backlogs,
		.delivery = *delivery,
		.ticket = ++output->last_ticket,
		.copy = memcpy(copy, delivery->bytes, delivery->size),
	};
	backlog->delivery.bytes = copy;
	ptxio_file_hold(delivery->file);
	output->backlogs = backlog;
	call->reply.status = PTXIO_STATUS_BEGUN;
	return backlog->ticket;
}

static int64_t would_block(struct ptxio_call *call,
			   const struct ptxio_file *file)
{
	return file->nonblocking ? -EAGAIN : ptxio_call_not_yet(call);
}

/* Writes @bytes, of which a batch has already written the first @done. */
static int64_t deliver(struct ptxio_call *call, struct ptxio_file *file,
		       const char *bytes, size_t size, size_t done)
{
	struct delivery delivery = { file, bytes, size, done,
				     call->request.op == PTXIO_OP_print };
	int64_t result;

	if (size && has_backlog(&call->server->output, file))
		return would_block(call, file);
	result = advance(call->server, &delivery);
	if (!must_wait(&delivery, result))
		return result;
	/* Each retry would bring all of a large write over the bus again. */
	return delivery.done || size > PIPE_BUF ?
		       begin_backlog(call, &delivery) :
		       ptxio_call_not_yet(call);
}

static int64_t write_batch(const struct ptxio_output *output)
{
	const struct ptxio_batch *batch = &output->batch;
	int64_t written;

	if (batch->count == 1)
		return 0;
	if (has_backlog(output, batch->file))
		return -EAGAIN;
	written = ptxio_file_write(batch->file, batch->bytes, batch->size);
	if (written > 0)
		batch->calls[0].server->counters.bytes_written += written;
	return written;
}

/* Whatever the shared write did not finish is tried again call by call. */
void ptxio_output_flush(struct ptxio_output *output)
{
	struct ptxio_batch *batch = &output->batch;
	int64_t written = batch->count ? write_batch(output) : 0;
	size_t left = written > 0 ? written : 0;
	const char *bytes = batch->bytes;

	for (size_t i = 0; i < batch->count; i++) {
		struct ptxio_call *call = &batch->calls[i];
		size_t size = batch->sizes[i], done = MIN(left, size);
		int64_t result = (int64_t)size;

		if (written == -EAGAIN && !batch->file->nonblocking)
			result = ptxio_call_not_yet(call);
		else if (done < size)
			result = deliver(call, batch->file, bytes, size, done);
		ptxio_call_answer(call, result);
		left -= done;
		bytes += size;
	}
	batch->count = batch->size = 0;
}

/*
 * A pipe keeps only PIPE_BUF bytes together against other processes, and a
 * socket may care where each write ends.
 */
static size_t batch_limit(const struct ptxio_file *file)
{
	if (S_ISSOCK(file->type))
		return 0;
	return S_ISFIFO(file->type) ? PIPE_BUF : PTXIO_BATCH_BYTES;
}

static int64_t defer(struct ptxio_call *call, struct ptxio_file *file,
		     const void *bytes, size_t size)
{
	struct ptxio_batch *batch = &call->server->output.batch;

	if (batch->file != file || batch->count == PTXIO_BATCH_CALLS ||
	    batch->size + size > batch_limit(file))
		ptxio_output_flush(&call->server->output);
	call->deferred = true;
	batch->file = file;
	batch->calls[batch->count] = *call;
	batch->sizes[batch->count++] = size;
	memcpy(batch->bytes + batch->size, bytes, size);
	batch->size += size;
	return 0;
}

static int64_t call_back(struct ptxio_server *server, int stream,
			 const void *bytes, size_t size)
{
	int status = 0;

	/* A duplicate of the descriptor can outlive the callback. */
	if (!server->on_output)
		return -EPIPE;
	if (size)
		status = server->on_output(server->output_data, stream, bytes,
					   size);
	if (status < 0)
		return status;
	server->counters.bytes_written += size;
	return (int64_t)size;
}

int64_t ptxio_output_write(struct ptxio_call *call, struct ptxio_file *file,
			   const void *bytes, size_t size)
{
	if (file->callback_stream)
		return call_back(call->server, file->callback_stream, bytes,
				 size);
	if (size && size <= MIN(PIPE_BUF, batch_limit(file)))
		return defer(call, file, bytes, size);
	return deliver(call, file, bytes, size, 0);
}

static void end_backlog(struct ptxio_backlog *backlog)
{
	ptxio_file_release(backlog->delivery.file);
	backlog->delivery.file = NULL;
	free(backlog->copy);
	backlog->copy = NULL;
}

void ptxio_output_drain(struct ptxio_server *server)
{
	for (struct ptxio_backlog *at = server->output.backlogs; at;
	     at = at->next) {
		size_t before = at->delivery.done;

		if (!at->delivery.file)
			continue;
		at->result = advance(server, &at->delivery);
		server->progress += at->delivery.done != before;
		if (!must_wait(&at->delivery, at->result))
			end_backlog(at);
	}
}

static void remove_backlog(struct ptxio_backlog **link)
{
	struct ptxio_backlog *backlog = *link;

	*link = backlog->next;
	end_backlog(backlog);
	free(backlog);
}

void ptxio_output_forget(struct ptxio_output *output)
{
	while (output->backlogs)
		remove_backlog(&output->backlogs);
}

int64_t ptxio_serve_collect(struct ptxio_call *call,
			    const struct ptxio_collect_args *args)
{
	struct ptxio_backlog **link = &call->server->output.backlogs;
	int64_t result;

	while (*link && (*link)->ticket != args->ticket)
		link = &(*link)->next;
	if (!*link)
		return -EINVAL;
	if ((*link)->delivery.file)
		return ptxio_call_not_yet(call);
	result = (*link)->result;
	remove_backlog(link);
	return result;
}

/* Calls that move data. */
#include "host/core/calls/transfer.h"

#include <sys/uio.h>
#include <unistd.h>

#include "host/core/batch.h"
#include "host/core/calls/handlers.h"

int ptxio_transfer_begin(struct ptxio_call *call,
			 struct ptxio_transfer *transfer)
{
	const struct ptxio_transfer_args *args = &call->request.as.read;
	uint16_t op = call->request.op;
	bool positioned = op == PTXIO_OP_pread || op == PTXIO_OP_pwrite;

	transfer->writing = op == PTXIO_OP_write || op == PTXIO_OP_pwrite ||
			    op == PTXIO_OP_writev;
	transfer->offset = positioned ? args->offset : -1;
	transfer->size = transfer->writing && !args->address ?
				 call->request.size :
				 args->count;
	if (positioned && args->offset < 0)
		return -EINVAL;
	if (!ptxio_call_file(call, args->fd))
		return -EBADF;
	if (!ptxio_file_is_stream(call->file))
		call->reply.flags = PTXIO_REPLY_MORE;
	if (transfer->writing || call->reply.flags)
		call->least_to_go_on = transfer->size;
	return 0;
}

static int64_t read_data(struct ptxio_call *call,
			 const struct ptxio_transfer *transfer)
{
	int64_t result = transfer->offset < 0 ?
				 ptxio_file_read(call->file, call->data,
						 transfer->size) :
				 ptxio_result(TEMP_FAILURE_RETRY(pread(
					 call->file->fd, call->data,
					 transfer->size, transfer->offset)));

	if (result == -EAGAIN && !call->file->nonblocking)
		return ptxio_call_not_yet(call);
	call->reply.size = MAX(result, 0);
	call->core->counters.bytes_read += MAX(result, 0);
	return result;
}

int64_t ptxio_transfer_move(struct ptxio_call *call,
			    const struct ptxio_transfer *transfer)
{
	int64_t result;

	if (!transfer->writing)
		return read_data(call, transfer);
	if (transfer->offset < 0)
		return ptxio_batch_deliver(
			call,
			(struct ptxio_delivery){ .bytes = (char *)call->data,
						 .size = transfer->size });
	if (call->file->callback_stream)
		return -ESPIPE;
	result = ptxio_result(TEMP_FAILURE_RETRY(pwrite(
		call->file->fd, call->data, transfer->size, transfer->offset)));
	call->core->counters.bytes_written += MAX(result, 0);
	return result;
}

int64_t ptxio_serve_write(struct ptxio_call *call,
			  const struct ptxio_transfer_args *args)
{
	struct ptxio_transfer transfer;
	int status = ptxio_transfer_begin(call, &transfer);

	if (status == 0 &&
	    (args->address || transfer.size > call->port->chunk_size))
		status = -EINVAL;
	return status < 0 ? status : ptxio_transfer_move(call, &transfer);
}

/* The device has already gathered the segments, or will scatter them. */
#define LIKE_WRITE(name)                                 \
	__typeof__(ptxio_serve_write) ptxio_serve_##name \
		__attribute__((alias("ptxio_serve_write")))
LIKE_WRITE(read);
LIKE_WRITE(pread);
LIKE_WRITE(pwrite);
LIKE_WRITE(writev);

/* Unlike read, this does not even look at the kind of file if it is empty. */
int64_t ptxio_serve_readv(struct ptxio_call *call,
			  const struct ptxio_transfer_args *args)
{
	if (!args->count && ptxio_call_file(call, args->fd))
		return ptxio_result(readv(call->file->fd, NULL, 0));
	return ptxio_serve_read(call, args);
}

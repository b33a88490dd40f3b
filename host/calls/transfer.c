/* Calls that move data or text. */
#include <unistd.h>

#include "host/server/attach.h"
#include "host/server/server.h"

/* One of the four calls that move data. */
struct transfer {
	const struct ptxio_transfer_args *args;
	bool writing, positioned;
	struct ptxio_file *file;
	uint32_t size;
};

static bool never_waits(const struct ptxio_file *file)
{
	return !ptxio_file_is_stream(file);
}

static int64_t count_bytes(struct ptxio_call *call,
			   const struct transfer *transfer, int64_t result)
{
	struct ptxio_counters *counters = &call->server->counters;

	if (result > 0 && transfer->writing)
		counters->bytes_written += result;
	else if (result > 0)
		counters->bytes_read += result;
	return result;
}

static int64_t read_data(struct ptxio_call *call,
			 const struct transfer *transfer)
{
	const struct ptxio_file *file = transfer->file;
	int64_t result =
		transfer->positioned ?
			ptxio_result(TEMP_FAILURE_RETRY(
				pread(file->fd, call->data, transfer->size,
				      transfer->args->offset))) :
			ptxio_file_read(file, call->data, transfer->size);

	if (result == -EAGAIN && !file->nonblocking)
		return ptxio_call_not_yet(call);
	call->reply.size = MAX(result, 0);
	return count_bytes(call, transfer, result);
}

static int64_t write_data(struct ptxio_call *call,
			  const struct transfer *transfer)
{
	struct ptxio_file *file = transfer->file;

	if (!transfer->positioned)
		return ptxio_output_write(call, file, call->data,
					  transfer->size);
	if (file->callback_stream)
		return -ESPIPE;
	return count_bytes(call, transfer,
			   ptxio_result(TEMP_FAILURE_RETRY(
				   pwrite(file->fd, call->data, transfer->size,
					  transfer->args->offset))));
}

static int64_t move_data(struct ptxio_call *call,
			 const struct transfer *transfer)
{
	return transfer->writing ? write_data(call, transfer) :
				   read_data(call, transfer);
}

static int64_t move_by_dma(struct ptxio_call *call,
			   const struct transfer *transfer,
			   const struct ptxio_dma *dma)
{
	const struct ptxio_dma_transfer order = {
		.file = transfer->file,
		.offset = transfer->positioned ? transfer->args->offset : -1,
		.address = transfer->args->address,
		.size = transfer->size,
		.writing = transfer->writing,
	};

	return count_bytes(call, transfer, ptxio_dma_move(dma, &order));
}

static int64_t move_by_address(struct ptxio_call *call,
			       struct transfer *transfer)
{
	const struct ptxio_transfer_args *args = transfer->args;
	const struct ptxio_registration *entry = ptxio_regions_find(
		&call->server->regions, args->address, args->count);

	if (args->count > PTXIO_REGION_CHUNK)
		return -EINVAL;
	if (!entry || (entry->by_dma && !(call->may_call_driver &&
					  never_waits(transfer->file)))) {
		call->reply.flags |= PTXIO_REPLY_DECLINED;
		return -EFAULT;
	}
	call->server->counters.messages_by_address++;
	transfer->size = args->count;
	/* Traces show the data from here. */
	call->data = NULL;
	if (entry->by_dma)
		return move_by_dma(call, transfer, &entry->attachment->dma);
	call->data = (unsigned char *)entry->pointer +
		     (args->address - entry->region.start);
	call->request.size = transfer->writing ? args->count : 0;
	return move_data(call, transfer);
}

static int64_t serve_transfer(struct ptxio_call *call, struct transfer transfer)
{
	const struct ptxio_transfer_args *args = transfer.args;

	if (transfer.positioned && args->offset < 0)
		return -EINVAL;
	transfer.file = ptxio_file_at(&call->server->descriptors, args->fd);
	if (!transfer.file)
		return -EBADF;
	call->reply.flags = never_waits(transfer.file) ? PTXIO_REPLY_MORE : 0;
	if (args->address)
		return move_by_address(call, &transfer);
	transfer.size = transfer.writing ? call->request.size : args->count;
	if (transfer.size > call->port->chunk_size)
		return -EINVAL;
	return move_data(call, &transfer);
}

int64_t ptxio_serve_read(struct ptxio_call *call,
			 const struct ptxio_transfer_args *args)
{
	return serve_transfer(call, (struct transfer){ .args = args });
}

int64_t ptxio_serve_pread(struct ptxio_call *call,
			  const struct ptxio_transfer_args *args)
{
	return serve_transfer(
		call, (struct transfer){ .args = args, .positioned = true });
}

int64_t ptxio_serve_write(struct ptxio_call *call,
			  const struct ptxio_transfer_args *args)
{
	return serve_transfer(
		call, (struct transfer){ .args = args, .writing = true });
}

int64_t ptxio_serve_pwrite(struct ptxio_call *call,
			   const struct ptxio_transfer_args *args)
{
	return serve_transfer(call, (struct transfer){ .args = args,
						       .writing = true,
						       .positioned = true });
}

int64_t ptxio_serve_print(struct ptxio_call *call,
			  const struct ptxio_fd_args *args)
{
	struct ptxio_renderer *renderer = &call->server->renderer;
	struct ptxio_file *file =
		ptxio_file_at(&call->server->descriptors, args->fd);
	int64_t length;

	if (!file)
		return -EBADF;
	length =
		ptxio_render_format(renderer, call->format, call->request.size);
	if (length <= 0)
		return length;
	return ptxio_output_write(call, file, renderer->text, length);
}

int64_t ptxio_serve_format(struct ptxio_call *call,
			   const struct ptxio_window_args *args)
{
	struct ptxio_renderer *renderer = &call->server->renderer;
	int64_t length = ptxio_render_window(
		renderer, call->format, call->request.size, args->offset,
		MIN(args->count, call->port->capacity));

	ptxio_call_return_record(call, renderer->text, renderer->size);
	return length;
}

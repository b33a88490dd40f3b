/* Calls that move data or text. */
#include <unistd.h>

#include "host/server/server.h"

/* Finds the file of a transfer of @size bytes. */
static int check(const struct ptxio_call *call, int fd, uint32_t size,
		 struct ptxio_file **file)
{
	*file = ptxio_file_at(&call->server->descriptors, fd);
	if (!*file)
		return -EBADF;
	return size > call->port->chunk_size ? -EINVAL : 0;
}

static int64_t finish_read(struct ptxio_call *call,
			   const struct ptxio_file *file, int64_t result)
{
	if (result == -EAGAIN && !file->nonblocking)
		return ptxio_call_not_yet(call);
	if (result > 0) {
		call->reply.size = result;
		call->reply.flags =
			ptxio_file_is_stream(file) ? 0 : PTXIO_REPLY_MORE;
		call->server->counters.bytes_read += result;
	}
	return result;
}

int64_t ptxio_serve_read(struct ptxio_call *call,
			 const struct ptxio_transfer_args *args)
{
	struct ptxio_file *file;
	int status = check(call, args->fd, args->count, &file);

	if (status < 0)
		return status;
	return finish_read(call, file,
			   ptxio_file_read(file, call->data, args->count));
}

int64_t ptxio_serve_pread(struct ptxio_call *call,
			  const struct ptxio_transfer_args *args)
{
	struct ptxio_file *file;
	int status = args->offset < 0 ?
			     -EINVAL :
			     check(call, args->fd, args->count, &file);

	if (status < 0)
		return status;
	return finish_read(
		call, file,
		ptxio_result(TEMP_FAILURE_RETRY(pread(
			file->fd, call->data, args->count, args->offset))));
}

int64_t ptxio_serve_write(struct ptxio_call *call,
			  const struct ptxio_transfer_args *args)
{
	struct ptxio_file *file;
	int status = check(call, args->fd, call->request.size, &file);

	if (status < 0)
		return status;
	return ptxio_output_write(call, file, call->data, call->request.size);
}

int64_t ptxio_serve_pwrite(struct ptxio_call *call,
			   const struct ptxio_transfer_args *args)
{
	struct ptxio_file *file;
	int64_t result = args->offset < 0 ? -EINVAL :
					    check(call, args->fd,
						  call->request.size, &file);

	if (result < 0)
		return result;
	if (file->callback_stream)
		return -ESPIPE;
	result = ptxio_result(TEMP_FAILURE_RETRY(pwrite(
		file->fd, call->data, call->request.size, args->offset)));
	if (result > 0)
		call->server->counters.bytes_written += result;
	return result;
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
	int64_t length =
		ptxio_render_format(renderer, call->format, call->request.size);

	if (length < 0)
		return length;
	return ptxio_call_return_text(call, args, renderer->text, length);
}

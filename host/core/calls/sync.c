/* Calls that wait for the disk, which a worker does for them. */
#include <unistd.h>

#include "host/core/calls/handlers.h"
#include "host/core/tasks.h"

static int64_t synchronise(struct ptxio_work *work)
{
	const struct ptxio_call *call = &((struct ptxio_task *)work)->call;

	if (call->request.op == PTXIO_OP_fsync)
		return ptxio_result(fsync(call->file->fd));
	if (call->request.op == PTXIO_OP_fdatasync)
		return ptxio_result(fdatasync(call->file->fd));
	sync();
	return 0;
}

int64_t ptxio_serve_fsync(struct ptxio_call *call,
			  const struct ptxio_fd_args *args)
{
	return ptxio_call_file(call, args->fd) ?
		       ptxio_call_slowly(call, synchronise) :
		       -EBADF;
}

int64_t ptxio_serve_fdatasync(struct ptxio_call *call,
			      const struct ptxio_fd_args *args)
{
	return ptxio_serve_fsync(call, args);
}

int64_t ptxio_serve_sync(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	return ptxio_call_slowly(call, synchronise);
}

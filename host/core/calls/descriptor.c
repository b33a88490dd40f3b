/* Calls that make, close and position descriptors. */
#include <fcntl.h>
#include <unistd.h>

#include <ptxio/host.h>

#include "host/core/calls/handlers.h"
#include "host/core/translate.h"

int64_t ptxio_serve_close(struct ptxio_call *call,
			  const struct ptxio_fd_args *args)
{
	return ptxio_descriptors_close(&call->core->process->descriptors,
				       args->fd);
}

int64_t ptxio_serve_lseek(struct ptxio_call *call,
			  const struct ptxio_lseek_args *args)
{
	struct ptxio_file *file = ptxio_call_file(call, args->fd);
	int whence = ptxio_host_seek_origin(args->whence);

	if (!file)
		return -EBADF;
	if (whence == SEEK_SET)
		ptxio_file_end_listing(file);
	return whence < 0 ? whence :
			    ptxio_result(lseek(file->fd, args->offset, whence));
}

int64_t ptxio_serve_isatty(struct ptxio_call *call,
			   const struct ptxio_fd_args *args)
{
	const struct ptxio_file *file = ptxio_call_file(call, args->fd);

	if (!file)
		return -EBADF;
	return isatty(file->fd) ? 1 : -errno;
}

/* Takes over @host_fd, and returns the device's number for it. */
static int add_pipe_end(struct ptxio_descriptors *table, int host_fd)
{
	struct ptxio_file *file = NULL;
	int fd = ptxio_file_adopt(host_fd, &file);

	if (fd == 0)
		fd = ptxio_descriptors_reserve(table, 0);
	if (fd < 0 || !file) {
		ptxio_file_release(file);
		return fd;
	}
	file->rights = PTXIO_READ_WRITE;
	return ptxio_descriptors_put(table, fd, file, false);
}

int64_t ptxio_serve_pipe(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	struct ptxio_descriptors *table = &call->core->process->descriptors;
	int host_ends[2];
	int32_t ends[2];

	if (pipe2(host_ends, O_NONBLOCK | O_CLOEXEC) < 0)
		return -errno;
	for (int i = 0; i < 2; i++)
		ends[i] = add_pipe_end(table, host_ends[i]);
	if (ends[0] >= 0 && ends[1] >= 0)
		return ptxio_call_return_record(call, ends, sizeof(ends));
	ptxio_descriptors_close(table, MAX(ends[0], ends[1]));
	return MIN(ends[0], ends[1]);
}

static int duplicate(struct ptxio_descriptors *table, int fd, int least,
		     bool close_on_exec)
{
	struct ptxio_file *file = ptxio_file_at(table, fd);
	int new_fd = file ? ptxio_descriptors_reserve(table, least) : -EBADF;

	if (new_fd < 0)
		return new_fd;
	return ptxio_descriptors_put(table, new_fd, ptxio_file_hold(file),
				     close_on_exec);
}

int64_t ptxio_serve_dup(struct ptxio_call *call,
			const struct ptxio_fd_args *args)
{
	return duplicate(&call->core->process->descriptors, args->fd, 0, false);
}

int64_t ptxio_serve_dup2(struct ptxio_call *call,
			 const struct ptxio_dup2_args *args)
{
	struct ptxio_descriptors *table = &call->core->process->descriptors;
	struct ptxio_file *file = ptxio_file_at(table, args->fd);

	if (!file)
		return -EBADF;
	if (args->new_fd == args->fd)
		return args->fd;
	return ptxio_descriptors_put(table, args->new_fd, ptxio_file_hold(file),
				     false);
}

static int64_t get_status_flags(const struct ptxio_file *file)
{
	int flags = fcntl(file->fd, F_GETFL);

	if (flags < 0)
		return -errno;
	return ptxio_wire_open_flags((flags & ~O_NONBLOCK) |
				     (file->nonblocking ? O_NONBLOCK : 0));
}

/* O_NONBLOCK is the server's to act on; the host's descriptor keeps its own. */
static int set_status_flags(struct ptxio_file *file, uint32_t wanted)
{
	int flags = fcntl(file->fd, F_GETFL);

	if (file->borrows_flags && (flags & O_APPEND))
		wanted |= PTXIO_O_APPEND;
	if (flags < 0 ||
	    fcntl(file->fd, F_SETFL,
		  (flags & ~O_APPEND) |
			  (wanted & PTXIO_O_APPEND ? O_APPEND : 0)) < 0)
		return -errno;
	file->nonblocking = wanted & PTXIO_O_NONBLOCK;
	return 0;
}

int64_t ptxio_serve_fcntl(struct ptxio_call *call,
			  const struct ptxio_fcntl_args *args)
{
	struct ptxio_descriptors *table = &call->core->process->descriptors;
	struct ptxio_descriptor *entry = ptxio_descriptor_at(table, args->fd);

	if (!entry)
		return -EBADF;
	switch (args->command) {
	case PTXIO_F_DUPFD:
	case PTXIO_F_DUPFD_CLOEXEC:
		return duplicate(table, args->fd, args->argument,
				 args->command == PTXIO_F_DUPFD_CLOEXEC);
	case PTXIO_F_GETFD:
		return entry->close_on_exec ? PTXIO_FD_CLOEXEC : 0;
	case PTXIO_F_SETFD:
		entry->close_on_exec = args->argument & PTXIO_FD_CLOEXEC;
		return 0;
	case PTXIO_F_GETFL:
		return get_status_flags(entry->file);
	case PTXIO_F_SETFL:
		return set_status_flags(entry->file, args->argument);
	default:
		return -EINVAL;
	}
}

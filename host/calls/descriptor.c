/* Calls that act on a descriptor and move no data. */
#include <fcntl.h>
#include <unistd.h>

#include "host/server/server.h"
#include "host/server/translate.h"

/* The host's descriptor, or -1. */
static int host_fd(const struct ptxio_call *call, int fd)
{
	const struct ptxio_file *file =
		ptxio_file_at(&call->server->descriptors, fd);

	return file ? file->fd : -1;
}

int64_t ptxio_serve_close(struct ptxio_call *call,
			  const struct ptxio_fd_args *args)
{
	return ptxio_descriptors_close(&call->server->descriptors, args->fd);
}

int64_t ptxio_serve_lseek(struct ptxio_call *call,
			  const struct ptxio_lseek_args *args)
{
	int fd = host_fd(call, args->fd);
	int whence = ptxio_host_seek_origin(args->whence);

	if (fd < 0)
		return -EBADF;
	if (whence == SEEK_SET)
		ptxio_file_end_listing(
			ptxio_file_at(&call->server->descriptors, args->fd));
	return whence < 0 ? whence :
			    ptxio_result(lseek(fd, args->offset, whence));
}

int64_t ptxio_serve_fstat(struct ptxio_call *call,
			  const struct ptxio_fd_args *args)
{
	int fd = host_fd(call, args->fd);
	struct stat status;

	if (fd < 0)
		return -EBADF;
	return fstat(fd, &status) < 0 ? -errno :
					ptxio_call_return_stat(call, &status);
}

int64_t ptxio_serve_ftruncate(struct ptxio_call *call,
			      const struct ptxio_ftruncate_args *args)
{
	int fd = host_fd(call, args->fd);

	if (args->length < 0)
		return -EINVAL;
	return fd < 0 ? -EBADF :
			ptxio_result(TEMP_FAILURE_RETRY(
				ftruncate(fd, args->length)));
}

int64_t ptxio_serve_fsync(struct ptxio_call *call,
			  const struct ptxio_fd_args *args)
{
	int fd = host_fd(call, args->fd);

	return fd < 0 ? -EBADF : ptxio_result(TEMP_FAILURE_RETRY(fsync(fd)));
}

int64_t ptxio_serve_isatty(struct ptxio_call *call,
			   const struct ptxio_fd_args *args)
{
	int fd = host_fd(call, args->fd);

	if (fd < 0)
		return -EBADF;
	return isatty(fd) ? 1 : -errno;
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
	return duplicate(&call->server->descriptors, args->fd, 0, false);
}

int64_t ptxio_serve_dup2(struct ptxio_call *call,
			 const struct ptxio_dup2_args *args)
{
	struct ptxio_descriptors *table = &call->server->descriptors;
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
	struct ptxio_descriptors *table = &call->server->descriptors;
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

static int64_t test_lock(struct ptxio_call *call, int fd, struct flock *lock,
			 const struct ptxio_lock_range_args *args)
{
	struct ptxio_range_lock found = { PTXIO_F_UNLCK, args->whence, 0,
					  args->start, args->length };

	if (fcntl(fd, F_GETLK, lock) < 0)
		return -errno;
	if (lock->l_type != F_UNLCK)
		found = (struct ptxio_range_lock){
			lock->l_type == F_RDLCK ? PTXIO_F_RDLCK : PTXIO_F_WRLCK,
			PTXIO_SEEK_SET, lock->l_pid, lock->l_start, lock->l_len
		};
	return ptxio_call_return_record(call, &found, sizeof(found));
}

int64_t ptxio_serve_lock_range(struct ptxio_call *call,
			       const struct ptxio_lock_range_args *args)
{
#define HOST_LOCK_TYPE(name, value) [value] = (name),
	static const short types[] = { PTXIO_LOCK_TYPES(HOST_LOCK_TYPE) };
	int fd = host_fd(call, args->fd);
	int whence = ptxio_host_seek_origin(args->whence);
	struct flock lock = { .l_whence = (short)whence,
			      .l_start = args->start,
			      .l_len = args->length };

	if (fd < 0)
		return -EBADF;
	if (whence < 0 || args->type >= sizeof(types) / sizeof(*types))
		return -EINVAL;
	lock.l_type = types[args->type];
	if (args->command == PTXIO_F_GETLK)
		return test_lock(call, fd, &lock, args);
	if (args->command != PTXIO_F_SETLK && args->command != PTXIO_F_SETLKW)
		return -EINVAL;
	if (fcntl(fd, F_SETLK, &lock) == 0)
		return 0;
	if (args->command == PTXIO_F_SETLKW &&
	    (errno == EAGAIN || errno == EACCES))
		return ptxio_call_not_yet(call);
	return -errno;
}

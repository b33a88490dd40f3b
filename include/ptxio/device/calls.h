/* The calls that take one message, and those that fetch text. */
#ifndef PTXIO_DEVICE_CALLS_H
#define PTXIO_DEVICE_CALLS_H

#include <ptxio/device/client.h>

PTXIO_INLINE int ptxio_send_path(struct ptxio_request *request,
				 const char *path)
{
	request->input = path;
	return path ? (int)ptxio_send(request) : -PTXIO_EFAULT;
}

PTXIO_INLINE int ptxio_call_with_fd(ptxio_u16 op, int fd)
{
	struct ptxio_request request;

	ptxio_begin(&request, op)->as.close.fd = fd;
	return (int)ptxio_send(&request);
}

PTXIO_INLINE int ptxio_call_with_path(ptxio_u16 op, const char *path, int mode)
{
	struct ptxio_request request;

	ptxio_begin(&request, op)->as.mkdir.mode = (ptxio_u32)mode;
	return ptxio_send_path(&request, path);
}

PTXIO_INLINE int ptxio_call_with_paths(ptxio_u16 op, const char *first,
				       const char *second)
{
	struct ptxio_request request;

	ptxio_begin(&request, op);
	request.extra.second_string = second;
	return second ? ptxio_send_path(&request, first) : -PTXIO_EFAULT;
}

PTXIO_INLINE int ptxio_stat_path(ptxio_u16 op, const char *path,
				 struct ptxio_stat *status)
{
	struct ptxio_request request;

	ptxio_begin(&request, op);
	ptxio_expect_output(&request, status, sizeof(*status));
	return status ? ptxio_send_path(&request, path) : -PTXIO_EFAULT;
}

/*
 * Repeats a call that has struct ptxio_window_args until @buffer is full or
 * holds the whole text, and returns the text's length. Stores no NUL.
 */
PTXIO_APART_IN_C long ptxio_fetch_text(struct ptxio_request *request,
				       char *buffer, size_t size)
{
	struct ptxio_window_args *window = &request->wire.message.as.format;
	long length;

	do {
		window->count = ptxio_at_most(size - window->offset, ~0u);
		ptxio_expect_output(request, buffer + window->offset,
				    window->count);
		length = ptxio_send(request);
		if (length < 0)
			break;
		window->offset += request->reply.fields.size;
	} while (window->offset < size && window->offset < (size_t)length);
	return length;
}

/* Ends text of @length bytes in a buffer of @size, as snprintf does. */
PTXIO_INLINE void ptxio_terminate(char *buffer, size_t size, long length)
{
	if (size && length >= 0)
		buffer[(size_t)length < size ? (size_t)length : size - 1] = 0;
}

PTXIO_API int ptxio_open(const char *path, int flags, int mode)
{
	struct ptxio_request request;
	struct ptxio_message *message = ptxio_begin(&request, PTXIO_OP_open);

	message->as.open.flags = (ptxio_u32)flags;
	message->as.open.mode = (ptxio_u32)mode;
	return ptxio_send_path(&request, path);
}

PTXIO_API int ptxio_close(int fd)
{
	return ptxio_call_with_fd(PTXIO_OP_close, fd);
}

PTXIO_API int ptxio_dup(int fd)
{
	return ptxio_call_with_fd(PTXIO_OP_dup, fd);
}

PTXIO_API int ptxio_dup2(int fd, int new_fd)
{
	struct ptxio_request request;
	struct ptxio_message *message = ptxio_begin(&request, PTXIO_OP_dup2);

	message->as.dup2.fd = fd;
	message->as.dup2.new_fd = new_fd;
	return (int)ptxio_send(&request);
}

PTXIO_API int ptxio_fcntl(int fd, int command, int argument)
{
	struct ptxio_request request;
	struct ptxio_message *message = ptxio_begin(&request, PTXIO_OP_fcntl);

	message->as.fcntl.fd = fd;
	message->as.fcntl.command = (ptxio_u32)command;
	message->as.fcntl.argument = argument;
	return (int)ptxio_send(&request);
}

PTXIO_API int ptxio_lock_range(int fd, int command,
			       struct ptxio_range_lock *lock)
{
	struct ptxio_request request;
	struct ptxio_lock_range_args *args =
		&ptxio_begin(&request, PTXIO_OP_lock_range)->as.lock_range;

	if (!lock)
		return -PTXIO_EFAULT;
	if ((ptxio_u32)(command | lock->type | lock->whence) > 0xff)
		return -PTXIO_EINVAL;
	args->fd = fd;
	args->command = (ptxio_u8)command;
	args->type = (ptxio_u8)lock->type;
	args->whence = (ptxio_u8)lock->whence;
	args->start = lock->start;
	args->length = lock->length;
	if (command == PTXIO_F_GETLK)
		ptxio_expect_output(&request, lock, sizeof(*lock));
	return (int)ptxio_send(&request);
}

PTXIO_API long ptxio_lseek(int fd, long offset, int whence)
{
	struct ptxio_request request;
	struct ptxio_message *message = ptxio_begin(&request, PTXIO_OP_lseek);

	message->as.lseek.fd = fd;
	message->as.lseek.offset = offset;
	message->as.lseek.whence = (ptxio_u32)whence;
	return ptxio_send(&request);
}

PTXIO_API int ptxio_fstat(int fd, struct ptxio_stat *status)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_fstat)->as.fstat.fd = fd;
	ptxio_expect_output(&request, status, sizeof(*status));
	return status ? (int)ptxio_send(&request) : -PTXIO_EFAULT;
}

PTXIO_API int ptxio_ftruncate(int fd, long length)
{
	struct ptxio_request request;
	struct ptxio_message *message =
		ptxio_begin(&request, PTXIO_OP_ftruncate);

	message->as.ftruncate.fd = fd;
	message->as.ftruncate.length = length;
	return (int)ptxio_send(&request);
}

PTXIO_API int ptxio_fsync(int fd)
{
	return ptxio_call_with_fd(PTXIO_OP_fsync, fd);
}

PTXIO_API int ptxio_isatty(int fd)
{
	return ptxio_call_with_fd(PTXIO_OP_isatty, fd);
}

PTXIO_API int ptxio_stat(const char *path, struct ptxio_stat *status)
{
	return ptxio_stat_path(PTXIO_OP_stat, path, status);
}

PTXIO_API int ptxio_lstat(const char *path, struct ptxio_stat *status)
{
	return ptxio_stat_path(PTXIO_OP_lstat, path, status);
}

PTXIO_API int ptxio_access(const char *path, int mode)
{
	return ptxio_call_with_path(PTXIO_OP_access, path, mode);
}

PTXIO_API int ptxio_chmod(const char *path, int mode)
{
	return ptxio_call_with_path(PTXIO_OP_chmod, path, mode);
}

PTXIO_API int ptxio_unlink(const char *path)
{
	return ptxio_call_with_path(PTXIO_OP_unlink, path, 0);
}

PTXIO_API int ptxio_rename(const char *from, const char *to)
{
	return ptxio_call_with_paths(PTXIO_OP_rename, from, to);
}

PTXIO_API int ptxio_link(const char *from, const char *to)
{
	return ptxio_call_with_paths(PTXIO_OP_link, from, to);
}

PTXIO_API int ptxio_symlink(const char *target, const char *path)
{
	return ptxio_call_with_paths(PTXIO_OP_symlink, target, path);
}

PTXIO_API long ptxio_readlink(const char *path, char *buffer, size_t size)
{
	struct ptxio_request request;
	long length;

	if (!path || !buffer)
		return -PTXIO_EFAULT;
	if (!size)
		return -PTXIO_EINVAL;
	ptxio_begin(&request, PTXIO_OP_readlink);
	request.input = path;
	length = ptxio_fetch_text(&request, buffer, size);
	return length > 0 && (size_t)length > size ? (long)size : length;
}

PTXIO_API int ptxio_mkdir(const char *path, int mode)
{
	return ptxio_call_with_path(PTXIO_OP_mkdir, path, mode);
}

PTXIO_API int ptxio_rmdir(const char *path)
{
	return ptxio_call_with_path(PTXIO_OP_rmdir, path, 0);
}

PTXIO_API int ptxio_opendir(const char *path)
{
	return ptxio_open(path, PTXIO_O_RDONLY | PTXIO_O_DIRECTORY, 0);
}

PTXIO_API int ptxio_readdir(int fd, struct ptxio_dirent *entry)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_readdir)->as.readdir.fd = fd;
	ptxio_expect_output(&request, entry, sizeof(*entry));
	return entry ? (int)ptxio_send(&request) : -PTXIO_EFAULT;
}

PTXIO_API int ptxio_closedir(int fd)
{
	return ptxio_close(fd);
}

PTXIO_API long ptxio_getcwd(char *buffer, size_t size)
{
	struct ptxio_request request;
	long length;

	if (!size)
		return -PTXIO_EINVAL;
	if (!buffer)
		return -PTXIO_EFAULT;
	ptxio_begin(&request, PTXIO_OP_getcwd);
	length = ptxio_fetch_text(&request, buffer, size - 1);
	ptxio_terminate(buffer, size, length);
	return length >= 0 && (size_t)length >= size ? -PTXIO_ERANGE : length;
}

PTXIO_API long ptxio_getenv(const char *name, char *buffer, size_t size)
{
	struct ptxio_request request;
	long length;

	if (!name || (!buffer && size))
		return -PTXIO_EFAULT;
	ptxio_begin(&request, PTXIO_OP_getenv);
	request.input = name;
	length = ptxio_fetch_text(&request, buffer, size ? size - 1 : 0);
	ptxio_terminate(buffer, size, length);
	return length;
}

PTXIO_API long ptxio_getid(int which)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_getid)->as.getid.which =
		(ptxio_u32)which;
	return ptxio_send(&request);
}

PTXIO_API int ptxio_clock_gettime(int clock, struct ptxio_timespec *time)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_clock_gettime)->as.clock_gettime.which =
		(ptxio_u32)clock;
	ptxio_expect_output(&request, time, sizeof(*time));
	return time ? (int)ptxio_send(&request) : -PTXIO_EFAULT;
}

PTXIO_API void ptxio_exit(int status)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_exit)->as.exit.status = status;
	ptxio_send(&request);
	ptxio_end_thread();
}

#endif

/* The core's calls: the generated wrappers, and those that take more. */
#ifndef PTXIO_DETAIL_CALLS_H
#define PTXIO_DETAIL_CALLS_H

#include <ptxio/calls.h>
#include <ptxio/detail/pack.h>
#include <ptxio/detail/segments.h>

#include <ptxio/detail/wrappers.h>

/*
 * For a call that has struct ptxio_window_args: asks for as much of the text as
 * the rest of @buffer has room for.
 */
PTXIO_INLINE void ptxio_open_window(struct ptxio_request *request, char *buffer,
				    size_t size)
{
	struct ptxio_window_args *window = &request->wire.message.as.getcwd;

	window->count = ptxio_at_most(size - window->offset, ~0u);
	ptxio_expect_output(request, (void *)((size_t)buffer + window->offset),
			    window->count);
}

/* Returns whether more of a text of @length bytes fits a buffer of @size. */
PTXIO_INLINE bool ptxio_move_window(struct ptxio_request *request, long length,
				    size_t size)
{
	struct ptxio_window_args *window = &request->wire.message.as.getcwd;

	window->offset += request->reply.fields.size;
	return length >= 0 && window->offset < size &&
	       window->offset < (size_t)length;
}

/* Returns the whole text's length, and stores what fits, with no NUL. */
PTXIO_APART_IN_C long ptxio_fetch_windows(struct ptxio_request *request,
					  const char *name, char *buffer,
					  size_t size)
{
	struct ptxio_inputs inputs = { name, NULL, NULL, 0 };
	long length;

	do {
		ptxio_open_window(request, buffer, size);
		length = ptxio_call_with(request, &inputs);
	} while (ptxio_move_window(request, length, size));
	return length;
}

/* Ends text of @length bytes in a buffer of @size, as snprintf does. */
PTXIO_INLINE void ptxio_terminate(char *buffer, size_t size, long length)
{
	if (size && length >= 0)
		buffer[(size_t)length < size ? (size_t)length : size - 1] = 0;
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
	return (int)ptxio_call(&request);
}

PTXIO_INLINE long ptxio_read_link(ptxio_u16 op, int dir, const char *path,
				  char *buffer, size_t size)
{
	struct ptxio_request request;
	long length;

	if (!path || !buffer)
		return -PTXIO_EFAULT;
	if (!size)
		return -PTXIO_EINVAL;
	ptxio_begin(&request, op)->as.readlinkat.dir = dir;
	length = ptxio_fetch_windows(&request, path, buffer, size);
	return length > 0 && (size_t)length > size ? (long)size : length;
}

PTXIO_API long ptxio_readlink(const char *path, char *buffer, size_t size)
{
	return ptxio_read_link(PTXIO_OP_readlink, 0, path, buffer, size);
}

PTXIO_API long ptxio_readlinkat(int dir, const char *path, char *buffer,
				size_t size)
{
	return ptxio_read_link(PTXIO_OP_readlinkat, dir, path, buffer, size);
}

PTXIO_API int ptxio_opendir(const char *path)
{
	return ptxio_open(path, PTXIO_O_RDONLY | PTXIO_O_DIRECTORY, 0);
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
	length = ptxio_fetch_windows(&request, NULL, buffer, size - 1);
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
	length = ptxio_fetch_windows(&request, name, buffer,
				     size ? size - 1 : 0);
	ptxio_terminate(buffer, size, length);
	return length;
}

PTXIO_API long ptxio_environment(char *buffer, size_t size)
{
	struct ptxio_request request;

	if (!buffer && size)
		return -PTXIO_EFAULT;
	ptxio_begin(&request, PTXIO_OP_environment);
	return ptxio_fetch_windows(&request, NULL, buffer, size);
}

PTXIO_API int ptxio_poll(struct ptxio_pollfd *entries, size_t count,
			 int timeout)
{
	struct ptxio_inputs inputs = { NULL, NULL, entries,
				       (ptxio_u32)(count * sizeof(*entries)) };
	struct ptxio_request request;

	if (count > PTXIO_POLL_MAX)
		return -PTXIO_EINVAL;
	if (!entries && count)
		return -PTXIO_EFAULT;
	ptxio_begin(&request, PTXIO_OP_poll)->as.poll.timeout = timeout;
	ptxio_expect_output(&request, entries, inputs.records_size);
	return (int)ptxio_call_with(&request, &inputs);
}

PTXIO_API long ptxio_getrandom(void *buffer, size_t count, int flags)
{
	struct ptxio_request request;
	struct ptxio_getrandom_args *args =
		&ptxio_begin(&request, PTXIO_OP_getrandom)->as.getrandom;
	size_t done = 0;
	long got;

	if (!buffer && count)
		return -PTXIO_EFAULT;
	args->flags = (ptxio_u32)flags;
	do {
		args->count = count - done;
		ptxio_expect_output(&request, (void *)((size_t)buffer + done),
				    ptxio_at_most(count - done, ~0u));
		got = ptxio_call(&request);
	} while (got > 0 && (done += (size_t)got) < count);
	return done ? (long)done : got;
}

PTXIO_API void ptxio_exit(int status)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_exit)->as.exit.status = status;
	ptxio_call(&request);
	ptxio_end_thread();
}

#endif

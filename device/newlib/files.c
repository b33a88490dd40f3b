/* The calls on descriptors and paths. */
#include <stdarg.h>

#include "glue.h"
#include "translate.h"

/* Most of the functions; those that follow take more than a row can say. */
#include "calls.h"

int open(const char *path, int flags, ...)
{
	int wire_flags = wire_open_flags(flags), mode;
	va_list rest;

	if (wire_flags < 0)
		return ptxio_newlib_fail(wire_flags);
	va_start(rest, flags);
	mode = flags & NEWLIB_O_CREAT ? va_arg(rest, int) : 0;
	va_end(rest);
	return newlib_result(ptxio_open(path, wire_flags, mode));
}

int openat(int dir, const char *path, int flags, ...)
{
	int wire_flags = wire_open_flags(flags), mode;
	va_list rest;

	if (wire_flags < 0)
		return ptxio_newlib_fail(wire_flags);
	va_start(rest, flags);
	mode = flags & NEWLIB_O_CREAT ? va_arg(rest, int) : 0;
	va_end(rest);
	return newlib_result(
		ptxio_openat(wire_dir(dir), path, wire_flags, mode));
}

int creat(const char *path, int mode)
{
	return newlib_result(ptxio_open(
		path, PTXIO_O_WRONLY | PTXIO_O_CREAT | PTXIO_O_TRUNC, mode));
}

static int control(int fd, int wire_command, va_list rest)
{
	int flags;

	switch (wire_command) {
	case -PTXIO_EINVAL:
		return -PTXIO_EINVAL;
	case PTXIO_F_GETFD:
		return ptxio_fcntl(fd, wire_command, 0);
	case PTXIO_F_GETFL:
		flags = ptxio_fcntl(fd, wire_command, 0);
		return flags < 0 ? flags : newlib_open_flags(flags);
	case PTXIO_F_SETFL:
		flags = wire_open_flags(va_arg(rest, int));
		return flags < 0 ? flags : ptxio_fcntl(fd, wire_command, flags);
	default:
		return ptxio_fcntl(fd, wire_command, va_arg(rest, int));
	}
}

static int lock_range(int fd, int wire_command, struct newlib_flock *lock)
{
	struct ptxio_range_lock wire;
	int result;

	if (!lock)
		return -PTXIO_EFAULT;
	wire = (struct ptxio_range_lock){ wire_lock_type(lock->type),
					  lock->whence, 0, lock->start,
					  lock->len };
	result = ptxio_lock_range(fd, wire_command, &wire);
	if (!result && wire_command == PTXIO_F_GETLK)
		*lock = (struct newlib_flock){ newlib_lock_type(wire.type),
					       wire.whence, wire.start,
					       wire.length, wire.pid };
	return result;
}

int fcntl(int fd, int command, ...)
{
	va_list rest;
	int result;

	va_start(rest, command);
	if (wire_lock_command(command) >= 0)
		result = lock_range(fd, wire_lock_command(command),
				    va_arg(rest, struct newlib_flock *));
	else
		result = control(fd, wire_fcntl_command(command), rest);
	va_end(rest);
	return newlib_result(result);
}

int isatty(int fd)
{
	return newlib_result(ptxio_isatty(fd)) > 0;
}

/* newlib's own links and then unlinks, so it cannot replace a file. */
int _rename_r(struct newlib_reent *reent, const char *from, const char *to)
{
	(void)reent;
	return newlib_result(ptxio_rename(from, to));
}

char *getcwd(char *buffer, size_t size)
{
	if (!buffer)
		return ptxio_newlib_fail(-PTXIO_EINVAL), NULL;
	return newlib_result(ptxio_getcwd(buffer, size)) < 0 ? NULL : buffer;
}

int dprintf(int fd, const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = ptxio_vdprintf(fd, format, arguments);
	va_end(arguments);
	return newlib_result(length);
}

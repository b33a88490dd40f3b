/* The calls on descriptors and paths. */
#include <stdarg.h>

#include "glue.h"
#include "translate.h"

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

int creat(const char *path, int mode)
{
	return newlib_result(ptxio_open(
		path, PTXIO_O_WRONLY | PTXIO_O_CREAT | PTXIO_O_TRUNC, mode));
}

int close(int fd)
{
	return newlib_result(ptxio_close(fd));
}

int dup(int fd)
{
	return newlib_result(ptxio_dup(fd));
}

int dup2(int fd, int new_fd)
{
	return newlib_result(ptxio_dup2(fd, new_fd));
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

long lseek(int fd, long offset, int whence)
{
	return newlib_result(ptxio_lseek(fd, offset, whence));
}

int ftruncate(int fd, long length)
{
	return newlib_result(ptxio_ftruncate(fd, length));
}

int truncate(const char *path, long length)
{
	int fd = ptxio_open(path, PTXIO_O_WRONLY | PTXIO_O_NONBLOCK, 0), result;

	if (fd < 0)
		return ptxio_newlib_fail(fd);
	result = ptxio_ftruncate(fd, length);
	ptxio_close(fd);
	return newlib_result(result);
}

int fsync(int fd)
{
	return newlib_result(ptxio_fsync(fd));
}

int isatty(int fd)
{
	return newlib_result(ptxio_isatty(fd)) > 0;
}

int access(const char *path, int mode)
{
	return newlib_result(ptxio_access(path, mode));
}

int chmod(const char *path, int mode)
{
	return newlib_result(ptxio_chmod(path, mode));
}

int unlink(const char *path)
{
	return newlib_result(ptxio_unlink(path));
}

/* newlib's own links and then unlinks, so it cannot replace a file. */
int _rename_r(struct newlib_reent *reent, const char *from, const char *to)
{
	(void)reent;
	return newlib_result(ptxio_rename(from, to));
}

int link(const char *from, const char *to)
{
	return newlib_result(ptxio_link(from, to));
}

int symlink(const char *target, const char *path)
{
	return newlib_result(ptxio_symlink(target, path));
}

long readlink(const char *path, char *buffer, size_t size)
{
	return newlib_result(ptxio_readlink(path, buffer, size));
}

int mkdir(const char *path, int mode)
{
	return newlib_result(ptxio_mkdir(path, mode));
}

int rmdir(const char *path)
{
	return newlib_result(ptxio_rmdir(path));
}

char *getcwd(char *buffer, size_t size)
{
	if (!buffer)
		return ptxio_newlib_fail(-PTXIO_EINVAL), NULL;
	return newlib_result(ptxio_getcwd(buffer, size)) < 0 ? NULL : buffer;
}

/* The host schedules all writes by itself, which is all that POSIX asks. */
void sync(void)
{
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

/*
 * newlib's system calls on the core's client. In libc.a, this takes the place
 * of the nvptx port's misc.c and write.c: see docs/upstream.md.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#define PTXIO_IMPLEMENTATION
#include <ptxio/core.h>

static int newlib_error(long error)
{
#define TRANSLATE(name, ...)       \
	if (error == PTXIO_##name) \
		return name;
	PTXIO_ERRORS(TRANSLATE)
	return EIO;
}

/* Programs read errno, and wrappers such as _write_r() a variable of that name.
 */
static long result_of(long result)
{
	extern int plain_errno __asm__("errno");

	if (result >= 0)
		return result;
	errno = plain_errno = newlib_error(-result);
	return -1;
}

/* NOLINTBEGIN(*-parameter-name): newlib's names are reserved ones. */
int open(const char *path, int flags, ...)
{
	int wire_flags = flags & O_ACCMODE, mode;
	va_list rest;

#define ADD(name) (wire_flags |= flags & (name) ? PTXIO_##name : 0)
	ADD(O_APPEND), ADD(O_CREAT), ADD(O_TRUNC), ADD(O_EXCL), ADD(O_SYNC);
	ADD(O_NONBLOCK), ADD(O_NOFOLLOW), ADD(O_DIRECTORY);
	va_start(rest, flags);
	mode = flags & O_CREAT ? va_arg(rest, int) : 0;
	va_end(rest);
	return result_of(ptxio_open(path, wire_flags, mode));
}

int close(int fd)
{
	return result_of(ptxio_close(fd));
}

_READ_WRITE_RETURN_TYPE read(int fd, void *bytes, size_t size)
{
	return result_of(ptxio_read(fd, bytes, size));
}

_READ_WRITE_RETURN_TYPE write(int fd, const void *bytes, size_t size)
{
	return result_of(ptxio_write(fd, bytes, size));
}

off_t lseek(int fd, off_t offset, int whence)
{
	return result_of(ptxio_lseek(fd, offset, whence));
}

int ftruncate(int fd, off_t length)
{
	return result_of(ptxio_ftruncate(fd, length));
}

/* newlib's st_ino has 16 bits, so now and then two files will look like one. */
static int give_status(int result, const struct ptxio_stat *from,
		       struct stat *to)
{
	if (result == 0)
		*to = (struct stat){ .st_dev = from->dev,
				     .st_ino = from->ino,
				     .st_mode = from->mode,
				     .st_nlink = from->nlink,
				     .st_size = from->size,
				     .st_mtime = from->mtim.sec,
				     .st_blksize = from->blksize };
	return result_of(result);
}

int fstat(int fd, struct stat *status)
{
	struct ptxio_stat wire;

	return give_status(ptxio_fstat(fd, &wire), &wire, status);
}

int stat(const char *path, struct stat *status)
{
	struct ptxio_stat wire;

	return give_status(ptxio_stat(path, &wire), &wire, status);
}

int access(const char *path, int how)
{
	return result_of(ptxio_access(path, how));
}

int dup(int fd)
{
	return result_of(ptxio_dup(fd));
}

int isatty(int fd)
{
	return result_of(ptxio_isatty(fd)) > 0;
}

int unlink(const char *path)
{
	return result_of(ptxio_unlink(path));
}

int gettimeofday(struct timeval *now, void *zone)
{
	struct ptxio_timespec wire = { 0 };
	int result = ptxio_clock_gettime(PTXIO_CLOCK_REALTIME, &wire);

	(void)zone;
	*now = (struct timeval){ wire.sec, wire.nsec / 1000 };
	return result_of(result);
}

#define DEFINE_ID(type, name, which)               \
	type name(void)                            \
	{                                          \
		return ptxio_getid(PTXIO_##which); \
	}
DEFINE_ID(pid_t, getpid, ID_PROCESS)
DEFINE_ID(uid_t, getuid, ID_USER)
DEFINE_ID(uid_t, geteuid, ID_EFFECTIVE_USER)
DEFINE_ID(gid_t, getgid, ID_GROUP)
DEFINE_ID(gid_t, getegid, ID_EFFECTIVE_GROUP)

/* libgfortran may set FD_CLOEXEC. The other commands would need translating. */
int fcntl(int fd, int command, ...)
{
	va_list rest;
	int flags;

	if (command != F_SETFD)
		return result_of(-PTXIO_EINVAL);
	va_start(rest, command);
	flags = va_arg(rest, int);
	va_end(rest);
	return result_of(ptxio_fcntl(fd, PTXIO_F_SETFD, flags));
}

/* The port's other two stubs stay as they were. */
int kill(pid_t process, int signal)
{
	(void)process, (void)signal;
	errno = ESRCH;
	return -1;
}

void sync(void)
{
}

#if __NEWLIB__ < 4
/* This release's exit runs no handlers, so Fortran's units would lose output.
 */
void __call_exitprocs(int status, void *shared_object);
extern int *__exitval_ptr;

void exit(int status)
{
	__call_exitprocs(status, NULL);
	*__exitval_ptr = status;
	ptxio_end_thread();
}
#endif
/* NOLINTEND(*-parameter-name) */

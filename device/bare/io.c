/* The POSIX calls. Without a C library, flags and errors are the wire's. */
#include <ptxio/bare/file.h>
#include <ptxio/bare/poll.h>
#include <ptxio/bare/random.h>
#include <ptxio/bare/statvfs.h>
#include <ptxio/bare/uio.h>
#include <ptxio/bare/utsname.h>
#include <ptxio/device.h>
#include <ptxio/posix.h>

#include "result.h"

/* Most of the functions; those that follow take more than a row can say. */
#include "calls.h"

int open(const char *path, int flags, ...)
{
	va_list rest;
	int mode;

	va_start(rest, flags);
	mode = flags & O_CREAT ? va_arg(rest, int) : 0;
	va_end(rest);
	return posix_result(ptxio_open(path, flags, mode));
}

int openat(int dir, const char *path, int flags, ...)
{
	va_list rest;
	int mode;

	va_start(rest, flags);
	mode = flags & O_CREAT ? va_arg(rest, int) : 0;
	va_end(rest);
	return posix_result(ptxio_openat(dir, path, flags, mode));
}

int creat(const char *path, mode_t mode)
{
	return posix_result(
		ptxio_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode));
}

int fcntl(int fd, int command, ...)
{
	bool has_argument = command == F_DUPFD || command == F_DUPFD_CLOEXEC ||
			    command == F_SETFD || command == F_SETFL;
	va_list rest;
	int argument;

	va_start(rest, command);
	argument = has_argument ? va_arg(rest, int) : 0;
	va_end(rest);
	return posix_result(ptxio_fcntl(fd, command, argument));
}

int isatty(int fd)
{
	return posix_result(ptxio_isatty(fd)) > 0;
}

int remove(const char *path)
{
	int result = ptxio_unlink(path);

	return (int)posix_result(result == -EISDIR ? ptxio_rmdir(path) :
						     result);
}

char *getcwd(char *buffer, size_t size)
{
	return posix_result(ptxio_getcwd(buffer, size)) < 0 ? NULL : buffer;
}

pid_t getpid(void)
{
	return posix_result(ptxio_getid(PTXIO_ID_PROCESS));
}

#define ID_FUNCTION(name, which)                             \
	uid_t name(void)                                     \
	{                                                    \
		return (uid_t)ptxio_getid(PTXIO_ID_##which); \
	}
ID_FUNCTION(getuid, USER)
ID_FUNCTION(geteuid, EFFECTIVE_USER)
ID_FUNCTION(getgid, GROUP)
ID_FUNCTION(getegid, EFFECTIVE_GROUP)

time_t time(time_t *now)
{
	struct ptxio_timespec precise;

	if (posix_result(ptxio_clock_gettime(CLOCK_REALTIME, &precise)) < 0)
		return -1;
	if (now)
		*now = precise.sec;
	return precise.sec;
}

/* Preloaded, this makes every file system one without O_TMPFILE, as NFS is. */
#include <errno.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/fcntl.h>

int openat64(int dir, const char *path, int flags, ...);

int openat64(int dir, const char *path, int flags, ...)
{
	va_list rest;
	int mode;

	if ((flags & O_TMPFILE) == O_TMPFILE) {
		errno = EOPNOTSUPP;
		return -1;
	}
	va_start(rest, flags);
	mode = flags & O_CREAT ? va_arg(rest, int) : 0;
	va_end(rest);
	return (int)syscall(SYS_openat, dir, path, flags, mode);
}

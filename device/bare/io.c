/* The POSIX calls. Without a C library, flags and errors are the wire's. */
#include <ptxio/device.h>
#include <ptxio/posix.h>

#include "result.h"

int open(const char *path, int flags, ...)
{
	va_list rest;
	int mode;

	va_start(rest, flags);
	mode = flags & O_CREAT ? va_arg(rest, int) : 0;
	va_end(rest);
	return posix_result(ptxio_open(path, flags, mode));
}

int creat(const char *path, mode_t mode)
{
	return posix_result(
		ptxio_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode));
}

int close(int fd)
{
	return posix_result(ptxio_close(fd));
}

int dup(int fd)
{
	return posix_result(ptxio_dup(fd));
}

int dup2(int fd, int new_fd)
{
	return posix_result(ptxio_dup2(fd, new_fd));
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

ssize_t read(int fd, void *buffer, size_t count)
{
	return posix_result(ptxio_read(fd, buffer, count));
}

ssize_t write(int fd, const void *buffer, size_t count)
{
	return posix_result(ptxio_write(fd, buffer, count));
}

ssize_t pread(int fd, void *buffer, size_t count, off_t offset)
{
	return posix_result(ptxio_pread(fd, buffer, count, offset));
}

ssize_t pwrite(int fd, const void *buffer, size_t count, off_t offset)
{
	return posix_result(ptxio_pwrite(fd, buffer, count, offset));
}

off_t lseek(int fd, off_t offset, int whence)
{
	return posix_result(ptxio_lseek(fd, offset, whence));
}

int fstat(int fd, struct stat *status)
{
	return posix_result(ptxio_fstat(fd, (struct ptxio_stat *)status));
}

int ftruncate(int fd, off_t length)
{
	return posix_result(ptxio_ftruncate(fd, length));
}

int fsync(int fd)
{
	return posix_result(ptxio_fsync(fd));
}

int isatty(int fd)
{
	return posix_result(ptxio_isatty(fd)) > 0;
}

int stat(const char *path, struct stat *status)
{
	return posix_result(ptxio_stat(path, (struct ptxio_stat *)status));
}

int lstat(const char *path, struct stat *status)
{
	return posix_result(ptxio_lstat(path, (struct ptxio_stat *)status));
}

int access(const char *path, int mode)
{
	return posix_result(ptxio_access(path, mode));
}

int chmod(const char *path, mode_t mode)
{
	return posix_result(ptxio_chmod(path, mode));
}

int unlink(const char *path)
{
	return posix_result(ptxio_unlink(path));
}

int remove(const char *path)
{
	int result = ptxio_unlink(path);

	return (int)posix_result(result == -EISDIR ? ptxio_rmdir(path) :
						     result);
}

int rename(const char *from, const char *to)
{
	return posix_result(ptxio_rename(from, to));
}

int link(const char *from, const char *to)
{
	return posix_result(ptxio_link(from, to));
}

int symlink(const char *target, const char *path)
{
	return posix_result(ptxio_symlink(target, path));
}

ssize_t readlink(const char *path, char *buffer, size_t size)
{
	return posix_result(ptxio_readlink(path, buffer, size));
}

int mkdir(const char *path, mode_t mode)
{
	return posix_result(ptxio_mkdir(path, mode));
}

int rmdir(const char *path)
{
	return posix_result(ptxio_rmdir(path));
}

char *getcwd(char *buffer, size_t size)
{
	return posix_result(ptxio_getcwd(buffer, size)) < 0 ? NULL : buffer;
}

pid_t getpid(void)
{
	return posix_result(ptxio_getid(PTXIO_ID_PROCESS));
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
	return posix_result(
		ptxio_clock_gettime(clock, (struct ptxio_timespec *)now));
}

time_t time(time_t *now)
{
	struct ptxio_timespec precise;

	if (posix_result(ptxio_clock_gettime(CLOCK_REALTIME, &precise)) < 0)
		return -1;
	if (now)
		*now = precise.sec;
	return precise.sec;
}

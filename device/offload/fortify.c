/* What glibc's headers call for I/O under _FORTIFY_SOURCE. */
#include <ptxio/bare/poll.h>

#include "../bare/streams/stream.h"
#include "arguments.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

static void require(bool fits)
{
	if (!fits)
		ptxio_abort("buffer overflow detected.");
}

static int print_within(char *buffer, size_t size, size_t room,
			const char *format, const void *arguments)
{
	require(size <= room);
	return print_to_buffer(buffer, size, format, arguments);
}

static int print_whole(char *buffer, size_t room, const char *format,
		       const void *arguments)
{
	int length = print_within(buffer, room, room, format, arguments);

	require(length < 0 || (size_t)length < room);
	return length;
}

int __printf_chk(int level, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(print_to_stdout);
}

int __dprintf_chk(int fd, int level, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(print_to_fd, fd);
}

int __fprintf_chk(FILE *file, int level, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(ptxio_stream_print, file);
}

int __sprintf_chk(char *buffer, int level, size_t room, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(print_whole, buffer, room);
}

int __snprintf_chk(char *buffer, size_t size, int level, size_t room,
		   const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(print_within, buffer, size, room);
}

int __vprintf_chk(int level, const char *format, va_list list)
{
	return print_to_stdout(format, arguments_of(list));
}

int __vdprintf_chk(int fd, int level, const char *format, va_list list)
{
	return print_to_fd(fd, format, arguments_of(list));
}

int __vfprintf_chk(FILE *file, int level, const char *format, va_list list)
{
	return ptxio_stream_print(file, format, arguments_of(list));
}

int __vsprintf_chk(char *buffer, int level, size_t room, const char *format,
		   va_list list)
{
	return print_whole(buffer, room, format, arguments_of(list));
}

int __vsnprintf_chk(char *buffer, size_t size, int level, size_t room,
		    const char *format, va_list list)
{
	return print_within(buffer, size, room, format, arguments_of(list));
}

size_t __fread_chk(void *items, size_t room, size_t size, size_t count,
		   FILE *file)
{
	require(!size || count <= room / size);
	return fread(items, size, count, file);
}

char *__fgets_chk(char *line, size_t room, int size, FILE *file)
{
	require(size <= 0 || (size_t)size <= room);
	return fgets(line, size, file);
}

ssize_t __read_chk(int fd, void *buffer, size_t count, size_t room)
{
	require(count <= room);
	return read(fd, buffer, count);
}

ssize_t __pread_chk(int fd, void *buffer, size_t count, off_t offset,
		    size_t room)
{
	require(count <= room);
	return pread(fd, buffer, count, offset);
}

ssize_t __readlink_chk(const char *path, char *buffer, size_t size, size_t room)
{
	require(size <= room);
	return readlink(path, buffer, size);
}

ssize_t __readlinkat_chk(int dir, const char *path, char *buffer, size_t size,
			 size_t room)
{
	require(size <= room);
	return readlinkat(dir, path, buffer, size);
}

int __poll_chk(struct pollfd *entries, nfds_t count, int timeout, size_t room)
{
	require(count <= room / sizeof(*entries));
	return poll(entries, count, timeout);
}

char *__getcwd_chk(char *buffer, size_t size, size_t room)
{
	require(size <= room);
	return getcwd(buffer, size);
}

int __open_2(const char *path, int flags)
{
	if (flags & O_CREAT)
		ptxio_abort("open was given O_CREAT and no mode.");
	return open(path, flags);
}

int __openat_2(int dir, const char *path, int flags)
{
	if (flags & O_CREAT)
		ptxio_abort("openat was given O_CREAT and no mode.");
	return openat(dir, path, flags);
}

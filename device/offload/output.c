/* Writing to streams. Each call goes straight to the host, and takes no lock.
 */
#include "stream.h"

/* Returns the descriptor, or EOF after setting the error. */
static int writable(FILE *stream)
{
	if (stream->flags & PTXIO_STREAM_NO_WRITES)
		return stream_fail(stream, -EBADF);
	return stream_sync(stream) < 0 ? EOF : stream->fd;
}

/* Returns how many bytes were written. */
static __attribute__((noinline)) size_t put(FILE *file, const char *bytes,
					    size_t size)
{
	FILE *stream = stream_of(file);
	int fd = size ? writable(stream) : EOF;
	size_t done = 0;

	while (fd >= 0 && done < size) {
		long moved = ptxio_write(fd, bytes + done, size - done);

		if (moved <= 0) {
			stream_fail(stream, moved ? moved : -EIO);
			break;
		}
		done += moved;
	}
	return done;
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *file)
{
	return size ? put(file, items, size * count) / size : 0;
}

int fputs(const char *text, FILE *file)
{
	size_t length = strlen(text);

	return put(file, text, length) == length ? 1 : EOF;
}

int fputc(int character, FILE *file)
{
	char byte = (char)character;

	return put(file, &byte, 1) ? (unsigned char)byte : EOF;
}

int putc(int character, FILE *file)
{
	return fputc(character, file);
}

/* What the inline putc_unlocked calls. */
int __overflow(FILE *file, int character)
{
	return fputc(character, file);
}

int stream_print(FILE *file, const char *format, const void *arguments)
{
	FILE *stream = stream_of(file);
	int fd = writable(stream), length;

	if (fd < 0)
		return EOF;
	length = ptxio_vdprintf(fd, format, arguments);
	return length < 0 ? stream_fail(stream, length) : length;
}

int fprintf(FILE *file, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(stream_print, file);
}

int vfprintf(FILE *file, const char *format, va_list list)
{
	return stream_print(file, format, arguments_of(list));
}

int vdprintf(int fd, const char *format, va_list list)
{
	return (int)posix_result(
		ptxio_vdprintf(fd, format, arguments_of(list)));
}

int vprintf(const char *format, va_list list)
{
	return vdprintf(STDOUT_FILENO, format, list);
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list list)
{
	return (int)posix_result(
		ptxio_vsnprintf(buffer, size, format, arguments_of(list)));
}

int vsprintf(char *buffer, const char *format, va_list list)
{
	return vsnprintf(buffer, (size_t)PTXIO_FIELD_MAX + 1, format, list);
}

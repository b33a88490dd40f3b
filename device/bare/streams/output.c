/* Writing to streams. Without a buffer, each call goes straight to the host. */
#include "stream.h"

/* Returns the descriptor, or EOF after setting the error. */
static int writable(FILE *stream)
{
	if (stream->flags & PTXIO_STREAM_NO_WRITES)
		return stream_fail(stream, -EBADF);
	return ptxio_stream_sync(stream) < 0 ? EOF : stream->fd;
}

/* Returns how many bytes were written. */
static __attribute__((noinline)) size_t put(FILE *file, const char *bytes,
					    size_t size)
{
	FILE *stream = ptxio_stream_of(file);
	int fd = size ? writable(stream) : EOF;
	size_t done = 0;

	while (fd >= 0 && done < size) {
		long moved =
			ptxio_stream_write(stream, bytes + done, size - done);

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

int ptxio_stream_print(FILE *file, const char *format, const void *arguments)
{
	FILE *stream = ptxio_stream_of(file);
	int fd = writable(stream), length;

	if (fd < 0)
		return EOF;
	length = (int)ptxio_stream_format(stream, format, arguments);
	return length < 0 ? stream_fail(stream, length) : length;
}

int fprintf(FILE *file, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(ptxio_stream_print, file);
}

int vfprintf(FILE *file, const char *format, va_list arguments)
{
	return ptxio_stream_print(file, format, arguments);
}

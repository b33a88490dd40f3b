/* What the streams take from a program with no C library. */
#include "streams/stream.h"

FILE ptxio_standard_streams[] = PTXIO_FIRST_STREAMS;

/* A kernel has no exit that could flush a buffer, so there is none. */
long ptxio_stream_write(FILE *stream, const void *bytes, size_t size)
{
	return ptxio_write(stream->fd, bytes, size);
}

long ptxio_stream_format(FILE *stream, const char *format,
			 const void *arguments)
{
	return ptxio_vdprintf(stream->fd, format, arguments);
}

long ptxio_stream_drain(FILE *stream)
{
	(void)stream;
	return 0;
}

long ptxio_stream_buffer(FILE *stream, int mode, size_t size)
{
	(void)stream, (void)mode, (void)size;
	return 0;
}

void ptxio_stream_show_prompt(void)
{
}

void *ptxio_resize_line(void *line, size_t size)
{
	return realloc(line, size);
}

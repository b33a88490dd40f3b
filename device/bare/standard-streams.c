/* What the streams take from a program with no C library. */
#include "streams/stream.h"

FILE ptxio_standard_streams[PTXIO_STANDARD_STREAMS] = {
	{ PTXIO_STREAM_NO_WRITES, .fd = STDIN_FILENO },
	{ PTXIO_STREAM_NO_READS, .fd = STDOUT_FILENO },
	{ PTXIO_STREAM_NO_READS, .fd = STDERR_FILENO },
};

void *ptxio_resize_line(void *line, size_t size)
{
	return realloc(line, size);
}

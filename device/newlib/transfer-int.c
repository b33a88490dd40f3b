/* read and write as newlib declares them up to 4.5; files.c has the later. */
#include <limits.h>

#include "glue.h"

static size_t countable(size_t count)
{
	return count < INT_MAX ? count : INT_MAX;
}

int read(int fd, void *buffer, size_t count)
{
	return (int)newlib_result(ptxio_read(fd, buffer, countable(count)));
}

int write(int fd, const void *buffer, size_t count)
{
	return (int)newlib_result(ptxio_write(fd, buffer, countable(count)));
}

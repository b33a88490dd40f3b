/* read and write as newlib declares them from 4.6 on, and their relatives. */
#include "glue.h"

long read(int fd, void *buffer, size_t count)
{
	return newlib_result(ptxio_read(fd, buffer, count));
}

long write(int fd, const void *buffer, size_t count)
{
	return newlib_result(ptxio_write(fd, buffer, count));
}

long pread(int fd, void *buffer, size_t count, long offset)
{
	return newlib_result(ptxio_pread(fd, buffer, count, offset));
}

long pwrite(int fd, const void *buffer, size_t count, long offset)
{
	return newlib_result(ptxio_pwrite(fd, buffer, count, offset));
}

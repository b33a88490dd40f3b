/* Copies files to standard output, with the core's client and nothing else. */
#define PTXIO_IMPLEMENTATION
#include <ptxio/core.h>

static char buffer[1 << 20];

static int copy(const char *path)
{
	int fd = ptxio_open(path, PTXIO_O_RDONLY, 0);
	long size = fd;

	while (fd >= 0 && (size = ptxio_read(fd, buffer, sizeof(buffer))) > 0)
		if (ptxio_write(1, buffer, size) != size)
			return -1;
	return size < 0 ? -1 : ptxio_close(fd);
}

__attribute__((nvptx_kernel)) void __main(int *status, int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		if (copy(argv[i]) < 0)
			*status = 1;
}

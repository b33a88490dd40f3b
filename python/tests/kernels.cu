/* The kernels of the Python package's tests. */
#include <ptxio/device.h>

#define KERNEL extern "C" __global__ void

struct pair {
	int first;
	float second;
};

KERNEL greet(int number)
{
	ptxio_printf("thread %d has %d\n", threadIdx.x, number);
}

KERNEL show(char c, short s, int i, unsigned int u, long long l, float f,
	    double d, bool b, const void *p, pair both)
{
	ptxio_printf("%d %d %d %u %lld %g %g %d %d %d %g\n", c, s, i, u, l, f,
		     d, b, !p, both.first, both.second);
}

KERNEL scale(float *values, float factor)
{
	values[threadIdx.x] *= factor;
}

KERNEL send(int fd, const char *bytes, size_t size, long *result)
{
	long written = ptxio_block_write(fd, bytes, size);

	if (result)
		*result = written;
}

KERNEL create(const char *path, int *result)
{
	*result = ptxio_open(path, PTXIO_O_WRONLY | PTXIO_O_CREAT, 0600);
}

KERNEL await_file()
{
	ptxio_printf("waiting\n");
	while (ptxio_access("go", 0) < 0)
		continue;
}

KERNEL spin(const volatile int *flag)
{
	ptxio_printf("spinning\n");
	while (!*flag)
		continue;
}

KERNEL leave(int status)
{
	ptxio_exit(status);
}

KERNEL check(int value)
{
	ptxio_printf("checking\n");
	ptxio_assert(value == 42);
}

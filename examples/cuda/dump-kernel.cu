// The kernel of dump-driver.c.
#include <ptxio/device.h> // ptxio

extern "C" __global__ void squares(float *y, size_t n)
{
	for (size_t i = 0; i < n; i++)
		y[i] = i * i;
	ptxio_dump_npy("squares.npy", y, "f4", 1, &n); // ptxio
}

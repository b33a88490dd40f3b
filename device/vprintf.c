/*
 * CUDA's printf for kernels that use no errno. The driver's own vprintf holds
 * its output until the kernel ends, and loses it if there is much.
 */
#include <ptxio/device.h>

int vprintf(const char *format, __builtin_va_list arguments);

int vprintf(const char *format, __builtin_va_list arguments)
{
	int length = ptxio_vdprintf(1, format, arguments);

	return length < 0 ? -1 : length;
}

/* Host calls from CUDA C++, the last with an argument of the wrong type. */
#include <ptxio/device.h>

extern "C" __global__ void __main(int *, int, char **argv)
{
	int exponent;
	double fraction = ptxio_host<double>("frexp", 48.0, &exponent);

	ptxio_printf("%g %d %s\n", fraction, exponent,
		     ptxio_host<char *>("basename", argv[0]));
	ptxio_printf("%g\n", ptxio_host<double>("cbrt", 8));
}

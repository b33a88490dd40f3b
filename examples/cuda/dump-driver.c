/*
 * A Driver API program that saves its result from inside the kernel. The five
 * marked lines, here and in dump-kernel.cu, are all that ptxio adds.
 *
 *	nvcc -ptx dump-kernel.cu $(pkg-config --cflags ptxio)
 *	nvcc dump-driver.c -lcuda $(pkg-config --cflags --libs ptxio)
 *	./a.out dump-kernel.ptx
 */
#include <ptxio/host.h> /* ptxio */

#include "check.h"

int main(int argc, char **argv)
{
	size_t n = 256;
	CUdevice device;
	CUcontext context;
	CUmodule module;
	CUfunction squares;
	CUdeviceptr y;

	if (argc != 2)
		errx(EXIT_FAILURE, "usage: dump-driver dump-kernel.ptx");
	CHECK(cuInit(0));
	CHECK(cuDeviceGet(&device, 0));
	CHECK(cuDevicePrimaryCtxRetain(&context, device));
	CHECK(cuCtxSetCurrent(context));
	CHECK(cuModuleLoad(&module, argv[1]));
	CHECK(cuModuleGetFunction(&squares, module, "squares"));
	CHECK(cuMemAlloc(&y, n * sizeof(float)));

	struct ptxio_server *io = ptxio_serve(module); /* ptxio */
	CHECK(cuLaunchKernel(squares, 1, 1, 1, 1, 1, 1, 0, NULL,
			     (void *[]){ &y, &n }, NULL));
	CHECK(cuCtxSynchronize());
	ptxio_server_free(io); /* ptxio */

	CHECK(cuDevicePrimaryCtxRelease(device));
	return EXIT_SUCCESS;
}

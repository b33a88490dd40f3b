/*
 * 10,000 threads each pwrite a record to a file that the application opened.
 * The main thread serves them while it waits. Build it as dump-driver.c.
 */
#include <fcntl.h>
#include <unistd.h>

#include <ptxio/host.h>

#include "check.h"

#define BLOCK 1024

static void write_records(CUmodule module, int host_fd)
{
	unsigned int count = 10000;
	int device_fd = 3;
	struct ptxio_server *server;
	CUfunction kernel;

	CHECK(cuModuleGetFunction(&kernel, module, "write_records"));
	if (ptxio_server_new(&server) < 0)
		errx(EXIT_FAILURE, "cannot create a server");
	if (ptxio_server_bind(server, device_fd, host_fd) < 0 ||
	    ptxio_server_attach(server, module) < 0)
		errx(EXIT_FAILURE, "%s", ptxio_server_error(server));

	/* Such a launch does not return until the kernel has been served. */
	if (getenv("CUDA_LAUNCH_BLOCKING") && ptxio_server_start(server) < 0)
		errx(EXIT_FAILURE, "%s", ptxio_server_error(server));
	CHECK(cuLaunchKernel(kernel, (count + BLOCK - 1) / BLOCK, 1, 1, BLOCK,
			     1, 1, 0, NULL, (void *[]){ &device_fd, &count },
			     NULL));
	if (ptxio_server_wait(server, NULL, -1) < 0)
		errx(EXIT_FAILURE, "%s", ptxio_server_error(server));
	ptxio_server_free(server);
}

int main(int argc, char **argv)
{
	CUdevice device;
	CUcontext context;
	CUmodule module;
	int fd;

	if (argc != 3)
		errx(EXIT_FAILURE, "usage: records records-kernel.ptx FILE");
	CHECK(cuInit(0));
	CHECK(cuDeviceGet(&device, 0));
	CHECK(cuDevicePrimaryCtxRetain(&context, device));
	CHECK(cuCtxSetCurrent(context));
	CHECK(cuModuleLoad(&module, argv[1]));

	fd = open(argv[2], O_WRONLY | O_CREAT | O_TRUNC, 0666);
	if (fd < 0)
		err(EXIT_FAILURE, "%s", argv[2]);
	write_records(module, fd);
	if (close(fd) < 0)
		err(EXIT_FAILURE, "%s", argv[2]);
	CHECK(cuDevicePrimaryCtxRelease(device));
	return EXIT_SUCCESS;
}

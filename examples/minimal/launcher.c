/*
 * launcher PROGRAM.ptx [ARGUMENT...]: a whole launcher, on host/core/ and the
 * Driver API. It runs the kernel start(argc, argv) in one thread.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "host/core/server.h"
#include "src/cuda/api.h" /* or NVIDIA's <cuda.h> */

#define CHECK(call) check(call, #call)

static void check(CUresult result, const char *call)
{
	if (result != CUDA_SUCCESS)
		errx(127, "%s: CUDA error %d", call, result);
}

static CUdeviceptr upload(const void *bytes, size_t size)
{
	CUdeviceptr copy;

	CHECK(cuMemAlloc_v2(&copy, size));
	CHECK(cuMemcpyHtoD_v2(copy, bytes, size));
	return copy;
}

static CUdeviceptr upload_arguments(int argc, char **argv)
{
	CUdeviceptr copies[argc + 1];

	for (int i = 0; i < argc; i++)
		copies[i] = upload(argv[i], strlen(argv[i]) + 1);
	copies[argc] = 0;
	return upload(copies, sizeof(copies));
}

/* The slots go in mapped memory; their locks and the port in device memory. */
static void attach(struct ptxio_server *server, CUmodule module)
{
	struct ptxio_port port = ptxio_server_plan_port(server);
	size_t locks_size = port.slot_count * sizeof(struct ptxio_lock);
	struct ptxio_channel channel;
	CUdeviceptr address;
	void *slots;

	CHECK(cuMemHostAlloc(&slots, (size_t)port.slot_count * port.slot_stride,
			     CU_MEMHOSTALLOC_DEVICEMAP));
	CHECK(cuMemHostGetDevicePointer_v2(&port.slots, slots, 0));
	CHECK(cuMemAlloc_v2(&port.locks, locks_size));
	CHECK(cuMemsetD8_v2(port.locks, 0, locks_size));
	if (ptxio_server_add_slots(server, &port, slots) < 0)
		errx(127, "out of memory");

	CHECK(cuModuleGetGlobal_v2(&address, NULL, module,
				   "ptxio_library_channel"));
	CHECK(cuMemcpyDtoH_v2(&channel, address, sizeof(channel)));
	if (channel.version != PTXIO_WIRE_VERSION)
		errx(127, "the program has wire version %u", channel.version);
	channel.port = upload(&port, sizeof(port));
	CHECK(cuMemcpyHtoD_v2(address, &channel, sizeof(channel)));
}

/* CUDA promises a kernel progress only while its stream is being queried. */
static void run(struct ptxio_server *server, CUmodule module, int argc,
		char **argv)
{
	CUdeviceptr device_argv = upload_arguments(argc, argv);
	void *arguments[] = { &argc, &device_argv };
	CUfunction start;
	CUresult kernel;

	CHECK(cuModuleGetFunction(&start, module, "start"));
	CHECK(cuLaunchKernel(start, 1, 1, 1, 1, 1, 1, 0, NULL, arguments,
			     NULL));
	while ((kernel = cuStreamQuery(NULL)) == CUDA_ERROR_NOT_READY)
		ptxio_server_poll(server);
	CHECK(kernel);
}

int main(int argc, char **argv)
{
	const struct ptxio_ending *ending;
	struct ptxio_server *server;
	CUcontext context;
	CUmodule module;
	CUdevice device;
	int status;

	if (argc < 2)
		errx(1, "usage: launcher PROGRAM.ptx [ARGUMENT...]");
	if (ptxio_server_new(&server) < 0)
		errx(127, "cannot create a server");
	CHECK(cuInit(0));
	CHECK(cuDeviceGet(&device, 0));
	CHECK(cuCtxCreate_v2(&context, 0, device));
	CHECK(cuModuleLoad(&module, argv[1]));
	attach(server, module);
	run(server, module, argc - 1, argv + 1);

	ending = ptxio_server_ending(server);
	status = ending ? ending->status : 0;
	ptxio_server_free(server);
	CHECK(cuCtxDestroy_v2(context));
	return status;
}

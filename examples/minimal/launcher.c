/*
 * launcher PROGRAM [ARGUMENT...]: a whole launcher, on host/core/ and the
 * Driver API. As nvptx-tools' does, it runs __main(&status, argc, argv) in one
 * thread. Only attach() and the poll in run() are there for ptxio.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/core/server.h"
#include "src/cuda/api.h" /* or NVIDIA's <cuda.h> */

#define STACK_SIZE (32 << 10)
#define CHECK(call) check(call, #call)

static void check(CUresult result, const char *call)
{
	if (result != CUDA_SUCCESS)
		errx(127, "%s: CUDA error %d", call, result);
}

/* A program is one module of PTX, or several with a NUL after each. */
static CUmodule load(const char *path)
{
	FILE *file = fopen(path, "r");
	char *text = NULL;
	CUlinkState link;
	CUmodule module;
	size_t size = 0;
	void *cubin;

	if (!file)
		err(127, "%s", path);
	CHECK(cuLinkCreate_v2(0, NULL, NULL, &link));
	while (getdelim(&text, &size, '\0', file) > 0)
		CHECK(cuLinkAddData_v2(link, CU_JIT_INPUT_PTX, text,
				       strlen(text) + 1, path, 0, NULL, NULL));
	if (ferror(file) || fclose(file))
		err(127, "%s", path);
	free(text);
	CHECK(cuLinkComplete(link, &cubin, &size));
	CHECK(cuModuleLoadData(&module, cubin));
	CHECK(cuLinkDestroy(link));
	return module;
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
static int run(struct ptxio_server *server, CUmodule module, int argc,
	       char **argv)
{
	int status = 0;
	CUdeviceptr device_status = upload(&status, sizeof(status));
	CUdeviceptr device_argv = upload_arguments(argc, argv);
	void *arguments[] = { &device_status, &argc, &device_argv };
	CUfunction start;
	CUresult kernel;

	CHECK(cuModuleGetFunction(&start, module, "__main"));
	CHECK(cuLaunchKernel(start, 1, 1, 1, 1, 1, 1, 0, NULL, arguments,
			     NULL));
	while ((kernel = cuStreamQuery(NULL)) == CUDA_ERROR_NOT_READY)
		ptxio_server_poll(server);
	CHECK(kernel);
	CHECK(cuMemcpyDtoH_v2(&status, device_status, sizeof(status)));
	return status;
}

int main(int argc, char **argv)
{
	struct ptxio_server *server;
	CUcontext context;
	CUmodule module;
	CUdevice device;
	int status;

	if (argc < 2)
		errx(1, "usage: launcher PROGRAM [ARGUMENT...]");
	if (ptxio_server_new(&server) < 0)
		errx(127, "cannot create a server");
	CHECK(cuInit(0));
	CHECK(cuDeviceGet(&device, 0));
	CHECK(cuCtxCreate_v2(&context, 0, device));
	CHECK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, STACK_SIZE));
	module = load(argv[1]);
	attach(server, module);
	status = run(server, module, argc - 1, argv + 1);
	ptxio_server_free(server);
	CHECK(cuCtxDestroy_v2(context));
	return status;
}

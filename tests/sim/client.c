/* client FILE KERNEL THREADS: runs `void KERNEL(int *status)` in one block. */
#include <stdio.h>
#include <stdlib.h>

#include "src/cuda/api.h"

#define DYNAMIC_SHARED 1024
#define STACK 16384

/* It reads no log, so the simulator prints what went wrong at exit. */
int main(int argc, char **argv)
{
	CUdeviceptr status_address;
	void *params[] = { &status_address };
	CUcontext context;
	CUfunction kernel;
	CUmodule module;
	int status;

	if (argc != 4 || cuInit(0) || cuCtxCreate_v2(&context, 0, 0) ||
	    cuCtxSetLimit(CU_LIMIT_STACK_SIZE, STACK) ||
	    cuModuleLoad(&module, argv[1]) ||
	    cuModuleGetFunction(&kernel, module, argv[2]) ||
	    cuMemAlloc_v2(&status_address, sizeof(status)) ||
	    cuLaunchKernel(kernel, 1, 1, 1, strtoul(argv[3], NULL, 10), 1, 1,
			   DYNAMIC_SHARED, NULL, params, NULL) ||
	    cuMemcpyDtoH_v2(&status, status_address, sizeof(status)))
		return EXIT_FAILURE;
	printf("status %d\n", status);
	return EXIT_SUCCESS;
}

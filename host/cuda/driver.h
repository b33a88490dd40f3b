/* The CUDA Driver API, found at run time. The simulator is one more driver. */
#ifndef PTXIO_HOST_DRIVER_H
#define PTXIO_HOST_DRIVER_H

#include <stdbool.h>

#include "host/error.h"
#include "src/cuda/api.h"

#define PTXIO_DRIVER_LIBRARY "libcuda.so.1"

#define PTXIO_DRIVER_FUNCTIONS(X)       \
	X(cuInit)                       \
	X(cuDriverGetVersion)           \
	X(cuGetErrorName)               \
	X(cuGetErrorString)             \
	X(cuDeviceGet)                  \
	X(cuDeviceGetCount)             \
	X(cuDeviceGetName)              \
	X(cuDeviceGetAttribute)         \
	X(cuDevicePrimaryCtxRetain)     \
	X(cuDevicePrimaryCtxRelease_v2) \
	X(cuCtxCreate_v2)               \
	X(cuCtxDestroy_v2)              \
	X(cuCtxGetCurrent)              \
	X(cuCtxPushCurrent_v2)          \
	X(cuCtxPopCurrent_v2)           \
	X(cuCtxGetLimit)                \
	X(cuCtxSetLimit)                \
	X(cuCtxSynchronize)             \
	X(cuLinkCreate_v2)              \
	X(cuLinkAddData_v2)             \
	X(cuLinkComplete)               \
	X(cuLinkDestroy)                \
	X(cuModuleLoadData)             \
	X(cuModuleUnload)               \
	X(cuModuleGetFunction)          \
	X(cuModuleGetGlobal_v2)         \
	X(cuFuncGetAttribute)           \
	X(cuFuncSetAttribute)           \
	X(cuLaunchKernel)               \
	X(cuMemGetInfo_v2)              \
	X(cuMemAlloc_v2)                \
	X(cuMemFree_v2)                 \
	X(cuPointerGetAttribute)        \
	X(cuMemHostAlloc)               \
	X(cuMemFreeHost)                \
	X(cuMemHostRegister_v2)         \
	X(cuMemHostUnregister)          \
	X(cuMemHostGetDevicePointer_v2) \
	X(cuMemcpyHtoD_v2)              \
	X(cuMemcpyDtoH_v2)              \
	X(cuMemcpyHtoDAsync_v2)         \
	X(cuMemcpyDtoHAsync_v2)         \
	X(cuMemsetD8_v2)                \
	X(cuStreamCreate)               \
	X(cuStreamDestroy_v2)           \
	X(cuStreamQuery)                \
	X(cuStreamSynchronize)

/* The error log came with CUDA 12.9. */
#define PTXIO_OPTIONAL_DRIVER_FUNCTIONS(X) \
	X(cuLogsCurrent)                   \
	X(cuLogsDumpToMemory)

struct ptxio_driver {
	void *library; /* NULL until loaded */
	CUlogIterator log_position;
#define PTXIO_DRIVER_POINTER(name) __typeof__(name) *(name);
	PTXIO_DRIVER_FUNCTIONS(PTXIO_DRIVER_POINTER)
	PTXIO_OPTIONAL_DRIVER_FUNCTIONS(PTXIO_DRIVER_POINTER)
#undef PTXIO_DRIVER_POINTER
};

/* Return: 0, -ENOENT if it cannot be opened, or -ENODEV. */
int ptxio_driver_load(struct ptxio_driver *driver, const char *library,
		      struct ptxio_error *error);
int ptxio_driver_load_simulator(struct ptxio_driver *driver,
				struct ptxio_error *error);
void ptxio_driver_unload(struct ptxio_driver *driver);

/*
 * Copies to the current context's memory. Unlike cuMemcpyHtoD, it returns only
 * when the bytes are there for a kernel on any stream.
 */
CUresult ptxio_driver_upload(const struct ptxio_driver *driver, CUdeviceptr to,
			     const void *from, size_t size);

/* Sets "WHAT: TEXT (NAME, NUMBER)", and returns -ENOMEM or -EIO. */
__attribute__((format(printf, 4, 5))) int
ptxio_driver_fail(const struct ptxio_driver *driver, struct ptxio_error *error,
		  CUresult result, const char *what, ...);

/* Adds what the driver has logged since the last ptxio_driver_skip_log(). */
void ptxio_driver_add_log(const struct ptxio_driver *driver,
			  struct ptxio_error *error);
void ptxio_driver_skip_log(struct ptxio_driver *driver);

#endif

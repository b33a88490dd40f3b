/* clang cannot read CUDA 13's device headers; this stands in when linting. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef __device__
#undef __global__
#undef __host__
#undef __shared__
#undef __launch_bounds__
#define __CUDACC__
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#include <__clang_cuda_builtin_vars.h>

__device__ void *memcpy(void *to, const void *from, size_t size);
__device__ void *memset(void *to, int byte, size_t size);
__device__ void __threadfence(void);
__device__ void *malloc(size_t size);
__device__ void free(void *block);
__device__ int printf(const char *format, ...);
template <typename T, typename U> __device__ T atomicAdd(T *sum, U term);
template <typename T> cudaError_t cudaMalloc(T **memory, size_t size);
int cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0,
		      cudaStream_t stream = 0);

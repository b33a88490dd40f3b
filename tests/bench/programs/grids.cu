// Runs the kernels of grids.cl through CUDA, for grids.c.
#include "grids.h"

#define __kernel extern "C" __global__
#define __global
#define __local __shared__
#define barrier(flags) __syncthreads()
#define atomic_add atomicAdd
#define get_local_id(axis) ((axis) ? threadIdx.y : threadIdx.x)
#define get_group_id(axis) ((axis) ? blockIdx.y : blockIdx.x)
#define get_global_id(axis)                                        \
	(get_group_id(axis) * ((axis) ? blockDim.y : blockDim.x) + \
	 get_local_id(axis))

#include "grids.cl"

static void *in, *out;

bool upload(const struct job *job)
{
	return !cudaMalloc(&in, job->size) && !cudaMalloc(&out, job->size) &&
	       !cudaMemcpy(in, job->in, job->size, cudaMemcpyHostToDevice);
}

bool clear(const struct job *job)
{
	return !cudaMemset(out, 0, job->size) && !cudaDeviceSynchronize();
}

bool run(const struct job *job)
{
#define X(name, ...) (const void *)name,
	const void *kernels[] = { KERNELS(X) };
	void *arguments[] = { &in, &out, (void *)&job->n };
	dim3 block(job->block[0], job->block[1]);
	dim3 grid(job->threads[0] / block.x, job->threads[1] / block.y);

	return !cudaLaunchKernel(kernels[job->kernel], grid, block,
				 arguments) &&
	       !cudaDeviceSynchronize();
}

bool download(const struct job *job)
{
	return !cudaMemcpy(job->out, out, job->size, cudaMemcpyDeviceToHost);
}

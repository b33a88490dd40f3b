/* Runs the kernels of ./grids.cl on OpenCL's first CPU, for grids.c. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "grids.h"

static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem in, out;

bool upload(const struct job *job)
{
	const char *source = "#include \"grids.cl\"";
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_program program;

	if (clGetPlatformIDs(1, &platform, NULL) ||
	    clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL))
		return false;
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = clCreateCommandQueue(context, device, 0, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	if (clBuildProgram(program, 1, &device, "-I.", NULL, NULL))
		return false;
	kernel = clCreateKernel(program, job->name, NULL);
	in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, job->size, job->in,
			    NULL);
	out = clCreateBuffer(context, 0, job->size, NULL, NULL);
	return !clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&in) &&
	       !clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&out) &&
	       !clSetKernelArg(kernel, 2, sizeof(job->n), &job->n);
}

bool clear(const struct job *job)
{
	return !clEnqueueFillBuffer(queue, out, &(cl_uint){ 0 },
				    sizeof(cl_uint), 0, job->size, 0, NULL,
				    NULL) &&
	       !clFinish(queue);
}

bool run(const struct job *job)
{
	return !clEnqueueNDRangeKernel(queue, kernel, 2, NULL, job->threads,
				       job->block, 0, NULL, NULL) &&
	       !clFinish(queue);
}

bool download(const struct job *job)
{
	return !clEnqueueReadBuffer(queue, out, CL_TRUE, 0, job->size, job->out,
				    0, NULL, NULL);
}

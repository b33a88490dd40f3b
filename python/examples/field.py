"""Generates a kernel that saves an array, and works on while it runs."""

from string import Template

import numpy

import ptxio

KERNEL = Template(r"""
#include <ptxio/device.h>

extern "C" __global__ void field(float *values)
{
    float x = threadIdx.x, y = threadIdx.y;
    size_t shape[] = { blockDim.y, blockDim.x };

    values[threadIdx.y * blockDim.x + threadIdx.x] = $formula;
    __syncthreads();
    if (x == 0 && y == 0) {
        int status = ptxio_dump_npy("field.npy", values, "f4", 2, shape);

        ptxio_printf("saved with status %d\n", status);
    }
}
""")

with ptxio.Session() as session:
    module = session.compile(KERNEL.substitute(formula="x * x + y"))
    launch = module.launch("field", session.zeros((3, 4)), block=(4, 3))
    expected = numpy.fromfunction(lambda y, x: x * x + y, (3, 4))
    launch.result()
print(numpy.array_equal(numpy.load("field.npy"), expected))

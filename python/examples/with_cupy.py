"""Serves a kernel that CuPy compiles and launches."""

import cupy

import ptxio

SOURCE = r"""
#include <ptxio/device.h>

extern "C" __global__ void show(const float *values)
{
    ptxio_printf("%d: %g\n", threadIdx.x, values[threadIdx.x]);
}
"""

values = cupy.arange(4, dtype=cupy.float32) / 2
module = cupy.RawModule(code=SOURCE, options=(f"-I{ptxio.include_dir()}",))
show = module.get_function("show")
with ptxio.attach(module.module.ptr):
    show((1,), (4,), (values,))

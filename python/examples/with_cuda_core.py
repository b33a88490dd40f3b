"""Serves a kernel that NVIDIA's cuda.core compiles and launches."""

from cuda.core import Device, LaunchConfig, Program, ProgramOptions, launch

import ptxio

SOURCE = r"""
#include <ptxio/device.h>

extern "C" __global__ void show()
{
    ptxio_printf("%d: %g\n", threadIdx.x, threadIdx.x / 2.0);
}
"""

device = Device()
device.set_current()
options = ProgramOptions(arch=f"sm_{device.arch}", include_path=ptxio.include_dir())
code = Program(SOURCE, code_type="c++", options=options).compile("ptx")
with ptxio.attach(code.get_module()):
    stream = device.create_stream()
    launch(stream, LaunchConfig(grid=1, block=4), code.get_kernel("show"))

# The examples are built and run by the tests.

TEST_PTX += examples/cat.ptx examples/mandelbrot.ptx examples/wc.ptx
EXTRA_DIST += examples/demo.sh examples/hello.c examples/minimal/syscalls.c

# The simulator stands in for libcuda.so.1 only to link this.
TEST_PTX += examples/minimal/program.ptx
check_PROGRAMS += examples/minimal/launcher
examples_minimal_launcher_LDADD = host/libptxio-core.a lib/ptxio/libcuda.so.1

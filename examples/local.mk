# The examples are built and run by the tests.

TEST_PTX += examples/cat.ptx examples/mandelbrot.ptx examples/wc.ptx
EXTRA_DIST += examples/demo.sh

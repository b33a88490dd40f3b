# End-to-end tests of one thread: real PTX through the launcher.

E2E_TESTS = tests/e2e/examples.sh tests/e2e/launcher.sh tests/e2e/process.sh \
	tests/e2e/transfers.sh
TESTS += $(E2E_TESTS) tests/e2e/compiling.sh
EXTRA_DIST += $(E2E_TESTS) tests/e2e/compiling.sh

TEST_PTX += tests/programs/library.ptx tests/programs/own-start.ptx \
	tests/programs/probe.ptx tests/programs/random-calls.ptx

# The same sources, built for the host to compare with.
E2E_NATIVE = examples/mandelbrot tests/programs/library \
	tests/programs/random-calls
check_PROGRAMS += $(E2E_NATIVE)

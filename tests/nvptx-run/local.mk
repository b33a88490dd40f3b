# The commands and the DejaGnu boards: real PTX, in one thread.

LAUNCHER_ON_DEVICE = tests/nvptx-run/examples.sh tests/nvptx-run/launcher.sh \
	tests/nvptx-run/process.sh
LAUNCHER_TESTS = $(LAUNCHER_ON_DEVICE) tests/nvptx-run/boards.sh \
	tests/nvptx-run/compiling.sh tests/nvptx-run/faults.sh \
	tests/nvptx-run/reports.sh
TESTS += $(LAUNCHER_TESTS)
E2E_TESTS += $(LAUNCHER_ON_DEVICE)
EXTRA_DIST += $(LAUNCHER_TESTS)

TEST_PTX += tests/nvptx-run/faults.ptx tests/nvptx-run/own-start.ptx \
	tests/nvptx-run/probe.ptx
tests/nvptx-run/faults.ptx: TEST_PTX_FLAGS = -g

# The same source, built for the host to compare with.
check_PROGRAMS += examples/mandelbrot

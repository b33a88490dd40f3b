# The device library: threads, cooperative transfers and the C libraries' glue.

TEST_PTX += tests/device/cooperative.ptx tests/device/cooperative-sm70.ptx \
	tests/device/library.ptx tests/device/threads.ptx \
	tests/device/threads-sm70.ptx
tests/device/cooperative-sm70.ptx tests/device/threads-sm70.ptx: \
	TEST_PTX_FLAGS = -march=sm_70 --cuda-feature=+ptx63
tests/device/cooperative-sm70.ptx: tests/device/cooperative.c
tests/device/threads-sm70.ptx: tests/device/threads.c

TEST_PTX += tests/device/log.ptx tests/device/log-sm70.ptx \
	tests/device/replay.ptx
tests/device/log-sm70.ptx: TEST_PTX_FLAGS = -march=sm_70 --cuda-feature=+ptx63
tests/device/log-sm70.ptx: tests/device/log.c

# The same source, built for the host to compare with.
check_PROGRAMS += tests/device/library

LIBRARY_ON_DEVICE = tests/device/cooperative.sh tests/device/log.sh \
	tests/device/newlib.sh tests/device/replay.sh tests/device/threads.sh
LIBRARY_TESTS = $(LIBRARY_ON_DEVICE) tests/device/gcc.sh tests/device/gcc-16.sh \
	tests/device/machine-code.sh
TESTS += $(LIBRARY_TESTS)
DEVICE_TESTS += $(LIBRARY_ON_DEVICE)
EXTRA_DIST += $(LIBRARY_TESTS) tests/device/gcc tests/device/lib.sh \
	tests/device/newlib.c

TEST_PTX += tests/device/posix.ptx
check_PROGRAMS += tests/device/posix
TESTS += tests/device/posix.sh
EXTRA_DIST += tests/device/posix.sh

TESTS += tests/device/musl.sh
EXTRA_DIST += tests/device/musl.sh tests/device/musl

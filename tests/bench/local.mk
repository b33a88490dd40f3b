# make bench, and the tests of what makes calls fast.

check_PROGRAMS += $(BENCH_NATIVE)
BENCH_NATIVE = tests/bench/bench tests/bench/programs/compute \
	tests/bench/programs/io
tests_bench_bench_SOURCES = \
	tests/bench/bench.h \
	tests/bench/counts.c \
	tests/bench/gpu.c \
	tests/bench/main.c \
	tests/bench/native.c \
	tests/bench/simulator.c \
	tests/bench/table.c
tests_bench_bench_LDADD = $(LINK_LIBPTXIO) -lm
tests_bench_bench_LDFLAGS = -Wl,--wrap=write

BENCH_KERNELS = tests/bench/programs/baselines.ptx \
	tests/bench/programs/kernels.ptx
BENCH_PTX = $(BENCH_KERNELS) tests/bench/programs/compute.ptx \
	tests/bench/programs/io.ptx
$(BENCH_KERNELS) tests/bench/programs/teams-sm70.ptx: \
	TEST_PTX_FLAGS = -march=sm_70 --cuda-feature=+ptx63
TEST_PTX += $(BENCH_PTX)

GPU_BENCHMARKS += tests/bench/gpu.sh
EXTRA_DIST += tests/bench/gpu.sh tests/bench/fprintf.sh

# BENCH names groups of rows, if not all are wanted.
.PHONY: bench
bench: all $(BENCH_NATIVE) $(BENCH_PTX) tests/tools/link-image
	@PTXIO_BUILD="$(abs_builddir)" PTXIO_SOURCE="$(abs_srcdir)" \
		CUDA_HOME="$(CUDA_HOME)" tests/bench/bench $(BENCH)

UNIT_TESTS += tests/bench/overlap.test tests/bench/registered.test
tests_bench_overlap_test_SOURCES = tests/bench/overlap.c
tests_bench_overlap_test_LDADD = $(UNIT_LDADD)
tests_bench_registered_test_SOURCES = tests/bench/registered.c
tests_bench_registered_test_LDADD = $(UNIT_LDADD)

TEST_PTX += tests/bench/programs/mover.ptx tests/bench/programs/teams.ptx \
	tests/bench/programs/teams-sm70.ptx
tests/bench/programs/teams-sm70.ptx: tests/bench/programs/teams.c

BENCH_TESTS = tests/bench/machine-code.sh tests/bench/paths.sh \
	tests/bench/teams.sh
TESTS += $(BENCH_TESTS)
EXTRA_DIST += $(BENCH_TESTS)
DEVICE_TESTS += tests/bench/teams.sh \
	$(filter tests/bench/registered.test,$(TESTS))

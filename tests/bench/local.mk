# make bench, and the tests of the benchmarks themselves.

check_PROGRAMS += $(BENCH_NATIVE)
BENCH_NATIVE = tests/bench/bench tests/bench/programs/io
tests_bench_bench_SOURCES = \
	tests/bench/bench.h \
	tests/bench/checks.c \
	tests/bench/counts.c \
	tests/bench/gpu.c \
	tests/bench/gpu.h \
	tests/bench/gpu-calls.c \
	tests/bench/gpu-printing.c \
	tests/bench/gpu-transfers.c \
	tests/bench/grids.c \
	tests/bench/main.c \
	tests/bench/native.c \
	tests/bench/real.c \
	tests/bench/scaling.c \
	tests/bench/simulator.c \
	tests/bench/table.c
tests_bench_bench_LDADD = $(LINK_LIBPTXIO) -lm
tests_bench_bench_LDFLAGS = -Wl,--wrap=write

BENCH_KERNELS = tests/bench/programs/baselines.ptx \
	tests/bench/programs/calls-sm70.ptx tests/bench/programs/kernels.ptx
BENCH_PTX = $(BENCH_KERNELS) tests/bench/programs/calls.ptx \
	tests/bench/programs/io.ptx
$(BENCH_KERNELS) tests/bench/programs/calls.ptx: tests/bench/programs/timing.h
tests/bench/programs/calls-sm70.ptx: tests/bench/programs/calls.c
$(BENCH_KERNELS): TEST_PTX_FLAGS = -march=sm_70 --cuda-feature=+ptx63
TEST_PTX += $(BENCH_PTX)

GPU_BENCHMARKS += tests/bench/gpu.sh
EXTRA_DIST += tests/bench/gpu.sh tests/bench/fprintf.sh \
	tests/bench/programs/timing.h tests/bench/grids.sh \
	tests/bench/programs/grids.c tests/bench/programs/grids.cl \
	tests/bench/programs/grids.cu tests/bench/programs/grids.h \
	tests/bench/programs/grids-opencl.c tests/bench/real.sh \
	tests/bench/programs/mixed.lua

CLEAN_HOOKS += clean-real-programs
clean-real-programs:
	rm -rf tests/bench/real

# BENCH names groups of rows, if not all are wanted.
.PHONY: bench clean-real-programs
bench: all $(BENCH_NATIVE) $(BENCH_PTX)
	@PTXIO_BUILD="$(abs_builddir)" PTXIO_SOURCE="$(abs_srcdir)" \
		CUDA_HOME="$(CUDA_HOME)" CLANG="$(CLANG)" tests/bench/bench $(BENCH)

TESTS += tests/bench/tables.sh
EXTRA_DIST += tests/bench/tables.sh

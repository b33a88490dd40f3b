# GCC's programs and its own test suites. All of it needs the cross compiler.

GCC_SHELL_TESTS = tests/gcc/boards.sh tests/gcc/programs.sh
TESTS += $(GCC_SHELL_TESTS)
EXTRA_DIST += $(GCC_SHELL_TESTS) \
	build-aux/build-toolchain \
	build-aux/toolchain \
	tests/gcc/boards \
	tests/gcc/check-gcc \
	tests/gcc/compare.awk \
	tests/gcc/expected-failures \
	tests/gcc/judge-image \
	tests/gcc/lib.sh \
	tests/gcc/programs

check-gcc: all tests/tools/link-image
	PATH="$$PATH:$(CUDA_HOME)/bin" PTXIO_BUILD="$(abs_builddir)" \
		$(srcdir)/tests/gcc/check-gcc

CLEAN_HOOKS += clean-gcc-results
clean-gcc-results:
	rm -rf gcc-results

.PHONY: check-gcc clean-gcc-results

# GCC's and libgomp's own test suites, and other people's programs.

TESTS += tests/suites/harness.sh
EXTRA_DIST += build-aux/build-toolchain \
	build-aux/toolchain \
	tests/suites/boards \
	tests/suites/check-gcc \
	tests/suites/failures \
	tests/suites/harness.sh \
	tests/suites/judge-image \
	tests/suites/errors.lua \
	tests/suites/on-device.sh \
	tests/suites/sources.sh \
	$(PROGRAM_TESTS)

GPU_TESTS += tests/suites/on-device.sh
PROGRAM_TESTS = tests/suites/programs.sh tests/suites/xz.sh tests/suites/blas.sh \
	tests/suites/build-systems.sh

CHECK_GCC = PATH="$$PATH:$(CUDA_HOME)/bin" PTXIO_BUILD="$(abs_builddir)" \
	$(srcdir)/tests/suites/check-gcc

check-gcc: all tests/linker/link-image
	$(CHECK_GCC) standalone

check-offload: all
	$(CHECK_GCC) offload

check-programs: all tests/linker/link-image
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS check_PROGRAMS= check_DATA= \
		TESTS='$(PROGRAM_TESTS)'

CLEAN_HOOKS += clean-suite-results
clean-suite-results:
	rm -rf gcc-results offload-results $(PROGRAM_TESTS:.sh=.log) \
		$(PROGRAM_TESTS:.sh=.trs)

.PHONY: check-gcc check-offload check-programs clean-suite-results

# GCC's and libgomp's own test suites, and other people's programs.

TESTS += tests/suites/compare.sh
EXTRA_DIST += build-aux/build-toolchain \
	build-aux/toolchain \
	tests/suites/boards \
	tests/suites/check-gcc \
	tests/suites/check-offload \
	tests/suites/compare.awk \
	tests/suites/compare.sh \
	tests/suites/gcc-failures \
	tests/suites/judge-image \
	tests/suites/offload-failures \
	tests/suites/programs.sh

check-gcc: all tests/linker/link-image
	PATH="$$PATH:$(CUDA_HOME)/bin" PTXIO_BUILD="$(abs_builddir)" \
		$(srcdir)/tests/suites/check-gcc

check-offload: all
	PTXIO_BUILD="$(abs_builddir)" $(srcdir)/tests/suites/check-offload

check-programs: all
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS check_PROGRAMS= check_DATA= \
		TESTS=tests/suites/programs.sh

CLEAN_HOOKS += clean-suite-results
clean-suite-results:
	rm -rf gcc-results offload-results tests/suites/programs.log \
		tests/suites/programs.trs

.PHONY: check-gcc check-offload check-programs clean-suite-results

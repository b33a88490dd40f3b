# Every test prints TAP: cmocka programs directly, scripts through lib.sh.

TEST_EXTENSIONS = .sh .test
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(TEST_LOG_DRIVER)
TEST_LOG_COMPILER = $(PTXIO_TEST_WRAPPER)
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP \
	PTXIO_BUILD="$(abs_builddir)" PTXIO_SOURCE="$(abs_srcdir)" \
	PTXIO_TEST_WRAPPER="$(PTXIO_TEST_WRAPPER)" SANITIZERS="$(SANITIZERS)" \
	CC="$(CC)" CLANG="$(CLANG)" CUDA_HOME="$(CUDA_HOME)";

EXTRA_DIST += tests/lib.sh

if HAVE_CMOCKA
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(UNIT_TESTS)
endif

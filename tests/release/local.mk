# The whole product: installing, the ABI, the docs, limits and failures.

RELEASE_TESTS = tests/release/docs.sh tests/release/limits.sh \
	tests/release/failures.sh tests/release/install.sh \
	tests/release/rooms.sh tests/release/tutorial.sh
TESTS += $(RELEASE_TESTS)
EXTRA_DIST += $(RELEASE_TESTS) tests/release/exported-symbols
TEST_PTX += tests/release/errands.ptx tests/release/journal.ptx \
	examples/heat/heat.ptx

WRAP_CALLS = -Wl,--wrap=dlsym \
	$$($(SED) -n 's/^WRAP(\([a-z0-9_]*\),.*/-Wl,--wrap=\1/p' \
		$(srcdir)/tests/release/failing.c)

check_PROGRAMS += tests/release/failing-run tests/release/failing-application
tests_release_failing_run_SOURCES = $(bin_nvptx_run_SOURCES) \
	tests/release/failing.c
tests_release_failing_run_LDADD = $(LINK_LIBPTXIO)
tests_release_failing_run_LDFLAGS = $(WRAP_CALLS)
tests_release_failing_application_SOURCES = tests/release/application.c \
	tests/release/failing.c
tests_release_failing_application_LDADD = $(LINK_LIBPTXIO)
tests_release_failing_application_LDFLAGS = $(WRAP_CALLS)

# Dumps, traces, fault reports, confinement, host calls and the tutorial.

UNIT_TESTS += tests/debug/confinement.test tests/debug/dumps.test \
	tests/debug/host-calls.test tests/debug/session.test \
	tests/debug/trace.test
tests_debug_confinement_test_SOURCES = tests/debug/confinement.c
tests_debug_confinement_test_LDADD = $(UNIT_LDADD)
tests_debug_dumps_test_SOURCES = tests/debug/dumps.c
tests_debug_dumps_test_LDADD = $(UNIT_LDADD)
tests_debug_host_calls_test_SOURCES = tests/debug/host-calls.c
tests_debug_host_calls_test_LDADD = $(UNIT_LDADD)
tests_debug_session_test_SOURCES = tests/debug/session.c
tests_debug_session_test_LDADD = lib/libptxio.so $(CMOCKA_LIBS)
tests_debug_session_test_LDFLAGS = $(FIND_LIBPTXIO)
tests_debug_trace_test_SOURCES = tests/debug/trace.c
tests_debug_trace_test_LDADD = $(UNIT_LDADD)

DEBUG_TESTS = tests/debug/faults.sh tests/debug/folders.sh \
	tests/debug/hosted.sh tests/debug/numpy.sh tests/debug/traced.sh \
	tests/debug/tutorial.sh
TESTS += $(DEBUG_TESTS)

TEST_PTX += examples/heat/heat.ptx \
	tests/debug/arrays.ptx tests/debug/faults.ptx \
	tests/debug/hosted.ptx tests/debug/traced.ptx tests/debug/walk.ptx
tests/debug/faults.ptx: TEST_PTX_FLAGS = -g

EXTRA_DIST += $(DEBUG_TESTS) tests/debug/lib.sh tests/debug/hosted.cu \
	tests/debug/hosted-library.c

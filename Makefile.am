# The build tree mirrors an installed one (bin/, lib/, include/, share/), so
# that every tool finds its parts in the same way in both.

AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-I$(srcdir) -I$(srcdir)/include
AM_CFLAGS = -std=gnu11 -fPIC -pthread $(WARNING_CFLAGS) $(SANITIZER_CFLAGS)
ARFLAGS = cr

bin_PROGRAMS =
bin_SCRIPTS =
check_PROGRAMS =
check_DATA =
lib_LIBRARIES =
noinst_LIBRARIES =
noinst_DATA =
CLEANFILES =
MAINTAINERCLEANFILES =
EXTRA_DIST = COPYING
TESTS =

# cmocka programs, and the NAME.ptx that ptxio-cc makes from NAME.c for tests.
UNIT_TESTS =
TEST_PTX =

include src/local.mk
include device/local.mk
include host/local.mk
include nvptx-run/local.mk
include examples/local.mk
include tests/local.mk
include tests/sim/local.mk
include tests/gcc/local.mk

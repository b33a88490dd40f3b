# Unit tests of the device library, compiled for the CPU, and of libptxio.

UNIT_LDADD = $(LINK_LIBPTXIO) $(CMOCKA_LIBS)
UNIT_TESTS += tests/unit/calls.test tests/unit/format.test \
	tests/unit/loader.test tests/unit/transfer.test tests/unit/wire.test

tests_unit_calls_test_SOURCES = tests/unit/calls.c
tests_unit_calls_test_LDADD = $(UNIT_LDADD)
tests_unit_format_test_SOURCES = tests/unit/format.c
tests_unit_format_test_LDADD = $(UNIT_LDADD)
tests_unit_loader_test_SOURCES = tests/unit/loader.c
tests_unit_loader_test_LDADD = $(UNIT_LDADD)
tests_unit_transfer_test_SOURCES = tests/unit/transfer.c
tests_unit_transfer_test_LDADD = $(UNIT_LDADD)
tests_unit_transfer_test_LDFLAGS = -Wl,--wrap=read,--wrap=write
tests_unit_wire_test_SOURCES = tests/unit/wire.c
tests_unit_wire_test_LDADD = $(UNIT_LDADD)

EXTRA_DIST += tests/unit/fixture.h tests/unit/native.h

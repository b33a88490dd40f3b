# The PTX reader.

UNIT_TESTS += tests/ptx/reader.test
tests_ptx_reader_test_SOURCES = tests/ptx/reader.c
tests_ptx_reader_test_LDADD = src/libptx.a $(CMOCKA_LIBS)

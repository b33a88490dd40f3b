# Reading and rewriting PTX.

UNIT_TESTS += tests/ptx/reader.test
tests_ptx_reader_test_SOURCES = tests/ptx/reader.c
tests_ptx_reader_test_LDADD = src/libptx.a $(CMOCKA_LIBS)

UNIT_TESTS += tests/ptx/rewriting.test
tests_ptx_rewriting_test_SOURCES = tests/ptx/rewriting.c
tests_ptx_rewriting_test_LDADD = src/libptx.a $(CMOCKA_LIBS)

# libFuzzer targets. They need a tree configured with
#   CC=clang-19 --enable-sanitizers=address,undefined,fuzzer-no-link

FUZZERS = tests/fuzz/fatbin tests/fuzz/format tests/fuzz/jit \
	tests/fuzz/loader tests/fuzz/npy tests/fuzz/prototype tests/fuzz/wire
EXTRA_PROGRAMS += $(FUZZERS)
CLEANFILES += $(FUZZERS)
EXTRA_DIST += tests/fuzz/fuzz.h tests/fuzz/gcc.ptx tests/fuzz/jumps.ptx \
	tests/fuzz/kernel.ptx \
	tests/fuzz/object.ptx tests/fuzz/offload.ptx tests/fuzz/run tests/fuzz/seed.ptx

$(FUZZERS): AM_LDFLAGS += -fsanitize=fuzzer
tests_fuzz_fatbin_LDADD = src/libfatbin.a $(UNPACK_LIBS)
tests_fuzz_format_LDADD = $(LINK_LIBPTXIO)
tests_fuzz_jit_LDADD = $(lib_ptxio_libcuda_so_1_OBJECTS) $(SIM_LDADD)
tests_fuzz_loader_LDADD = $(LINK_LIBPTXIO)
tests_fuzz_loader_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=ptxio_function_named
tests_fuzz_npy_LDADD = $(LINK_LIBPTXIO)
tests_fuzz_prototype_LDADD = $(LINK_LIBPTXIO)
tests_fuzz_wire_LDADD = $(LINK_LIBPTXIO)

# A short, seeded pass; FUZZ_OPTIONS=-max_total_time=1800 makes a long one.
FUZZ_OPTIONS = -seed=1 -runs=5000
FUZZ_RUNS = $(FUZZERS:tests/fuzz/%=fuzz-%)
.PHONY: fuzz $(FUZZ_RUNS) clean-fuzz-results
fuzz: $(FUZZ_RUNS)
$(FUZZ_RUNS): fuzz-%: tests/fuzz/%
	$(AM_V_at)$(srcdir)/tests/fuzz/run $* $(FUZZ_OPTIONS)

CLEAN_HOOKS += clean-fuzz-results
clean-fuzz-results:
	rm -rf fuzz-results

# The bundle that takes the tests to a machine with a GPU.

TESTS += tests/bundle/packing.sh
check_PROGRAMS += tests/bundle/hold-device tests/bundle/registers \
	tests/bundle/watch
tests_bundle_hold_device_LDADD = $(LINK_LIBPTXIO)
tests_bundle_registers_LDADD = $(LINK_LIBPTXIO)
if HAVE_CMOCKA
check_PROGRAMS += tests/bundle/one-test.so
endif
tests_bundle_one_test_so_SOURCES = tests/bundle/one-test.c
# It is preloaded, and so comes before any sanitizer's library.
tests_bundle_one_test_so_CFLAGS = -std=gnu11 -fPIC $(WARNING_CFLAGS) \
	$(CMOCKA_CFLAGS)
tests_bundle_one_test_so_LDFLAGS = -shared
tests_bundle_one_test_so_LDADD = -ldl
EXTRA_DIST += tests/bundle/bare-root tests/bundle/evidence.sh \
	tests/bundle/list-steps tests/bundle/pack tests/bundle/packing.sh \
	tests/bundle/plan tests/bundle/run tests/bundle/run-steps \
	tests/bundle/run-test tests/bundle/smoke.sh

BUNDLE = ptxio-gpu-bundle
BUNDLED_TESTS = $(END_TO_END_TESTS) $(GPU_TESTS)
# Each of these programs holds the library, and no step runs them.
NOT_BUNDLED = $(filter-out $(BUNDLED_TESTS),$(UNIT_TESTS)) \
	tests/linker/link-image tests/release/%
BUNDLED = $(bin_PROGRAMS) lib/libptxio.so.0 \
	$(filter-out $(NOT_BUNDLED),$(check_PROGRAMS)) $(check_DATA) $(GPU_FILES)
# No step reads those that are left out.
BUNDLED_TEXTS = $(filter-out $(addprefix tests/,check/% release/% \
	runtime/% sim/% suites/failures),$(filter tests/% examples/%,$(EXTRA_DIST)))

.PHONY: check-bundle check-gpu gpu-bundle clean-bundle
gpu-bundle: all $(BUNDLED)
	$(AM_V_GEN)$(AM_TESTS_ENVIRONMENT) TESTS='$(BUNDLED_TESTS)' \
		BENCHMARKS='$(GPU_BENCHMARKS)' bash $(srcdir)/tests/bundle/pack \
		$(srcdir) $(BUNDLE) $(srcdir)/tests/bundle/plan COPYING include \
		$(sort $(BUNDLED) $(BUNDLED_TEXTS))

# STEPS holds arguments for the bundle's `run`.
check-gpu: gpu-bundle
	$(BUNDLE)/run $(STEPS)

check-bundle: gpu-bundle
	bash $(srcdir)/tests/bundle/bare-root $(BUNDLE) --rehearse $(STEPS) || \
		{ test $$? -eq 77 && test -z "$$PTXIO_NO_SKIP"; }

CLEAN_HOOKS += clean-bundle
clean-bundle:
	rm -rf $(BUNDLE)

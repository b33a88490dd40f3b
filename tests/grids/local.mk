# Whole grids, applications, the protocol's checks, and the hardware targets.

END_TO_END_TESTS = $(filter tests/e2e/%,$(TESTS)) $(DEVICE_TESTS)

# Hardware

check_PROGRAMS += tests/grids/bundle/device-name
tests_grids_bundle_device_name_LDADD = $(LINK_LIBPTXIO)
EXTRA_DIST += tests/grids/bundle/pack tests/grids/bundle/run

BUNDLE = ptxio-gpu-bundle
BUNDLED = $(bin_PROGRAMS) $(bin_SCRIPTS) $(check_PROGRAMS) $(check_DATA) \
	$(filter tests/% examples/%,$(EXTRA_DIST)) $(GPU_FILES) \
	$(GPU_BENCHMARKS) COPYING

.PHONY: check-gpu gpu-bundle clean-bundle
gpu-bundle: all $(BUNDLED)
	$(AM_V_GEN)TESTS='$(END_TO_END_TESTS) $(GPU_TESTS)' \
		BENCHMARKS='$(GPU_BENCHMARKS)' bash $(srcdir)/tests/grids/bundle/pack \
		$(srcdir) $(BUNDLE) $(sort $(BUNDLED)) include share lib

check-gpu: gpu-bundle
	CC='$(CC)' CLANG='$(CLANG)' CUDA_HOME='$(CUDA_HOME)' $(BUNDLE)/run

CLEAN_HOOKS += clean-bundle
clean-bundle:
	rm -rf $(BUNDLE)

# The bundle that takes the tests to a machine with a GPU.

TESTS += tests/bundle/packing.sh
check_PROGRAMS += tests/bundle/device-name
tests_bundle_device_name_LDADD = $(LINK_LIBPTXIO)
EXTRA_DIST += tests/bundle/pack tests/bundle/packing.sh tests/bundle/run

BUNDLE = ptxio-gpu-bundle
BUNDLED = $(bin_PROGRAMS) $(bin_SCRIPTS) $(check_PROGRAMS) $(check_DATA) \
	$(GPU_FILES) $(GPU_BENCHMARKS)

.PHONY: check-gpu gpu-bundle clean-bundle
gpu-bundle: all $(BUNDLED)
	$(AM_V_GEN)TESTS='$(END_TO_END_TESTS) $(GPU_TESTS)' \
		BENCHMARKS='$(GPU_BENCHMARKS)' bash $(srcdir)/tests/bundle/pack \
		$(srcdir) $(BUNDLE) COPYING include share lib \
		$(sort $(BUNDLED) $(filter tests/% examples/%,$(EXTRA_DIST)))

check-gpu: gpu-bundle
	CC='$(CC)' CLANG='$(CLANG)' CUDA_HOME='$(CUDA_HOME)' $(BUNDLE)/run

CLEAN_HOOKS += clean-bundle
clean-bundle:
	rm -rf $(BUNDLE)

# Whole grids, applications, the protocol's checks, and the hardware targets.

TEST_PTX += tests/grids/threads.ptx tests/grids/threads-sm70.ptx
tests/grids/threads-sm70.ptx: TEST_PTX_FLAGS = -march=sm_70 --cuda-feature=+ptx63
tests/grids/threads-sm70.ptx: tests/grids/threads.c

# The shared library finds the simulator beside itself, installed or not.
FIND_LIBPTXIO = -Wl,-rpath,'$$ORIGIN/../../lib'

TEST_PTX += tests/grids/kernels.ptx
GRIDS_APPLICATIONS = tests/grids/application.test tests/grids/session.test
UNIT_TESTS += $(GRIDS_APPLICATIONS) tests/grids/races.test
tests_grids_application_test_SOURCES = tests/grids/application.c \
	tests/grids/capture.h
tests_grids_application_test_LDADD = $(LINK_LIBPTXIO) $(CMOCKA_LIBS)
tests_grids_races_test_SOURCES = tests/grids/races.c
tests_grids_races_test_LDADD = $(LINK_LIBPTXIO) $(CMOCKA_LIBS)
tests_grids_session_test_SOURCES = tests/grids/session.c tests/grids/capture.h
tests_grids_session_test_LDADD = lib/libptxio.so $(CMOCKA_LIBS)
tests_grids_session_test_LDFLAGS = $(FIND_LIBPTXIO)

check_PROGRAMS += tests/grids/between tests/grids/between-static
tests_grids_between_LDADD = lib/libptxio.so
tests_grids_between_LDFLAGS = $(FIND_LIBPTXIO)
tests_grids_between_static_SOURCES = tests/grids/between.c
tests_grids_between_static_LDADD = $(LINK_LIBPTXIO)

TWO_FILES = tests/grids/two-files.cu tests/grids/two-files-other.cu
RUNTIME_CLIENTS = tests/grids/two-files tests/grids/two-files-rdc
CLEANFILES += $(RUNTIME_CLIENTS)
if HAVE_NVCC
check_DATA += $(RUNTIME_CLIENTS)
$(RUNTIME_CLIENTS): $(TWO_FILES) $(DEVICE_DEPENDS) lib/libptxio.a
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(NVCC_COMMAND) -std=c++11 $(if $(filter %-rdc,$@),-rdc=true) \
		$(filter %.cu,$^) $(NVCC_LIBS) -o $@
endif

GRIDS_ON_DEVICE = tests/grids/cuda.sh tests/grids/library.sh \
	tests/grids/newlib.sh tests/grids/threads.sh
GRIDS_TESTS = $(GRIDS_ON_DEVICE) tests/grids/packing.sh \
	tests/grids/compilers.sh tests/grids/idle.sh tests/grids/model.sh \
	tests/grids/mutants.sh tests/grids/soak.sh
TESTS += $(GRIDS_TESTS)
DEVICE_TESTS += $(GRIDS_ON_DEVICE) $(filter $(GRIDS_APPLICATIONS),$(TESTS))
GPU_TESTS += tests/grids/idle.sh tests/grids/soak.sh
EXTRA_DIST += $(GRIDS_TESTS) $(TWO_FILES) tests/grids/calls.cu \
	tests/grids/lib.sh tests/grids/newlib.c tests/grids/nvrtc.c \
	tests/grids/slots.pml tests/grids/spy.c tests/grids/tsan.sh

END_TO_END_TESTS = $(E2E_TESTS) $(DEVICE_TESTS)

# Longer checks

.PHONY: check-strict check-tsan soak

# Each is MEMORY_MODEL:SCHEDULE. Every run gets the next seed.
STRICT_MODES = weak:lockstep weak:independent weak:adversarial
STRICT_ROUNDS = 2
STRICT_SEED = 1
check-strict: all $(check_PROGRAMS) $(check_DATA)
	@export PTXIO_DEVICE=sim; seed=$(STRICT_SEED); \
	for round in $$(seq $(STRICT_ROUNDS)); do for mode in $(STRICT_MODES); do \
		settings="PTXIO_SIM_MEMORY_MODEL=$${mode%:*}"; \
		settings="$$settings PTXIO_SIM_SCHEDULE=$${mode#*:}"; \
		settings="$$settings PTXIO_SIM_SEED=$$seed"; \
		echo "$$settings"; \
		env $$settings $(MAKE) $(AM_MAKEFLAGS) -s check-TESTS \
			TESTS='$(END_TO_END_TESTS)' || exit; \
		seed=$$((seed + 1)); \
	done; done

soak: all $(check_DATA)
	SOAK_CALLS=10000000 $(MAKE) $(AM_MAKEFLAGS) check-TESTS \
		TESTS=tests/grids/soak.sh

TSAN_FLAGS = $(AM_CPPFLAGS) -I$(abs_srcdir) -I$(abs_srcdir)/include \
	$(FFI_CFLAGS) -std=gnu11 -pthread -g -O1 -fsanitize=thread
TSAN_LIBRARY = tests/grids/libptxio-tsan.o
CLEANFILES += $(TSAN_LIBRARY)
$(TSAN_LIBRARY): $(lib_libptxio_a_SOURCES) device/units.c $(DEVICE_DEPENDS)
	$(AM_V_CC)$(CC) $(DEFS) $(TSAN_FLAGS) \
		-DPTXIO_SIMULATOR_DIR='"$(pkglibdir)"' \
		-r -nostdlib $(filter %.c,$^) -o $@

check-tsan: $(TSAN_LIBRARY)
	TSAN_FLAGS='$(TSAN_FLAGS) $(CMOCKA_CFLAGS)' \
	TSAN_LIBS='$(abs_builddir)/$< $(HOST_LIBS) $(CMOCKA_LIBS)' \
		$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS=tests/grids/tsan.sh

# Hardware

check_PROGRAMS += tests/grids/bundle/device-name
tests_grids_bundle_device_name_LDADD = $(LINK_LIBPTXIO)
EXTRA_DIST += tests/grids/bundle/pack tests/grids/bundle/run

BUNDLE = ptxio-gpu-bundle
BUNDLED = $(bin_PROGRAMS) $(bin_SCRIPTS) $(check_PROGRAMS) $(check_DATA) \
	$(GPU_FILES) $(GPU_BENCHMARKS)

.PHONY: check-gpu gpu-bundle clean-bundle
gpu-bundle: all $(BUNDLED)
	$(AM_V_GEN)TESTS='$(END_TO_END_TESTS) $(GPU_TESTS)' \
		BENCHMARKS='$(GPU_BENCHMARKS)' bash $(srcdir)/tests/grids/bundle/pack \
		$(srcdir) $(BUNDLE) COPYING include share lib \
		$(sort $(BUNDLED) $(filter tests/% examples/%,$(EXTRA_DIST)))

check-gpu: gpu-bundle
	CC='$(CC)' CLANG='$(CLANG)' CUDA_HOME='$(CUDA_HOME)' $(BUNDLE)/run

CLEAN_HOOKS += clean-bundle
clean-bundle:
	rm -rf $(BUNDLE)

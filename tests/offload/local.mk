# OpenMP and OpenACC programs, and -mgomp.

OFFLOAD_TESTS_SH = tests/offload/examples.sh tests/offload/fortran.sh \
	tests/offload/lanes.sh tests/offload/output.sh tests/offload/regions.sh
TESTS += $(OFFLOAD_TESTS_SH)
DEVICE_TESTS += $(OFFLOAD_TESTS_SH)
EXTRA_DIST += $(OFFLOAD_TESTS_SH) \
	examples/offload/heat.f90 \
	examples/offload/primes.c \
	examples/offload/rings.c \
	tests/offload/device.sh \
	tests/offload/lib.sh \
	tests/offload/programs

OFFLOAD_EXAMPLES = examples/offload/primes examples/offload/rings
if HAVE_GFORTRAN
OFFLOAD_EXAMPLES += examples/offload/heat
endif
CLEANFILES += $(OFFLOAD_EXAMPLES) lib/libgomp-plugin-nvptx.so.1
if HAVE_OFFLOAD
check_DATA += $(OFFLOAD_EXAMPLES)
GPU_FILES += lib/libgomp-plugin-nvptx.so.1
endif

examples/offload/heat: examples/offload/heat.f90
examples/offload/primes: examples/offload/primes.c
examples/offload/rings: examples/offload/rings.c
examples/offload/heat: OFFLOAD_WITH = gfortran -fopenmp
examples/offload/primes: OFFLOAD_WITH = gcc -fopenmp
examples/offload/rings: OFFLOAD_WITH = gcc -fopenacc
$(OFFLOAD_EXAMPLES): $(PTXIO_CC_DEPENDS) $(LINK_TOOL) \
		$(offloadexec_DATA) $(offload_DATA) \
		$(nobase_dist_offload_DATA)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)bin/ptxio-cc $(OFFLOAD_WITH) -O2 -Wall \
		$(wildcard $(srcdir)/$@.c $(srcdir)/$@.f90) -o $@

# libgomp opens it by name, so the bundle would not know to bring it along.
lib/libgomp-plugin-nvptx.so.1:
	$(AM_V_GEN)cp "$$(gcc -print-file-name=$(@F))" $@

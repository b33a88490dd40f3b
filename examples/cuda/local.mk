# The CUDA examples are built and run by the tests, where there is an nvcc.

EXTRA_DIST += examples/cuda/check.h examples/cuda/dump-driver.c \
	examples/cuda/dump-kernel.cu examples/cuda/dump-runtime.cu \
	examples/cuda/records-kernel.cu examples/cuda/records.c

NVCC_COMMAND = $(NVCC) -forward-unknown-to-host-compiler -Werror all-warnings \
	-I$(srcdir)/include -Wall -Wextra
NVCC_LIBS = $(SANITIZER_CFLAGS) lib/libptxio.a $(HOST_LIBS)

CUDA_KERNELS = examples/cuda/dump-kernel.ptx examples/cuda/records-kernel.ptx
DRIVER_EXAMPLES = examples/cuda/dump-driver examples/cuda/records
CUDA_EXAMPLES = $(CUDA_KERNELS) $(DRIVER_EXAMPLES) examples/cuda/dump-runtime
CLEANFILES += $(CUDA_EXAMPLES)

if HAVE_NVCC
check_DATA += $(CUDA_EXAMPLES)

$(CUDA_KERNELS): %.ptx: %.cu $(DEVICE_DEPENDS)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(NVCC_COMMAND) -ptx $< -o $@

$(DRIVER_EXAMPLES): %: %.c examples/cuda/check.h lib/libptxio.a
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(NVCC_COMMAND) -cudart none $< $(NVCC_LIBS) -lcuda -o $@

examples/cuda/dump-runtime: %: %.cu $(DEVICE_DEPENDS) lib/libptxio.a
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(NVCC_COMMAND) $< $(NVCC_LIBS) -o $@
endif

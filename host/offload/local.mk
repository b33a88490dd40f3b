# What ptxio-cc adds to a program that offloads with OpenMP or OpenACC.

offloadexecdir = $(pkglibdir)
offloadexec_LIBRARIES = lib/ptxio/libptxio-offload.a
lib_ptxio_libptxio_offload_a_SOURCES = \
	device/offload/fortran.c \
	host/offload/fallback.c \
	host/offload/fortran-units.c \
	host/offload/fortran-units.h \
	host/offload/runtime.c

# Given -fsanitize, GCC would put checks into the regions, where they cannot link.
OFFLOAD_LIBS = $(if $(findstring address,$(SANITIZERS)),-lasan) \
	$(if $(findstring thread,$(SANITIZERS)),-ltsan) \
	$(if $(findstring undefined,$(SANITIZERS)),-lubsan) $(HOST_LIBS)

# ptxio-cc compiles these with the user's GCC.
offloaddir = $(pkgdatadir)/offload
nobase_dist_offload_DATA = \
	host/offload/hooks.c \
	host/offload/include/assert.h \
	host/offload/include/stdio.h \
	host/offload/ptxio.f90 \
	host/offload/runtime.h
MIRRORED += share/ptxio/offload/host/offload:host/offload

offload_DATA = share/ptxio/offload/ptxio-constants.inc
CLEANFILES += $(offload_DATA)
$(offload_DATA): include/ptxio/wire/errors.h include/ptxio/wire/flags.h
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(SED) -n 's/^[[:space:]]*X(\([A-Z_0-9]*\), \([-0-9]*\).*/\1 \2/p' $^ | \
	while read -r name value; do \
		echo "integer(c_int), parameter :: PTXIO_$$name = $$(($$value))"; \
	done >$@

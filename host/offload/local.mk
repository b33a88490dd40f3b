# What ptxio-cc adds to a program that offloads with OpenMP or OpenACC.

offloadexecdir = $(pkglibdir)
noinst_LIBRARIES += host/offload/libruntime.a
host_offload_libruntime_a_SOURCES = \
	device/offload/fortran.c \
	host/offload/backlog.c \
	host/offload/backlog.h \
	host/offload/fallback.c \
	host/offload/fortran-units.c \
	host/offload/fortran-units.h \
	host/offload/libc.c \
	host/offload/libc.h \
	host/offload/runtime.c

# It has all of libptxio too. GCC offloads from other hosts, but ptxio does not.
if X86_64
offloadexec_DATA = lib/ptxio/libptxio-offload.a
endif
CLEANFILES += lib/ptxio/libptxio-offload.a
EXTRA_DIST += host/offload/bind-libc
lib/ptxio/libptxio-offload.a: host/offload/bind-libc host/offload/libruntime.a \
		lib/libptxio.a
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)CC='$(CC)' AR='$(AR)' NM='$(NM)' OBJCOPY='$(OBJCOPY)' $< $@ \
		$(host_offload_libruntime_a_OBJECTS) $(lib_libptxio_a_OBJECTS)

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

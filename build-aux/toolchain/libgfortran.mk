# Read after libgfortran's own Makefile. It builds the static libraries without
# libtool, which would double the time, and without libbacktrace.

# configure probes none of these under --with-newlib. ptxio-cc links them.
provided = ACCESS CLOCK_GETTIME DUP FCNTL FSTAT FTRUNCATE GETCWD GETEGID \
	GETEUID GETGID GETPID GETTIMEOFDAY GETUID KILL LINK LSTAT SLEEP STAT \
	SYMLINK TIMES
AM_CPPFLAGS += $(provided:%=-DHAVE_%=1)
AM_FCFLAGS += -fallow-leading-underscore -fbuilding-libgfortran \
	-Wno-missing-include-dirs

objects = $(libgfortran_la_OBJECTS:.lo=.o)
generated = config.h kinds.h kinds.inc c99_protos.inc fpu-target.h \
	fpu-target.inc selected_int_kind.inc selected_real_kind.inc
VPATH = $(srcdir) $(addprefix $(srcdir)/,caf generated intrinsics io runtime)

$(objects) single.o: $(generated)

libgfortran.a: $(objects)
	@$(AR) rc $@ $^

libcaf_single.a: single.o
	$(AR) rc $@ $^

install-static: libgfortran.a libcaf_single.a libgfortran.spec
	cp $^ $(TARGET_DIR)/lib
	cp $(srcdir)/ISO_Fortran_binding.h $(TARGET_DIR)/include

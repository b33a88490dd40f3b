# libptxio, static and shared, from one set of objects.

lib_LIBRARIES += lib/libptxio.a
lib_libptxio_a_SOURCES = \
	host/calls/descriptor.c \
	host/calls/directory.c \
	host/calls/host_call.c \
	host/calls/number.c \
	host/calls/path.c \
	host/calls/process.c \
	host/calls/transfer.c \
	host/clock.h \
	host/driver.c \
	host/driver.h \
	host/dump/dump.c \
	host/dump/encode.c \
	host/dump/encode.h \
	host/error.c \
	host/error.h \
	host/ffi/functions.c \
	host/ffi/functions.h \
	host/ffi/prototype.c \
	host/ffi/prototype.h \
	host/paths/folders.c \
	host/paths/folders.h \
	host/paths/place.c \
	host/paths/place.h \
	host/server/attach.c \
	host/server/attach.h \
	host/server/call.c \
	host/server/call.h \
	host/server/descriptors.c \
	host/server/descriptors.h \
	host/server/dma.c \
	host/server/dma.h \
	host/server/ending.c \
	host/server/file.c \
	host/server/file.h \
	host/server/output.c \
	host/server/output.h \
	host/server/parcels.c \
	host/server/parcels.h \
	host/server/regions.c \
	host/server/regions.h \
	host/server/render.c \
	host/server/render.h \
	host/server/serve.c \
	host/server/server.c \
	host/server/server.h \
	host/server/translate.c \
	host/server/translate.h \
	host/session/buffer.c \
	host/session/compile.c \
	host/session/device.c \
	host/session/launch.c \
	host/session/limits.c \
	host/session/module.c \
	host/session/module.h \
	host/session/session.c \
	host/session/session.h \
	host/trace/describe.c \
	host/trace/describe.h \
	host/trace/log.c \
	host/trace/log.h \
	host/trace/quote.c \
	host/trace/quote.h \
	host/trace/trace.c \
	host/trace/trace.h \
	host/version.c \
	$(PTX_FILES)
nodist_lib_libptxio_a_SOURCES = device/units.c

AM_CFLAGS += -fvisibility=hidden
host/calls/host_call.$(OBJEXT): AM_CPPFLAGS += $(FFI_CFLAGS)
host/driver.$(OBJEXT): AM_CPPFLAGS += -DPTXIO_SIMULATOR_DIR='"$(pkglibdir)"'

HOST_LIBS = -pthread $(FFI_LIBS) $(LIBS)
LINK_LIBPTXIO = lib/libptxio.a $(FFI_LIBS)

sharedlibdir = $(libdir)
sharedlib_PROGRAMS = lib/libptxio.so.0
lib_libptxio_so_0_SOURCES =
lib_libptxio_so_0_DEPENDENCIES = lib/libptxio.a host/libptxio.sym
lib_libptxio_so_0_LDFLAGS = -shared -Wl,-soname,libptxio.so.0 \
	-Wl,--version-script=$(srcdir)/host/libptxio.sym \
	-Wl,--whole-archive,lib/libptxio.a,--no-whole-archive
lib_libptxio_so_0_LDADD = $(FFI_LIBS)

noinst_DATA += lib/libptxio.so
lib/libptxio.so: lib/libptxio.so.0
	$(AM_V_GEN)rm -f $@ && $(LN_S) libptxio.so.0 $@

INSTALL_HOOKS += install-libptxio-link
UNINSTALL_HOOKS += uninstall-libptxio-link
install-libptxio-link: uninstall-libptxio-link
	$(MKDIR_P) "$(DESTDIR)$(libdir)"
	$(LN_S) libptxio.so.0 "$(DESTDIR)$(libdir)/libptxio.so"
uninstall-libptxio-link:
	rm -f "$(DESTDIR)$(libdir)/libptxio.so"

pkgconfig_DATA = host/ptxio.pc
host/ptxio.pc: host/ptxio.pc.in Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(SUBSTITUTE) $< >$@

EXTRA_DIST += host/libptxio.sym host/ptxio.pc.in
CLEANFILES += host/ptxio.pc lib/libptxio.so

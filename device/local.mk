# The device library: headers, and the PTX units that libptxio carries.

# What the table of calls becomes. These go beside the sources, so that one -I
# finds every header, and a tarball carries them.
CALL_FILES = \
	$(srcdir)/device/bare/calls.h \
	$(srcdir)/device/musl/calls.h \
	$(srcdir)/device/newlib/calls.h \
	$(srcdir)/docs/call-table.md \
	$(srcdir)/host/core/calls/list.h \
	$(srcdir)/include/ptxio/bare/calls.h \
	$(srcdir)/include/ptxio/calls.h \
	$(srcdir)/include/ptxio/detail/wrappers.h \
	$(srcdir)/include/ptxio/wire/calls.h
$(srcdir)/device/bare/calls.h: PART = bare-glue
$(srcdir)/device/musl/calls.h: PART = linux-cases
$(srcdir)/device/newlib/calls.h: PART = newlib-glue
$(srcdir)/docs/call-table.md: PART = manual
$(srcdir)/host/core/calls/list.h: PART = handlers
$(srcdir)/include/ptxio/bare/calls.h: PART = posix-declarations
$(srcdir)/include/ptxio/calls.h: PART = declarations
$(srcdir)/include/ptxio/detail/wrappers.h: PART = wrappers
$(srcdir)/include/ptxio/wire/calls.h: PART = wire
$(CALL_FILES): build-aux/generate-calls.awk include/ptxio/calls.def
	$(AM_V_GEN)$(AWK) -v part=$(PART) -f $^ >$@.tmp && mv $@.tmp $@

# make updates what it includes before any target; BUILT_SOURCES serves only some.
-include device/calls.stamp
device/calls.stamp: $(CALL_FILES)
	@$(MKDIR_P) $(@D) && touch $@

EXTRA_DIST += $(CALL_FILES) build-aux/generate-calls.awk include/ptxio/calls.def
DISTCLEANFILES = device/calls.stamp
MAINTAINERCLEANFILES += $(CALL_FILES)

ptxioincludedir = $(includedir)/ptxio
ptxioinclude_HEADERS = \
	$(srcdir)/include/ptxio/calls.h \
	include/ptxio/core.h \
	include/ptxio/device.h \
	include/ptxio/host.h \
	include/ptxio/posix.h \
	include/ptxio/wire.h

wireincludedir = $(ptxioincludedir)/wire
wireinclude_HEADERS = \
	$(srcdir)/include/ptxio/wire/calls.h \
	include/ptxio/wire/dump.h \
	include/ptxio/wire/errors.h \
	include/ptxio/wire/flags.h \
	include/ptxio/wire/format.h \
	include/ptxio/wire/host_call.h \
	include/ptxio/wire/log.h \
	include/ptxio/wire/message.h \
	include/ptxio/wire/records.h \
	include/ptxio/wire/slot.h \
	include/ptxio/wire/stream.h \
	include/ptxio/wire/types.h

detailincludedir = $(ptxioincludedir)/detail
detailinclude_HEADERS = \
	$(srcdir)/include/ptxio/detail/wrappers.h \
	include/ptxio/detail/api.h \
	include/ptxio/detail/bulk.h \
	include/ptxio/detail/calls.h \
	include/ptxio/detail/client.h \
	include/ptxio/detail/cooperative.h \
	include/ptxio/detail/copy.h \
	include/ptxio/detail/cuda.h \
	include/ptxio/detail/cuda_printf.h \
	include/ptxio/detail/dump.h \
	include/ptxio/detail/format.h \
	include/ptxio/detail/group.h \
	include/ptxio/detail/host_call.h \
	include/ptxio/detail/log.h \
	include/ptxio/detail/machine.h \
	include/ptxio/detail/native.h \
	include/ptxio/detail/mark.h \
	include/ptxio/detail/pack.h \
	include/ptxio/detail/plain_format.h \
	include/ptxio/detail/print.h \
	include/ptxio/detail/ptx.h \
	include/ptxio/detail/regions.h \
	include/ptxio/detail/segments.h \
	include/ptxio/detail/slot.h \
	include/ptxio/detail/staging.h \
	include/ptxio/detail/thread.h \
	include/ptxio/detail/typed.h \
	include/ptxio/detail/view.h \
	include/ptxio/detail/transfer.h

# Release 0.1.0's paths to those.
deviceincludedir = $(ptxioincludedir)/device
deviceinclude_HEADERS = \
	include/ptxio/device/calls.h \
	include/ptxio/device/client.h \
	include/ptxio/device/copy.h \
	include/ptxio/device/cuda.h \
	include/ptxio/device/dump.h \
	include/ptxio/device/format.h \
	include/ptxio/device/group.h \
	include/ptxio/device/host_call.h \
	include/ptxio/device/native.h \
	include/ptxio/device/parcel.h \
	include/ptxio/device/print.h \
	include/ptxio/device/ptx.h \
	include/ptxio/device/team.h \
	include/ptxio/device/transfer.h

bareincludedir = $(ptxioincludedir)/bare
bareinclude_HEADERS = \
	$(srcdir)/include/ptxio/bare/calls.h \
	include/ptxio/bare/base.h \
	include/ptxio/bare/dirent.h \
	include/ptxio/bare/errno.h \
	include/ptxio/bare/file.h \
	include/ptxio/bare/io.h \
	include/ptxio/bare/poll.h \
	include/ptxio/bare/random.h \
	include/ptxio/bare/statvfs.h \
	include/ptxio/bare/stdio.h \
	include/ptxio/bare/stdlib.h \
	include/ptxio/bare/string.h \
	include/ptxio/bare/uio.h \
	include/ptxio/bare/unistd.h \
	include/ptxio/bare/utsname.h

NEWLIB_PUBLIC_UNITS = \
	device/newlib/dirent.ptx \
	device/newlib/exit.ptx \
	device/newlib/files.ptx \
	device/newlib/locale.ptx \
	device/newlib/mkstemp.ptx \
	device/newlib/process.ptx \
	device/newlib/remove.ptx \
	device/newlib/streams.ptx \
	device/newlib/stat.ptx \
	device/newlib/time.ptx \
	device/newlib/transfer-int.ptx
NEWLIB_UNITS = $(NEWLIB_PUBLIC_UNITS) \
	device/newlib/absent.ptx \
	device/newlib/errno.ptx \
	device/newlib/start.ptx \
	device/newlib/vprintf.ptx

OFFLOAD_UNITS = \
	device/offload/backlog.ptx \
	device/offload/buffers.ptx \
	device/offload/ctype.ptx \
	device/offload/dirent.ptx \
	device/offload/errors.ptx \
	device/offload/fortify.ptx \
	device/offload/fortran.ptx \
	device/offload/glibc.ptx \
	device/offload/statements.ptx \
	device/offload/stdio.ptx

# Where several units define a name, the loader takes the first that fits.
DEVICE_UNITS = \
	device/core-sm70.ptx \
	device/core.ptx \
	device/jumps.ptx \
	$(NEWLIB_UNITS) \
	$(OFFLOAD_UNITS) \
	device/bare/dirent.ptx \
	device/bare/errno.ptx \
	device/bare/io.ptx \
	device/bare/malloc.ptx \
	device/bare/mkstemp.ptx \
	device/bare/numbers.ptx \
	device/bare/process.ptx \
	device/bare/standard-streams.ptx \
	device/bare/start.ptx \
	device/bare/stdio.ptx \
	device/bare/streams/input.ptx \
	device/bare/streams/output.ptx \
	device/bare/streams/scan.ptx \
	device/bare/streams/stream.ptx \
	device/bare/string.ptx \
	device/vprintf.ptx

DEVICE_PRIVATE = \
	device/bare/characters.h \
	device/bare/result.h \
	device/bare/streams/stream.h \
	device/directory.h \
	device/getenv.h \
	device/grid.h \
	device/mkstemp.h \
	device/newlib/abi.h \
	device/newlib/glue.h \
	device/newlib/translate.h \
	device/offload/arguments.h \
	device/environ.h device/strtod.h
DEVICE_DEPENDS = $(ptxioinclude_HEADERS) $(wireinclude_HEADERS) \
	$(detailinclude_HEADERS) $(deviceinclude_HEADERS) $(bareinclude_HEADERS) \
	$(DEVICE_PRIVATE) $(CALL_FILES)

# A tarball carries the PTX, so that building from one needs no clang.
EXTRA_DIST += $(DEVICE_UNITS) $(DEVICE_UNITS:.ptx=.c) $(DEVICE_PRIVATE) \
	build-aux/embed-units.awk
MAINTAINERCLEANFILES += $(DEVICE_UNITS)

# The oldest PTX that will do, so that it links with any program.
DEVICE_TARGET = -march=sm_30 --cuda-feature=+ptx60
device/core-sm70.ptx: DEVICE_TARGET = -march=sm_70 --cuda-feature=+ptx63
DEVICE_CFLAGS = --target=nvptx64-nvidia-cuda $(DEVICE_TARGET) -std=gnu11 -O2 \
	-ffreestanding -nostdlibinc -fno-unroll-loops $(WARNING_CFLAGS) \
	-Wno-missing-prototypes -I$(srcdir)/include

if HAVE_CLANG
$(DEVICE_UNITS): %.ptx: %.c $(DEVICE_DEPENDS)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) $(DEVICE_CFLAGS) -S $< -o $@
endif

# The marks of host/linker/units.h, which says what they mean.
PUBLIC_UNITS = device/core.ptx device/jumps.ptx $(NEWLIB_PUBLIC_UNITS)
OWN_FILE_UNITS = $(filter device/bare/streams/%,$(DEVICE_UNITS))
SM70_UNITS = $(filter %-sm70.ptx,$(DEVICE_UNITS))
# The bare library's flags, errors and struct stat are those of x86-64 Linux.
# The newlib units add only calls in which newlib and glibc agree.
GLIBC_UNITS = $(OFFLOAD_UNITS) $(OWN_FILE_UNITS) \
	device/bare/dirent.ptx \
	device/bare/errno.ptx \
	device/bare/io.ptx \
	device/bare/malloc.ptx \
	device/bare/mkstemp.ptx \
	device/bare/numbers.ptx \
	device/bare/process.ptx \
	device/bare/stdio.ptx \
	device/newlib/files.ptx \
	device/newlib/time.ptx
UNIT_MARKS = $(PUBLIC_UNITS:=:PUBLIC) $(OWN_FILE_UNITS:=:OWN_FILE) \
	$(GLIBC_UNITS:=:FITS_GLIBC) $(SM70_UNITS:=:FROM_SM70) \
	$(SM70_UNITS:-sm70.ptx=.ptx:BELOW_SM70)

CLEANFILES += device/units.c
device/units.c: build-aux/embed-units.awk $(DEVICE_UNITS) device/local.mk
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(AWK) -v marks='$(UNIT_MARKS)' -f $(filter-out %.mk,$^) \
		>$@.tmp && mv $@.tmp $@

include device/musl/local.mk

# ptxio-cc compiles the first, and puts the headers before newlib's own.
nobase_dist_port_DATA += device/newlib/extras.c \
	device/newlib/include/machine/setjmp.h \
	device/newlib/include/stdio.h device/newlib/include/sys/ioctl.h \
	device/newlib/include/utime.h

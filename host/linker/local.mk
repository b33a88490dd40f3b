# The linker: a part of libptxio, and the tools that ptxio-cc runs.

lib_libptxio_a_SOURCES += \
	host/linker/archive.c \
	host/linker/archive.h \
	host/linker/behaviour.c \
	host/linker/behaviour.h \
	host/linker/bounds.c \
	host/linker/bounds.h \
	host/linker/constants.c \
	host/linker/constants.h \
	host/linker/crt0.c \
	host/linker/crt0.h \
	host/linker/debug_names.c \
	host/linker/debug_names.h \
	host/linker/float_bits.c \
	host/linker/float_bits.h \
	host/linker/gcc.c \
	host/linker/gcc.h \
	host/linker/graph.c \
	host/linker/graph.h \
	host/linker/host_calls.c \
	host/linker/host_calls.h \
	host/linker/identify.c \
	host/linker/identify.h \
	host/linker/image.c \
	host/linker/image.h \
	host/linker/jumps.c \
	host/linker/jumps.h \
	host/linker/lanes.c \
	host/linker/lanes.h \
	host/linker/library.c \
	host/linker/library.h \
	host/linker/marks.h \
	host/linker/offload/errors.c \
	host/linker/offload/errors.h \
	host/linker/offload/flow.c \
	host/linker/offload/flow.h \
	host/linker/offload/flushes.c \
	host/linker/offload/flushes.h \
	host/linker/offload/fortran_units.c \
	host/linker/offload/fortran_units.h \
	host/linker/offload/glibc.c \
	host/linker/offload/glibc.h \
	host/linker/offload/stack_note.c \
	host/linker/offload/stack_note.h \
	host/linker/offload/statements.c \
	host/linker/offload/statements.h \
	host/linker/offload/variable_order.c \
	host/linker/offload/variable_order.h \
	host/linker/output.c \
	host/linker/output.h \
	host/linker/placeholders.c \
	host/linker/placeholders.h \
	host/linker/program.c \
	host/linker/program.h \
	host/linker/registers.c \
	host/linker/registers.h \
	host/linker/stack.c \
	host/linker/stack.h \
	host/linker/start_up.c \
	host/linker/start_up.h \
	host/linker/stubs.c \
	host/linker/stubs.h \
	host/linker/subset.c \
	host/linker/subset.h \
	host/linker/units.h \
	host/linker/variables.c \
	host/linker/variables.h \
	host/linker/version.c \
	host/linker/version.h

LINK_TOOL = lib/ptxio/ptxio-link lib/ptxio/ptxio-ld lib/ptxio/ptxio-llvm
linktooldir = $(pkglibdir)
linktool_PROGRAMS = $(LINK_TOOL)
lib_ptxio_ptxio_link_SOURCES = host/linker/tool.c host/linker/save.c \
	host/linker/save.h
lib_ptxio_ptxio_link_LDADD = $(LINK_LIBPTXIO)

lib_ptxio_ptxio_ld_SOURCES = \
	host/linker/ld/inputs.c \
	host/linker/ld/libc.c \
	host/linker/ld/link.h \
	host/linker/ld/main.c \
	host/linker/ld/output.c \
	host/linker/ld/references.c \
	host/linker/ld/start.c \
	host/linker/ld/support.c \
	host/linker/ld/symbols.c \
	host/linker/save.c \
	host/linker/tool_memory.c
lib_ptxio_ptxio_ld_LDADD = $(LINK_LIBPTXIO)

lib_ptxio_ptxio_llvm_SOURCES = \
	host/linker/llvm/api.c \
	host/linker/llvm/api.h \
	host/linker/llvm/arguments.c \
	host/linker/llvm/atomics.c \
	host/linker/llvm/barriers.c \
	host/linker/llvm/branches.c \
	host/linker/llvm/calls.c \
	host/linker/llvm/frames.c \
	host/linker/llvm/ir.c \
	host/linker/llvm/ir.h \
	host/linker/llvm/libc.c \
	host/linker/llvm/main.c \
	host/linker/llvm/passes.h \
	host/linker/llvm/shifts.c \
	host/linker/llvm/symbols.c \
	host/linker/tool_memory.c \
	host/linker/tool_memory.h
lib_ptxio_ptxio_llvm_LDADD = $(LINK_LIBPTXIO)

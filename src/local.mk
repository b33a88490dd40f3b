# Automake warns about a *_SOURCES variable that belongs to no target.
PTX_FILES = \
	src/ptx/constant.c \
	src/ptx/declaration.c \
	src/ptx/lexer.c \
	src/ptx/module.c \
	src/ptx/parser.h \
	src/ptx/ptx.h \
	src/ptx/references.c \
	src/ptx/table.c \
	src/ptx/table.h

noinst_LIBRARIES += src/libptx.a
src_libptx_a_SOURCES = $(PTX_FILES)

EXTRA_DIST += src/cuda/api.h src/cuda/lists.h

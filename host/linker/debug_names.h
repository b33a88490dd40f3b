/*
 * Pass: mends clang's debug sections. To make main.count a valid name, clang
 * turns its dots into _$_ everywhere but there, and ptxas refuses the module.
 */
#ifndef PTXIO_LINKER_DEBUG_NAMES_H
#define PTXIO_LINKER_DEBUG_NAMES_H

#include "host/linker/program.h"

int ptxio_mend_debug_names(struct ptxio_program *program,
			   struct ptxio_error *error);

#endif

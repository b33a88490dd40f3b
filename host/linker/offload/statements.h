/* Pass: has the threads of an offload image take turns at Fortran I/O. */
#ifndef PTXIO_OFFLOAD_STATEMENTS_H
#define PTXIO_OFFLOAD_STATEMENTS_H

#include "host/linker/program.h"

int ptxio_lock_statements(struct ptxio_program *object,
			  struct ptxio_error *error);

#endif

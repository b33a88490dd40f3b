/*
 * Pass: has the libgfortran of an offload image buffer nothing. It has I/O from
 * GCC 15 on, and would flush its units in a destructor, when the server has
 * gone.
 */
#ifndef PTXIO_OFFLOAD_FORTRAN_UNITS_H
#define PTXIO_OFFLOAD_FORTRAN_UNITS_H

#include "host/linker/program.h"

/* If @object has Fortran I/O, gives it an environment that says so. */
int ptxio_unbuffer_fortran_units(struct ptxio_program *object,
				 struct ptxio_error *error);

#endif

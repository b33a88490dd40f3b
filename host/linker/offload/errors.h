/*
 * Pass: has libgfortran and libgomp report their errors through
 * device/offload/errors.c, as the program's own code does.
 */
#ifndef PTXIO_OFFLOAD_ERRORS_H
#define PTXIO_OFFLOAD_ERRORS_H

#include "host/linker/offload/glibc.h"

int ptxio_redirect_errors(struct ptxio_program *program,
			  const struct ptxio_glibc *glibc,
			  struct ptxio_error *error);

#endif

/* Pass: puts GCC's start-up code under that of the library. */
#ifndef PTXIO_LINKER_CRT0_H
#define PTXIO_LINKER_CRT0_H

#include "host/linker/program.h"

/* Makes crt0 a function for device/newlib/start.c to call, and be called by. */
int ptxio_demote_crt0(struct ptxio_program *program, struct ptxio_error *error);

#endif

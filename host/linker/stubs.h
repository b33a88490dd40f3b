/* Pass: makes room for the device library in a program that GCC linked. */
#ifndef PTXIO_LINKER_STUBS_H
#define PTXIO_LINKER_STUBS_H

#include "host/linker/program.h"

/*
 * Removes newlib's stubs and ptxio-cc's placeholders. Return: 0, -ENOMEM, or
 * -ENOEXEC for a module that may be either a stub or the program's own.
 */
int ptxio_remove_stubs(struct ptxio_program *program,
		       struct ptxio_error *error);

#endif

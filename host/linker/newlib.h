/* Programs that GCC compiled, and the stubs that its C library gave them. */
#ifndef PTXIO_LINKER_NEWLIB_H
#define PTXIO_LINKER_NEWLIB_H

#include "host/linker/program.h"

/* Whether @program has newlib's flags, error numbers and structures. */
bool ptxio_uses_newlib(const struct ptxio_program *program);

/*
 * Removes the stubs of newlib and of ptxio-cc, so that the device library takes
 * their place, and puts GCC's start-up code under that of the library.
 * Return: 0, -ENOEXEC or -ENOMEM.
 */
int ptxio_program_adapt_newlib(struct ptxio_program *program,
			       struct ptxio_error *error);

#endif

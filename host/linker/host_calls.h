/* Pass: lets a program call listed host functions by their ordinary names. */
#ifndef PTXIO_LINKER_HOST_CALLS_H
#define PTXIO_LINKER_HOST_CALLS_H

#include "host/linker/program.h"

/*
 * Adds a module that defines each listed function that @program only declares.
 * Return: 0, -ENOEXEC if a declaration disagrees with the list, or -ENOMEM.
 */
int ptxio_add_host_calls(struct ptxio_program *program,
			 struct ptxio_error *error);

#endif

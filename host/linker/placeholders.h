/*
 * nvptx-none-ld refuses a program that calls what no object defines. So
 * ptxio-cc links a placeholder for each function that will come from the device
 * library or from the host, and loading removes it again.
 */
#ifndef PTXIO_LINKER_PLACEHOLDERS_H
#define PTXIO_LINKER_PLACEHOLDERS_H

#include <stdio.h>

#include "host/linker/program.h"

/*
 * Writes an archive with a member for each public definition of the library
 * whose name is not in @defined. Return: 0 or -ENOMEM.
 */
int ptxio_write_placeholders(FILE *archive, const struct ptx_table *defined,
			     struct ptxio_error *error);

/* Writes an object that claims to define @names, up to a NULL. */
void ptxio_write_host_call_placeholders(FILE *object, char *const *names);

/* Sets the placeholders among the parts to unwanted. Return: 0 or -ENOMEM. */
int ptxio_mark_placeholders(struct ptxio_program *program,
			    struct ptxio_error *error);

#endif

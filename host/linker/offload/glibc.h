/*
 * Pass: gives an offload image two C libraries. The program's regions were
 * compiled against glibc's headers, and libgomp and libgfortran against
 * newlib's: each needs its own write(). The former's names get a prefix.
 *
 * A unit that takes over the core's ptxio_NAME reaches that as
 * ptxio_plain_NAME.
 */
#ifndef PTXIO_OFFLOAD_GLIBC_H
#define PTXIO_OFFLOAD_GLIBC_H

#include "host/linker/program.h"
#include "host/linker/units.h"

#define PTXIO_GLIBC_PREFIX "ptxio_glibc_"

/* The units that fit glibc's headers. */
struct ptxio_glibc {
	struct ptxio_program modules;
	struct ptxio_unit *units; /* up to a zeroed one */
	size_t unit_count;
};

/* Adds the prefix to whatever the assembler's @object uses of those units. */
int ptxio_rename_for_glibc(struct ptxio_program *object,
			   struct ptxio_error *error);

/*
 * Makes the units with the prefix, for a program's @more_units. @glibc needs
 * releasing even after a failure.
 */
int ptxio_glibc_make(struct ptxio_glibc *glibc, struct ptxio_error *error);
void ptxio_glibc_release(struct ptxio_glibc *glibc);

#endif

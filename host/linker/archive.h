/* Archives of PTX objects, as nvptx-none-ld reads them. */
#ifndef PTXIO_LINKER_ARCHIVE_H
#define PTXIO_LINKER_ARCHIVE_H

#include <stdio.h>

#include "src/ptx/table.h"

/*
 * Enters into @defined, which borrows from @bytes, each name that a member
 * defines for the linker. Damage ends the search: the linker will report it.
 * Return: 0 or -ENOMEM.
 */
int ptxio_archive_index(const char *bytes, size_t size,
			struct ptx_table *defined);

void ptxio_archive_begin(FILE *archive);
/* @name has at most 15 characters. */
void ptxio_archive_add(FILE *archive, const char *name, const char *text);

#endif

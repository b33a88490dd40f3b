/* Gives a module's functions and variables other names. */
#ifndef PTXIO_LINKER_RENAME_H
#define PTXIO_LINKER_RENAME_H

#include <stdio.h>

#include "src/ptx/ptx.h"

/* Writes the new name of @item and returns true, or returns false. */
typedef bool ptxio_renamer(FILE *stream, const struct ptx_item *item,
			   const void *data);

/* Copies the module's text. Only names change, so lines keep their numbers. */
void ptxio_write_renamed(FILE *stream, const struct ptx_module *module,
			 ptxio_renamer *rename, const void *data);

#endif

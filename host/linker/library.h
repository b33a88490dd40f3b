/* Pass: picks from the device library. */
#ifndef PTXIO_LINKER_LIBRARY_H
#define PTXIO_LINKER_LIBRARY_H

#include "host/linker/output.h"
#include "host/linker/program.h"

/* Adds the library's functions that @program reaches and does not define. */
int ptxio_add_library(struct ptxio_image *image,
		      const struct ptxio_program *program,
		      struct ptxio_error *error);

#endif

/* Pass: for programs compiled with -mgomp, whose 32 lanes act as one thread. */
#ifndef PTXIO_LINKER_LANES_H
#define PTXIO_LINKER_LANES_H

#include "host/linker/output.h"
#include "host/linker/program.h"

/*
 * Has one lane of each warp make the calls from @program to the library, which
 * is the modules of @image from @first on. Return: 0 or -ENOMEM.
 */
int ptxio_elect_lanes(struct ptxio_image *image, size_t first,
		      const struct ptxio_program *program,
		      struct ptxio_error *error);

#endif

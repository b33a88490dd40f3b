/* Programs compiled with -mgomp, whose 32 lanes act as one thread. */
#ifndef PTXIO_LINKER_LANES_H
#define PTXIO_LINKER_LANES_H

#include "host/linker/image.h"

/* Sets apart the library of code that was compiled against glibc's headers. */
#define PTXIO_GLIBC_PREFIX "ptxio_glibc_"

/* Ask before newlib's stubs are removed: they may be all that shows it. */
bool ptxio_program_is_uniform(const struct ptxio_program *program);

/*
 * Has one lane of each warp make the calls from @program to the library, which
 * is the modules of @image from @first on. Return: 0 or -ENOMEM.
 */
int ptxio_image_elect_lanes(struct ptxio_image *image, size_t first,
			    const struct ptxio_program *program,
			    struct ptxio_error *error);

#endif

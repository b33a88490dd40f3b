/* What the JIT gets: a program's modules, and what they need of the library. */
#ifndef PTXIO_LINKER_IMAGE_H
#define PTXIO_LINKER_IMAGE_H

#include <stdio.h>

#include "host/driver.h"
#include "host/linker/program.h"

struct ptxio_input_module {
	char *name; /* for the JIT's log */
	char *text; /* ASCII, with a NUL after @size bytes */
	size_t size;
};

struct ptxio_image {
	struct ptxio_input_module *modules;
	size_t count;
};

/*
 * Completes @program with start-up code and the device library. @image needs
 * releasing even after a failure. Return: 0, -ENOEXEC or -ENOMEM.
 */
int ptxio_image_build(struct ptxio_image *image, struct ptxio_program *program,
		      struct ptxio_error *error);
void ptxio_image_release(struct ptxio_image *image);

/* Adds a module, to be written to the stream returned. NULL without memory. */
__attribute__((format(printf, 2, 3))) FILE *
ptxio_image_open(struct ptxio_image *image, const char *name, ...);
/* Return: 0 or -ENOMEM. */
int ptxio_image_close(FILE *stream);

/* Adds the library's functions that @program reaches and does not define. */
int ptxio_image_add_library(struct ptxio_image *image,
			    const struct ptxio_program *program,
			    struct ptxio_error *error);

#endif

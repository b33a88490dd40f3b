/* The linker's entry point: runs the passes that make a program loadable. */
#ifndef PTXIO_LINKER_IMAGE_H
#define PTXIO_LINKER_IMAGE_H

#include "host/linker/output.h"
#include "host/linker/program.h"

/*
 * Completes @program with start-up code and the device library. @image needs
 * releasing even after a failure. Return: 0, -ENOEXEC or -ENOMEM.
 */
int ptxio_image_build(struct ptxio_image *image, struct ptxio_program *program,
		      struct ptxio_error *error);

#endif

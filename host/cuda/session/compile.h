/* Hands an image to the driver's JIT, and explains a refusal. */
#ifndef PTXIO_SESSION_COMPILE_H
#define PTXIO_SESSION_COMPILE_H

#include "host/cuda/session/state.h"
#include "host/linker/image.h"

/* Links and loads @image in the current context. */
int ptxio_session_compile(struct ptxio_session *session,
			  const struct ptxio_program *program,
			  const struct ptxio_image *image, CUmodule *module);

#endif

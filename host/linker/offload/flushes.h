/* Pass: if an image uses setvbuf, has its kernels flush before they end. */
#ifndef PTXIO_OFFLOAD_FLUSHES_H
#define PTXIO_OFFLOAD_FLUSHES_H

#include "host/linker/program.h"

int ptxio_flush_at_kernels_ends(struct ptxio_program *program,
				struct ptxio_error *error);

#endif

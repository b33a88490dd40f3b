/* A loaded program, and what launching its kernels takes. */
#ifndef PTXIO_SESSION_MODULE_H
#define PTXIO_SESSION_MODULE_H

#include "host/cuda/session/state.h"
#include "src/ptx/table.h"

struct ptxio_kernel {
	CUfunction function; /* NULL until first launched */
	size_t parameter_count;
	struct ptxio_kernel_parameter parameters[];
};

struct ptxio_module {
	struct ptxio_module *next;
	struct ptxio_session *session;
	CUmodule handle;
	const char *name; /* escaped, for messages */
	struct ptx_table kernels;
	struct ptx_arena arena;
};

/* Frees the host's records; destroying the context frees the rest. */
void ptxio_session_forget_modules(struct ptxio_session *session);

#endif

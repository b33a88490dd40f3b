/* The inside of a session. */
#ifndef PTXIO_SESSION_SESSION_H
#define PTXIO_SESSION_SESSION_H

#include "host/linker/image.h"
#include "host/server/server.h"

/* The highest level of the JIT, and its default. */
#define PTXIO_FULL_OPTIMISATION 4

struct ptxio_session {
	struct ptxio_server *server;
	struct ptxio_driver *driver; /* the server's */

	/* 0 until the session is open, if the default is wanted. */
	size_t stack_size, heap_size;
	unsigned int optimisation;
	unsigned int block_size; /* 0 if unknown */
	bool line_info, debug_info;

	CUdevice device;
	CUcontext context;
	CUstream stream;
	char fallback[512];

	struct ptxio_module *modules;
	struct ptxio_buffer *buffers;
	unsigned int launches_in_flight;
	bool faulted;

	struct ptxio_error error;
};

/* Loads a driver and sets session->device, as ptxio_session_open() tells. */
int ptxio_session_choose_device(struct ptxio_session *session,
				const char *specification);

/* An attribute of the device, or 0. */
int ptxio_session_attribute(const struct ptxio_session *session,
			    CUdevice_attribute attribute);

/* Sets the current context's stack and heap. */
int ptxio_session_set_limits(struct ptxio_session *session);

/* Adds to a fault's message what the user could do about it. */
void ptxio_session_advise(struct ptxio_session *session);

/*
 * Makes the context current until ptxio_session_leave(), which returns @status.
 * With @settle, first waits for the launches so far.
 */
int ptxio_session_enter(struct ptxio_session *session, bool settle);
int ptxio_session_leave(struct ptxio_session *session, int status);

/* Makes the server's message the session's, if @status is a failure. */
int ptxio_session_relay(struct ptxio_session *session, int status);

/* Links and loads @image in the current context. */
int ptxio_session_compile(struct ptxio_session *session,
			  const struct ptxio_program *program,
			  const struct ptxio_image *image, CUmodule *module);

/* These free the host's records; destroying the context frees the rest. */
void ptxio_session_forget_modules(struct ptxio_session *session);
void ptxio_session_forget_buffers(struct ptxio_session *session);

#endif

/* Using a session's context, and waiting for its launches. */
#ifndef PTXIO_SESSION_CONTEXT_H
#define PTXIO_SESSION_CONTEXT_H

#include "host/cuda/session/state.h"

/*
 * Makes the context current until ptxio_session_leave(), which returns @status.
 * With @settle, first waits for the launches so far.
 */
int ptxio_session_enter(struct ptxio_session *session, bool settle);
int ptxio_session_leave(struct ptxio_session *session, int status);

/* Makes the server's message the session's, if @status is a failure. */
int ptxio_session_relay(struct ptxio_session *session, int status);

#endif

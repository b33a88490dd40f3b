/* The stack and the heap: sizing them, and saying when they were too small. */
#ifndef PTXIO_SESSION_LIMITS_H
#define PTXIO_SESSION_LIMITS_H

#include "host/cuda/session/state.h"

/* Sets the current context's stack and heap. */
int ptxio_session_set_limits(struct ptxio_session *session);

/* Adds to a fault's message what the user could do about it. */
void ptxio_session_advise(struct ptxio_session *session);

#endif

/*
 * The extension that watches calls, for a trace and for statistics. A server
 * that wants neither has no observer, and pays two tests of that per message.
 */
#ifndef PTXIO_TRACE_TRACE_H
#define PTXIO_TRACE_TRACE_H

#include "host/core/server.h"

/* Both need the server's lock. Return: 0 or -ENOMEM. */
int ptxio_trace_count_calls(struct ptxio_server *server, bool wanted);
void ptxio_trace_report(struct ptxio_server *server, ptxio_counter_fn *report,
			void *data);

#endif

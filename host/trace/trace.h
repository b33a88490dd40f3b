/*
 * Watches calls, for a trace and for statistics. A server that wants neither
 * has no tracer, and pays two tests of that pointer per message.
 */
#ifndef PTXIO_TRACE_TRACE_H
#define PTXIO_TRACE_TRACE_H

#include <ptxio/host.h>

#include "host/server/call.h"

struct ptxio_tracer;

/* Takes NULL. */
void ptxio_tracer_free(struct ptxio_tracer *tracer);

/* Call these on a request's arrival, and just before its reply is handed over.
 */
void ptxio_trace_request(struct ptxio_call *call);
void ptxio_trace_reply(const struct ptxio_call *call);

/* Both need the server's lock. Return: 0 or -ENOMEM. */
int ptxio_trace_count_calls(struct ptxio_server *server, bool wanted);
void ptxio_trace_report(const struct ptxio_server *server,
			ptxio_counter_fn *report, void *data);

#endif

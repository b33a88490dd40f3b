/* The core's handlers: ptxio_serve_NAME for each of its rows in the table. */
#ifndef PTXIO_CORE_HANDLERS_H
#define PTXIO_CORE_HANDLERS_H

#include "host/core/call.h"
#include "host/core/calls/list.h"

#define PTXIO_HANDLER(number, name)      \
	int64_t ptxio_serve_##name(      \
		struct ptxio_call *call, \
		const __typeof__(call->request.as.name) *args);
PTXIO_CORE_CALLS(PTXIO_HANDLER)
#undef PTXIO_HANDLER

/* The last parameter of a handler whose arguments are all in the payload. */
#define PTXIO_NO_ARGS const struct ptxio_plain_args *args PTXIO_UNUSED

#endif

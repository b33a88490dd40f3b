/* Puts a call into words, by its row of the call table. */
#ifndef PTXIO_TRACE_DESCRIBE_H
#define PTXIO_TRACE_DESCRIBE_H

#include "host/core/call.h"
#include "host/extensions/format/render.h"

enum ptxio_result_kind {
	PTXIO_RESULT_NUMBER,
	PTXIO_RESULT_BYTES,
	PTXIO_RESULT_NEVER,
};

struct ptxio_call_info {
	const char *name;
	enum ptxio_result_kind result;
};

/* Entry 0 stands for every number that is no call. */
extern const struct ptxio_call_info ptxio_call_infos[PTXIO_OP_END];

struct ptxio_error_info {
	const char *name, *text;
};

struct ptxio_error_info ptxio_error_info(int64_t wire_error);

/*
 * The arguments of a call whose reply is ready but not yet handed over, in
 * malloc'ed memory; or NULL. @renderer is for scratch.
 */
char *ptxio_describe_arguments(const struct ptxio_call *call,
			       struct ptxio_renderer *renderer);

#endif

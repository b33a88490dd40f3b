#include "host/extensions/format/format.h"

#include <stdlib.h>
#include <string.h>

#include "host/core/batch.h"
#include "host/core/ending.h"

static int64_t serve_print(void *state, struct ptxio_call *call)
{
	struct ptxio_renderer *renderer = state;
	int64_t length;

	if (!ptxio_call_file(call, call->request.as.print.fd))
		return -EBADF;
	call->least_to_go_on = 0;
	length = ptxio_render_format(renderer, call->rest, call->rest_size);
	if (length <= 0)
		return length;
	return ptxio_batch_deliver(
		call, (struct ptxio_delivery){ .bytes = renderer->text,
					       .size = length,
					       .all_or_error = true });
}

static int64_t serve_format(void *state, struct ptxio_call *call)
{
	const struct ptxio_window_args *window = &call->request.as.format;
	struct ptxio_renderer *renderer = state;
	int64_t length = ptxio_render_window(
		renderer, call->rest, call->rest_size, window->offset,
		MIN(window->count, call->port->capacity));

	ptxio_call_return_record(call, renderer->text, renderer->size);
	return length;
}

static int64_t serve_abort(void *state, struct ptxio_call *call)
{
	struct ptxio_renderer *renderer = state;
	char text[1024];

	call->deferred = call->core->run->ends_process;
	if (call->core->run->ended)
		return 0;
	ptxio_render_window(renderer, call->rest, call->rest_size, 0,
			    sizeof(text));
	(void)snprintf(text, sizeof(text), "%.*s", (int)renderer->size,
		       renderer->text);
	ptxio_call_abort(call, text);
	return 0;
}

/* To read a number exactly would take the device much code and stack. */
static int64_t serve_strtod(void *state, struct ptxio_call *call)
{
	struct ptxio_renderer *renderer = state;
	int64_t size = ptxio_render_window(renderer, call->rest,
					   call->rest_size, 0, PTXIO_PATH_MAX);
	char text[PTXIO_PATH_MAX + 1], *end;
	struct ptxio_real real;

	if (size < 0 || size > PTXIO_PATH_MAX)
		return size < 0 ? size : -EINVAL;
	(void)snprintf(text, sizeof(text), "%.*s", (int)size, renderer->text);
	errno = 0;
	real.as_double = strtod_l(text, &end, renderer->c_locale);
	real.double_out_of_range = errno == ERANGE;
	errno = 0;
	real.as_float = strtof_l(text, NULL, renderer->c_locale);
	real.float_out_of_range = errno == ERANGE;
	ptxio_call_return_record(call, &real, sizeof(real));
	return end - text;
}

static int init(void *state, struct ptxio_server *server PTXIO_UNUSED,
		struct ptxio_core *core)
{
	if (ptxio_renderer_init(state) < 0)
		return -ENOMEM;
	core->routes[PTXIO_OP_print] =
		(struct ptxio_route){ serve_print, state };
	core->routes[PTXIO_OP_format] =
		(struct ptxio_route){ serve_format, state };
	core->routes[PTXIO_OP_abort] =
		(struct ptxio_route){ serve_abort, state };
	core->routes[PTXIO_OP_strtod] =
		(struct ptxio_route){ serve_strtod, state };
	return 0;
}

static void release(void *state)
{
	ptxio_renderer_release(state);
}

const struct ptxio_extension ptxio_format_extension = {
	.size = sizeof(struct ptxio_renderer),
	.init = init,
	.release = release,
};

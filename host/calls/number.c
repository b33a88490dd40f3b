/* Reads floating-point text, which takes much code and stack to do exactly. */
#include <stdlib.h>
#include <string.h>

#include "host/server/server.h"

int64_t ptxio_serve_strtod(struct ptxio_call *call,
			   const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	struct ptxio_renderer *renderer = &call->server->renderer;
	int64_t size = ptxio_render_window(
		renderer, call->format, call->request.size, 0, PTXIO_PATH_MAX);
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

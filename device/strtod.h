/* Floating-point text is read by the host, which rounds it as its own would. */
#ifndef PTXIO_DEVICE_STRTOD_H
#define PTXIO_DEVICE_STRTOD_H

#include <ptxio/device.h>

/*
 * Reads the number that @size bytes of @text start with; @size is at most
 * PTXIO_PATH_MAX. Returns how many bytes it has, or an error.
 */
long ptxio_strtod(const char *text, size_t size, struct ptxio_real *real);

#ifdef PTXIO_IMPLEMENTATION
long ptxio_strtod(const char *text, size_t size, struct ptxio_real *real)
{
	ptxio_u64 arguments[] = { size, (size_t)text };
	struct ptxio_cursor start = { "%.*s", (ptxio_u8 *)arguments, 0, 0 };
	struct ptxio_cursor end;
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_strtod);
	ptxio_expect_output(&request, real, sizeof(*real));
	return ptxio_call_with_format(&request, &start, &end);
}
#endif

#endif

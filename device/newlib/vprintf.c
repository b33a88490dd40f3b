/*
 * newlib's printf, puts and putchar bypass FILE and call the driver's vprintf.
 * This one follows stdout, without needing any of stdio to be linked.
 */
#include <stdarg.h>

#include "glue.h"

#define STDOUT_FD 1

/* For a stream with no descriptor: lends it the text as its buffer. */
static int print_to_cookie(struct newlib_file *out, const char *format,
			   va_list arguments)
{
	int length = ptxio_vsnprintf(NULL, 0, format, arguments);
	char *own_buffer = out->buffer.base, *text;
	short own_mode = out->flags & NEWLIB___SWR;
	int own_room = out->room;

	if (length < 0)
		return ptxio_newlib_fail(length);
	text = malloc(length + 1L);
	if (!text)
		return ptxio_newlib_fail(-PTXIO_ENOMEM);
	ptxio_vsnprintf(text, length + 1L, format, arguments);
	out->buffer.base = text;
	out->position = text + length;
	out->flags |= NEWLIB___SWR;
	if (_fflush_r(_impure_ptr, out))
		length = -1;
	out->buffer.base = out->position = own_buffer;
	out->room = own_room;
	out->flags &= ~NEWLIB___SWR | own_mode;
	free(text);
	return length;
}

static int print_to_stream(struct newlib_file *out, const char *format,
			   va_list arguments)
{
	int length;

	if (!(out->flags & (NEWLIB___SWR | NEWLIB___SRW)))
		return ptxio_newlib_fail(-PTXIO_EBADF);
	if (out->position != out->buffer.base && _fflush_r(_impure_ptr, out))
		return -1;
	if (out->fd < 0)
		return print_to_cookie(out, format, arguments);
	/* The offset that the stream remembers is about to be wrong. */
	out->flags &= ~NEWLIB___SOFF;
	length = ptxio_vdprintf(out->fd, format, arguments);
	if (length < 0)
		out->flags |= NEWLIB___SERR;
	return newlib_result(length);
}

int vprintf(const char *format, va_list arguments)
{
	/* A stream has no functions until stdio is first used. */
	if (_impure_ptr && _impure_ptr->out->write)
		return print_to_stream(_impure_ptr->out, format, arguments);
	return newlib_result(ptxio_vdprintf(STDOUT_FD, format, arguments));
}

/* The calls that send a format for the host to render. */
#ifndef PTXIO_DETAIL_PRINT_H
#define PTXIO_DETAIL_PRINT_H

#include <ptxio/detail/calls.h>
#include <ptxio/detail/format.h>

/* Where rendered text goes: to @fd, or for PTXIO_OP_format to @buffer. */
struct ptxio_sink {
	char *buffer;
	size_t size;
	int fd;
	ptxio_u16 op;
};

/* Handles a %n, if the cursor is at one. */
PTXIO_INLINE bool ptxio_store_count(struct ptxio_cursor *cursor, long count)
{
	struct ptxio_conversion conversion;
	void *target;

	if (*cursor->format != '%')
		return false;
	conversion = ptxio_conversion_at(cursor);
	if (conversion.kind != PTXIO_ARGUMENT_COUNT)
		return false;
	cursor->format += conversion.length;
	if (conversion.width == PTXIO_FIELD_STAR)
		ptxio_take32(cursor);
	if (conversion.precision == PTXIO_FIELD_STAR)
		ptxio_take32(cursor);
	target = (void *)(size_t)ptxio_take64(cursor);
	PTXIO_ROLLED
	for (ptxio_u32 i = 0; i < conversion.size; i++)
		((ptxio_u8 *)target)[i] = (ptxio_u8)(count >> 8 * i);
	return true;
}

/* Packs from @start, and leaves @end where the message stops. */
PTXIO_INLINE void ptxio_pack_message(struct ptxio_request *request,
				     const struct ptxio_cursor *start,
				     struct ptxio_cursor *end)
{
	struct ptxio_packer packer = ptxio_packer_for(request);

	*end = *start;
	ptxio_pack_format(&packer, end);
	ptxio_pack_end(&packer);
	request->wire.message.size = packer.size;
	if (*end->format)
		request->wire.message.caller.marks |= PTXIO_MARK_GOES_ON;
}

PTXIO_OUT_OF_LINE void ptxio_attempt_format(struct ptxio_request *request,
					    const struct ptxio_cursor *start,
					    struct ptxio_cursor *end)
{
	while (ptxio_step(request))
		if (request->piece.direction == PTXIO_TO_PAYLOAD)
			ptxio_pack_message(request, start, end);
		else
			ptxio_copy_piece(request);
}

PTXIO_FLATTENED long ptxio_call_with_format(struct ptxio_request *request,
					    const struct ptxio_cursor *start,
					    struct ptxio_cursor *end)
{
	request->fills = true;
	if (ptxio_start(request))
		do
			ptxio_attempt_format(request, start, end);
		while (ptxio_goes_on(request));
	return ptxio_outcome(request);
}

/* Sends what fits one message, and returns how long its text is. */
PTXIO_INLINE long ptxio_send_format(const struct ptxio_sink *sink, size_t done,
				    struct ptxio_cursor *cursor)
{
	struct ptxio_request request;
	struct ptxio_cursor start = *cursor;
	bool to_buffer = sink->op == PTXIO_OP_format;
	size_t room = sink->size > done ? sink->size - done : 0;
	long length;

	ptxio_begin(&request, sink->op)->as.print.fd = to_buffer ? 0 : sink->fd;
	do {
		if (to_buffer)
			ptxio_open_window(&request,
					  (char *)((size_t)sink->buffer + done),
					  room);
		length = ptxio_call_with_format(&request, &start, cursor);
	} while (to_buffer && ptxio_move_window(&request, length, room));
	return length;
}

PTXIO_OUT_OF_LINE int ptxio_render(const struct ptxio_sink *sink,
				   const char *format, const void *arguments)
{
	struct ptxio_cursor cursor = { format, (const ptxio_u8 *)arguments, 0,
				       0 };
	long done = 0;
	bool goes_on;

	if (!format)
		return -PTXIO_EINVAL;
	do {
		long length;

		/* If nothing is left, an empty message ends the call.
		 */
		while (ptxio_store_count(&cursor, done))
			continue;
		length = ptxio_send_format(sink, (size_t)done, &cursor);
		if (length < 0)
			return (int)length;
		done += length;
		goes_on = *cursor.format;
		if (done > PTXIO_FIELD_MAX)
			cursor.format = "";
	} while (goes_on);
	return done > PTXIO_FIELD_MAX ? -PTXIO_EOVERFLOW : (int)done;
}

PTXIO_API int ptxio_vdprintf(int fd, const char *format, const void *arguments)
{
	struct ptxio_sink sink = { NULL, 0, fd, PTXIO_OP_print };

	return ptxio_render(&sink, format, arguments);
}

PTXIO_API int ptxio_vsnprintf(char *buffer, size_t size, const char *format,
			      const void *arguments)
{
	struct ptxio_sink sink = { buffer, size ? size - 1 : 0, -1,
				   PTXIO_OP_format };
	int length = ptxio_render(&sink, format, arguments);

	ptxio_terminate(buffer, size, length);
	return length;
}

PTXIO_INLINE __attribute__((noreturn)) void ptxio_vabort(const char *format,
							 const void *arguments)
{
	struct ptxio_sink sink = { NULL, 0, -1, PTXIO_OP_abort };

	ptxio_render(&sink, format, arguments);
	ptxio_trap();
}

PTXIO_API void ptxio_abort(const char *cause)
{
	ptxio_vabort("%s", &cause);
}

PTXIO_API void ptxio_assert_fail(const char *condition, const char *file,
				 int line, const char *function)
{
	ptxio_u64 arguments[] = { (size_t)file, (ptxio_u32)line,
				  (size_t)function, (size_t)condition };

	ptxio_vabort("%s:%ld: %s: Assertion `%s' failed.", arguments);
}

#endif

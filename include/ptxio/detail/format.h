/* Packs a format and its arguments, as <ptxio/wire/format.h> lays them out. */
#ifndef PTXIO_DETAIL_FORMAT_H
#define PTXIO_DETAIL_FORMAT_H

#include <ptxio/detail/pack.h>
#include <ptxio/wire/format.h>

/* Room for any conversion and all that it consumes, but a string's bytes. */
#define PTXIO_CONVERSION_ROOM (PTXIO_CONVERSION_MAX + 32)

/* How much of a format has been sent. */
struct ptxio_cursor {
	const char *format;
	const ptxio_u8 *arguments;
	ptxio_u64 string_sent; /* not 0 between the pieces of a string */
	ptxio_u64 string_length;
};

PTXIO_INLINE ptxio_u32 ptxio_take32(struct ptxio_cursor *cursor)
{
	cursor->arguments += 4;
	/* NOLINTNEXTLINE(*UndefReturn): the analyser cannot follow formats. */
	return *(const ptxio_any32 *)(cursor->arguments - 4);
}

PTXIO_INLINE ptxio_u64 ptxio_take64(struct ptxio_cursor *cursor)
{
	cursor->arguments += 8 + (size_t)cursor->arguments % 8;
	return *(const ptxio_any64 *)(cursor->arguments - 8);
}

PTXIO_OUT_OF_LINE struct ptxio_conversion
ptxio_conversion_at(const struct ptxio_cursor *cursor)
{
	return ptxio_parse_conversion(cursor->format, PTXIO_CONVERSION_MAX);
}

PTXIO_INLINE ptxio_u32 ptxio_character_at(const void *string, bool wide,
					  ptxio_u64 index)
{
	return wide ? ((const ptxio_any32 *)string)[index] :
		      ((const ptxio_u8 *)string)[index];
}

/* With a precision, the string need not end in a NUL. */
PTXIO_INLINE ptxio_u64 ptxio_string_length(const void *string, bool wide,
					   ptxio_i32 precision)
{
	ptxio_u64 limit = precision < 0 ? ~0ull : (ptxio_u64)precision;
	ptxio_u64 length = 0;

	PTXIO_ROLLED
	while (string && length < limit &&
	       ptxio_character_at(string, wide, length))
		length++;
	return length;
}

/* Packs as much of the string as fits. Returns whether that was the rest. */
PTXIO_INLINE bool ptxio_pack_piece(struct ptxio_packer *packer,
				   struct ptxio_cursor *cursor,
				   const void *string, bool wide)
{
	ptxio_u64 start = cursor->string_sent;
	ptxio_u32 room = packer->capacity - packer->size -
			 (ptxio_u32)sizeof(struct ptxio_string_piece);
	ptxio_u32 size = ptxio_at_most(cursor->string_length - start, room);
	ptxio_u32 stride = wide ? 4 : 1;
	bool last = start + size == cursor->string_length;
	ptxio_u32 marks = (start ? 0 : PTXIO_PIECE_FIRST) |
			  (last ? PTXIO_PIECE_LAST : 0) |
			  (string ? 0 : PTXIO_PIECE_NULL);

	PTXIO_ROLLED
	for (ptxio_u32 i = 0; wide && i < size; i++)
		if (ptxio_character_at(string, true, start + i) > 127)
			marks |= PTXIO_PIECE_NOT_ASCII;
	ptxio_pack(packer, cursor->string_length, 8);
	ptxio_pack(packer, (ptxio_u64)marks << 32 | size, 8);
	ptxio_pack_bytes(packer,
			 (const ptxio_u8 *)((size_t)string + start * stride),
			 size, stride);
	cursor->string_sent = last ? 0 : start + size;
	return last;
}

PTXIO_INLINE bool ptxio_pack_string(struct ptxio_packer *packer,
				    struct ptxio_cursor *cursor, bool wide,
				    ptxio_i32 precision)
{
	const void *string = (const void *)(size_t)ptxio_take64(cursor);

	if (!cursor->string_sent)
		cursor->string_length =
			ptxio_string_length(string, wide, precision);
	return ptxio_pack_piece(packer, cursor, string, wide);
}

PTXIO_INLINE ptxio_i32 ptxio_pack_field(struct ptxio_packer *packer,
					struct ptxio_cursor *cursor,
					ptxio_i32 field)
{
	if (field == PTXIO_FIELD_STAR) {
		field = (ptxio_i32)ptxio_take32(cursor);
		ptxio_pack(packer, (ptxio_u32)field, 4);
	}
	return field;
}

/* Returns false if part of a string is left for the next message. */
PTXIO_INLINE bool ptxio_pack_arguments(struct ptxio_packer *packer,
				       struct ptxio_cursor *cursor,
				       struct ptxio_conversion conversion)
{
	bool is_long = conversion.size == 8;
	ptxio_i32 precision;

	if (conversion.kind == PTXIO_ARGUMENT_INVALID ||
	    conversion.kind == PTXIO_ARGUMENT_PERCENT)
		return true;
	ptxio_pack_field(packer, cursor, conversion.width);
	precision = ptxio_pack_field(packer, cursor, conversion.precision);
	if (conversion.kind == PTXIO_ARGUMENT_STRING)
		return ptxio_pack_string(packer, cursor, is_long, precision);
	if (conversion.kind == PTXIO_ARGUMENT_CHARACTER ||
	    (conversion.kind == PTXIO_ARGUMENT_INTEGER && !is_long))
		ptxio_pack(packer, ptxio_take32(cursor), 8);
	else
		ptxio_pack(packer, ptxio_take64(cursor), 8);
	return true;
}

/* Returns false, with the cursor still at the %, if the message ends here. */
PTXIO_INLINE bool ptxio_pack_conversion(struct ptxio_packer *packer,
					struct ptxio_cursor *cursor)
{
	const ptxio_u8 *arguments = cursor->arguments;
	struct ptxio_conversion conversion = ptxio_conversion_at(cursor);

	if (conversion.kind == PTXIO_ARGUMENT_COUNT ||
	    packer->capacity - packer->size < PTXIO_CONVERSION_ROOM)
		return false;
	ptxio_pack_bytes(packer, cursor->format, conversion.length, 1);
	if (!ptxio_pack_arguments(packer, cursor, conversion)) {
		cursor->arguments = arguments;
		return false;
	}
	cursor->format += conversion.length;
	return true;
}

/* Packs until the format ends, the payload is full, or a %n comes. */
PTXIO_APART_IN_C void ptxio_pack_format(struct ptxio_packer *packer,
					struct ptxio_cursor *cursor)
{
	do {
		ptxio_u32 length = ptxio_span(cursor->format, '%',
					      packer->capacity - packer->size);

		if (length)
			ptxio_pack_bytes(packer, cursor->format, length, 1);
		cursor->format += length;
	} while (*cursor->format == '%' &&
		 ptxio_pack_conversion(packer, cursor));
}

#endif

/*
 * A packed format is the format's text, with each conversion followed at once
 * by what it consumes, unaligned and little-endian:
 *
 *   a `*` width, then a `*` precision   4 bytes each
 *   a number, character or pointer      8 bytes
 *   a string                            struct ptxio_string_piece, then bytes
 *
 * The device handles %n itself and never sends it. Both ends find conversions
 * with the parser below.
 */
#ifndef PTXIO_WIRE_FORMAT_H
#define PTXIO_WIRE_FORMAT_H

#include <ptxio/wire/types.h>

/* A longer conversion is plain text, like any other that is not valid. */
#define PTXIO_CONVERSION_MAX 64

/* Bit i of a conversion's flags stands for character i. */
#define PTXIO_FLAG_CHARACTERS "-+ #0'"
#define PTXIO_FLAG_LEFT 1

/* A width or precision that is not a number. */
#define PTXIO_FIELD_ABSENT (-1)
#define PTXIO_FIELD_STAR (-2)
#define PTXIO_FIELD_MAX 0x7fffffff

enum ptxio_argument_kind {
	PTXIO_ARGUMENT_INVALID,
	PTXIO_ARGUMENT_PERCENT,
	PTXIO_ARGUMENT_INTEGER,
	PTXIO_ARGUMENT_CHARACTER,
	PTXIO_ARGUMENT_DOUBLE, /* long double too: on the device they are one */
	PTXIO_ARGUMENT_POINTER,
	PTXIO_ARGUMENT_STRING,
	PTXIO_ARGUMENT_COUNT,
};

struct ptxio_conversion {
	ptxio_i32 width;
	ptxio_i32 precision;
	ptxio_u8 length; /* of its text, from the % on */
	ptxio_u8 flags;
	ptxio_u8 size; /* by the length modifier: 1, 2, 4 (none) or 8 */
	ptxio_u8 kind;
	char letter;
};

#define PTXIO_PIECE_FIRST 1
#define PTXIO_PIECE_LAST 2
#define PTXIO_PIECE_NULL 4
#define PTXIO_PIECE_NOT_ASCII 8 /* a wide string that the C locale lacks */

/* A string longer than a payload is sent as the same conversion, repeated. */
struct ptxio_string_piece {
	ptxio_u64 length; /* of the whole string, cut to the precision */
	ptxio_u32 size;	  /* of this piece */
	ptxio_u32 marks;
};

PTXIO_ASSERT_SIZE(struct ptxio_string_piece, 16);

struct ptxio_scanner {
	const char *text;
	ptxio_u32 at, end;
};

PTXIO_INLINE char ptxio_scan_peek(const struct ptxio_scanner *scanner)
{
	return scanner->at < scanner->end ? scanner->text[scanner->at] : '\0';
}

PTXIO_INLINE bool ptxio_scan_accept(struct ptxio_scanner *scanner, char wanted)
{
	bool found = ptxio_scan_peek(scanner) == wanted;

	scanner->at += found;
	return found;
}

PTXIO_INLINE ptxio_u8 ptxio_flag_bit(char character)
{
	const char *characters = PTXIO_FLAG_CHARACTERS;

	/* Every flag sorts below the other digits and the letters. */
	for (int i = 0; character <= '0' && characters[i]; i++)
		if (characters[i] == character)
			return (ptxio_u8)(1 << i);
	return 0;
}

PTXIO_INLINE ptxio_i32 ptxio_scan_field(struct ptxio_scanner *scanner,
					ptxio_i32 absent)
{
	ptxio_u32 start = scanner->at;
	ptxio_i64 value = 0;
	char digit;

	if (ptxio_scan_accept(scanner, '*'))
		return PTXIO_FIELD_STAR;
	while ((digit = ptxio_scan_peek(scanner)) >= '0' && digit <= '9') {
		value = value * 10 + (digit - '0');
		if (value > PTXIO_FIELD_MAX)
			value = PTXIO_FIELD_MAX;
		scanner->at++;
	}
	return scanner->at == start ? absent : (ptxio_i32)value;
}

PTXIO_INLINE ptxio_u8 ptxio_scan_size(struct ptxio_scanner *scanner)
{
	switch (ptxio_scan_peek(scanner)) {
	case 'h':
		scanner->at++;
		return ptxio_scan_accept(scanner, 'h') ? 1 : 2;
	case 'l':
		scanner->at++;
		ptxio_scan_accept(scanner, 'l');
		return 8;
	case 'j':
	case 'z':
	case 't':
	case 'L':
		scanner->at++;
		return 8;
	default:
		return 4;
	}
}

PTXIO_INLINE ptxio_u8 ptxio_argument_kind_of(char letter)
{
	switch (letter) {
	case 'd':
	case 'i':
	case 'o':
	case 'u':
	case 'x':
	case 'X':
		return PTXIO_ARGUMENT_INTEGER;
	case 'a':
	case 'A':
	case 'e':
	case 'E':
	case 'f':
	case 'F':
	case 'g':
	case 'G':
		return PTXIO_ARGUMENT_DOUBLE;
	case 'c':
		return PTXIO_ARGUMENT_CHARACTER;
	case 'p':
		return PTXIO_ARGUMENT_POINTER;
	case 's':
		return PTXIO_ARGUMENT_STRING;
	case 'n':
		return PTXIO_ARGUMENT_COUNT;
	case '%':
		return PTXIO_ARGUMENT_PERCENT;
	default:
		return PTXIO_ARGUMENT_INVALID;
	}
}

/* Parses from the % at @text, reading no further than a NUL or @size bytes. */
PTXIO_INLINE struct ptxio_conversion ptxio_parse_conversion(const char *text,
							    size_t size)
{
	struct ptxio_scanner scanner = { text, 1, PTXIO_CONVERSION_MAX };
	struct ptxio_conversion conversion;
	ptxio_u8 flag;

	if (size < scanner.end)
		scanner.end = (ptxio_u32)size;
	conversion.flags = 0;
	for (; (flag = ptxio_flag_bit(ptxio_scan_peek(&scanner))); scanner.at++)
		conversion.flags |= flag;
	conversion.width = ptxio_scan_field(&scanner, 0);
	conversion.precision = ptxio_scan_accept(&scanner, '.') ?
				       ptxio_scan_field(&scanner, 0) :
				       PTXIO_FIELD_ABSENT;
	conversion.size = ptxio_scan_size(&scanner);
	conversion.letter = ptxio_scan_peek(&scanner);
	conversion.kind = ptxio_argument_kind_of(conversion.letter);
	conversion.length = (ptxio_u8)(scanner.at + (conversion.letter != 0));
	return conversion;
}

#endif

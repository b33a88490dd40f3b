/* The scanf family, without wide characters, %m or numbered arguments. */
#include "../../strtod.h"
#include "../characters.h"
#include "stream.h"

#define NO_WIDTH __LONG_MAX__

struct scan {
	FILE *stream;	  /* or NULL, for */
	const char *text; /* a string */
	const char *format;
	void *const *targets;
	long taken;
	bool starved; /* a directive failed for want of input */
};

struct conversion {
	long width;
	int size; /* of the target; 0 if there is no modifier */
	char letter;
	void *target; /* NULL after a "*" */
};

/* The byte that is @ahead of the next, or EOF. Earlier ones must exist. */
static __attribute__((noinline)) int peek(struct scan *scan, long ahead)
{
	FILE *stream = scan->stream;

	if (!stream) {
		/* NOLINTNEXTLINE(clang-analyzer-core.*): it has a text */
		unsigned char next = scan->text[ahead];

		return next ? next : EOF;
	}
	if (stream->end - stream->next <= ahead && !ptxio_stream_fill(stream))
		return EOF;
	return (unsigned char)stream->next[ahead];
}

static void advance(struct scan *scan, long count)
{
	if (scan->stream)
		scan->stream->next += count;
	else
		scan->text += count;
	scan->taken += count;
}

static void skip_space(struct scan *scan)
{
	while (is_space(peek(scan, 0)))
		advance(scan, 1);
}

/* Takes the next byte if it is @lower or @upper and the field has room. */
static bool accept(struct scan *scan, long *width, int lower, int upper)
{
	int next = *width ? peek(scan, 0) : EOF;

	if (next != lower && next != upper)
		return false;
	advance(scan, 1);
	--*width;
	return true;
}

static void store_integer(const struct conversion *conversion,
			  unsigned long value)
{
	int size = conversion->size ? conversion->size : (int)sizeof(int);

	for (int i = 0; conversion->target && i < size; i++)
		((char *)conversion->target)[i] = (char)(value >> 8 * i);
}

/* Out of range, the value is what strtol or strtoul would give. */
static bool scan_integer(struct scan *scan, const struct conversion *conversion,
			 int base, bool is_signed)
{
	unsigned long value = 0, limit = ~0ul;
	long width = conversion->width;
	bool negative = peek(scan, 0) == '-', overflow = false, any;
	int digit;

	accept(scan, &width, '+', '-');
	any = accept(scan, &width, '0', '0');
	if (any && base % 16 == 0 && accept(scan, &width, 'x', 'X'))
		base = 16;
	else if (!base)
		base = any ? 8 : 10;
	for (; width && (digit = digit_value(peek(scan, 0))) < base; width--) {
		overflow |= __builtin_umull_overflow(value, base, &value) ||
			    __builtin_uaddl_overflow(value, digit, &value);
		any = true;
		advance(scan, 1);
	}
	if (is_signed)
		limit = (unsigned long)__LONG_MAX__ + negative;
	if (overflow || value > limit) {
		errno = ERANGE;
		value = limit;
	} else if (negative) {
		value = -value;
	}
	if (any)
		store_integer(conversion, value);
	return any;
}

/* printf writes a null pointer as "(nil)". */
static bool scan_null(struct scan *scan, const struct conversion *conversion)
{
	long width = conversion->width;

	for (const char *at = "(nil)"; *at; at++)
		if (!accept(scan, &width, *at, *at))
			return false;
	store_integer(conversion, 0);
	return true;
}

static bool scan_real(struct scan *scan, const struct conversion *conversion)
{
	struct ptxio_real real;
	long length = 0;

	for (int previous = 0, next;
	     length < conversion->width && length < STREAM_WINDOW &&
	     continues_real(previous, next = peek(scan, length));
	     previous = next)
		length++;
	length = posix_result(ptxio_strtod(
		scan->stream ? scan->stream->next : scan->text, length, &real));
	if (length <= 0)
		return false;
	advance(scan, length);
	if (conversion->target && conversion->size == sizeof(double))
		*(double *)conversion->target = real.as_double;
	else if (conversion->target)
		*(float *)conversion->target = real.as_float;
	return true;
}

/* @set follows the "[". Returns its "]", or NULL. */
static const char *end_of_set(const char *set)
{
	set += *set == '^';
	return *set ? strchr(set + 1, ']') : NULL;
}

static bool in_set(const char *set, const char *end, int character)
{
	bool negated = *set == '^';

	for (const char *at = set + negated; at < end; at++) {
		unsigned char low = *at, high = low;

		if (at + 2 < end && at[1] == '-' && (unsigned char)at[2] >= low)
			high = *(at += 2);
		if (character >= low && character <= high)
			return !negated;
	}
	return negated;
}

static bool scan_text(struct scan *scan, const struct conversion *conversion)
{
	const char *set = scan->format, *end = NULL;
	char letter = conversion->letter, *to = conversion->target;
	long width = conversion->width, length = 0;

	if (conversion->size || (letter == '[' && !(end = end_of_set(set))))
		return !posix_result(-EINVAL);
	if (end)
		scan->format = end + 1;
	if (letter == 'c' && width == NO_WIDTH)
		width = 1;
	for (int next; length < width && (next = peek(scan, 0)) != EOF;
	     length++) {
		if (end ? !in_set(set, end, next) :
			  letter == 's' && is_space(next))
			break;
		if (to)
			to[length] = (char)next;
		advance(scan, 1);
	}
	if (to && length && letter != 'c')
		to[length] = '\0';
	return length;
}

/* The format is past the "%". */
static struct conversion parse_conversion(struct scan *scan)
{
	struct conversion conversion = { 0 };
	const char *at = scan->format;
	bool stores = *at != '*';

	for (at += !stores; is_digit(*at); at++)
		if (conversion.width < __INT_MAX__)
			conversion.width = 10 * conversion.width + *at - '0';
	if (!conversion.width)
		conversion.width = NO_WIDTH;
	for (; *at && strchr("hlLqjzt", *at); at++)
		conversion.size = *at != 'h' ? 8 : conversion.size ? 1 : 2;
	conversion.letter = *at;
	if (*at == 'p')
		conversion.size = sizeof(void *);
	if (stores && *at && *at != '%')
		conversion.target = *scan->targets++;
	scan->format = at + !!*at;
	return conversion;
}

static bool match(struct scan *scan, char wanted)
{
	scan->starved = peek(scan, 0) == EOF;
	return accept(scan, &(long){ 1 }, (unsigned char)wanted,
		      (unsigned char)wanted);
}

static bool convert(struct scan *scan, const struct conversion *conversion)
{
	char letter = conversion->letter;

	if (letter == 'n') {
		store_integer(conversion, scan->taken);
		return true;
	}
	if (letter != 'c' && letter != '[')
		skip_space(scan);
	scan->starved = peek(scan, 0) == EOF;
	if (scan->starved || !letter)
		return false;
	if (letter == '%')
		return match(scan, '%');
	if (strchr("cs[", letter))
		return scan_text(scan, conversion);
	if (strchr("aAeEfFgG", letter))
		return scan_real(scan, conversion);
	if (letter == 'p' && peek(scan, 0) == '(')
		return scan_null(scan, conversion);
	if (!strchr("diuoxXp", letter))
		return !posix_result(-EINVAL);
	return scan_integer(scan, conversion,
			    letter == 'i'		   ? 0 :
			    letter == 'o'		   ? 8 :
			    letter == 'd' || letter == 'u' ? 10 :
							     16,
			    letter == 'd' || letter == 'i');
}

static __attribute__((noinline)) long scan_format(FILE *stream, void *data)
{
	struct scan *scan = data;
	bool going = true;
	long stored = 0;

	scan->stream = stream;
	while (going && *scan->format) {
		char next = *scan->format++;
		struct conversion conversion;

		if (is_space(next)) {
			skip_space(scan);
		} else if (next != '%') {
			going = match(scan, next);
		} else {
			conversion = parse_conversion(scan);
			going = convert(scan, &conversion);
			stored += going && conversion.target &&
				  conversion.letter != 'n';
		}
	}
	return scan->starved && !stored ? EOF : stored;
}
LOCKED_FORM_OF(scan_format)

int ptxio_stream_scan(FILE *file, const char *format, const void *targets)
{
	struct scan scan = { .format = format, .targets = targets };

	return (int)scan_format_locked(file, &scan);
}

int ptxio_string_scan(const char *text, const char *format, const void *targets)
{
	struct scan scan = { .text = text,
			     .format = format,
			     .targets = targets };

	return (int)scan_format(NULL, &scan);
}

int fscanf(FILE *file, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(ptxio_stream_scan, file);
}

int scanf(const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(ptxio_stream_scan, stdin);
}

int sscanf(const char *text, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(ptxio_string_scan, text);
}

int vfscanf(FILE *file, const char *format, va_list list)
{
	return ptxio_stream_scan(file, format, list);
}

int vscanf(const char *format, va_list list)
{
	return ptxio_stream_scan(stdin, format, list);
}

int vsscanf(const char *text, const char *format, va_list list)
{
	return ptxio_string_scan(text, format, list);
}

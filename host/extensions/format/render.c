/*
 * The device's text never reaches the host's printf as a format: each
 * conversion is parsed, checked, and rebuilt from known characters.
 *
 * The device fetches a long text one window at a time, and sends the format
 * again for each. So padding is counted, not produced, outside the window.
 */
#include "host/extensions/format/render.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <ptxio/wire/format.h>

#define MOST_TEXT (64 << 20)
#define FIRST_CAPACITY 256

/* The C library is given a width or precision up to this just as it is. */
#define SMALL_FIELD 64
/* Holds a double's digits at the largest exact_precision(), and a little. */
#define FIELD_BYTES (2 * (SMALL_FIELD + DBL_MAX_EXP))

struct input {
	const char *at;
	size_t left;
	int largest_field;
};

/* Of all the text, only the bytes from @start to @end are stored. */
struct output {
	struct ptxio_renderer *renderer;
	uint64_t start, end;
	uint64_t length; /* so far */
	bool out_of_memory;
};

/* A number, character or pointer, and the format that prints it. */
struct value {
	const struct ptxio_conversion *conversion;
	char format[16];
	union {
		unsigned long long bits;
		double real;
		void *pointer;
	} as;
};

/* What the C library made of a value. */
struct field {
	size_t length;
	char text[FIELD_BYTES];
};

/* @count copies of @fill, to be inserted before byte @at of a field. */
struct run {
	size_t at, count;
	char fill;
};

int ptxio_renderer_init(struct ptxio_renderer *renderer)
{
	*renderer = (struct ptxio_renderer){
		.text = malloc(FIRST_CAPACITY),
		.capacity = FIRST_CAPACITY,
		.limit = MOST_TEXT,
		.c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0),
	};
	return renderer->text && renderer->c_locale ? 0 : -ENOMEM;
}

void ptxio_renderer_release(struct ptxio_renderer *renderer)
{
	if (renderer->c_locale)
		freelocale(renderer->c_locale);
	free(renderer->text);
}

static const char *skip(struct input *input, size_t size)
{
	const char *start = input->at;

	if (size > input->left)
		return NULL;
	input->at += size;
	input->left -= size;
	return start;
}

static bool take(struct input *input, void *value, size_t size)
{
	const char *bytes = skip(input, size);

	if (bytes)
		memcpy(value, bytes, size);
	return bytes;
}

static bool reserve(struct ptxio_renderer *renderer, size_t size)
{
	size_t capacity = MAX(size, 2 * renderer->capacity);
	char *text;

	if (size <= renderer->capacity)
		return true;
	text = realloc(renderer->text, capacity);
	if (!text)
		return false;
	renderer->text = text;
	renderer->capacity = capacity;
	return true;
}

/* Adds @size @bytes to the text or, if @bytes is NULL, copies of @fill. */
static void append(struct output *output, const char *bytes, char fill,
		   size_t size)
{
	struct ptxio_renderer *renderer = output->renderer;
	uint64_t before = output->length;
	uint64_t from = MAX(before, output->start);
	uint64_t to = MIN(before + size, output->end);

	output->length += size;
	if (from >= to || output->out_of_memory)
		return;
	if (!reserve(renderer, renderer->size + (to - from))) {
		output->out_of_memory = true;
		return;
	}
	if (bytes)
		memcpy(renderer->text + renderer->size, bytes + (from - before),
		       to - from);
	else
		memset(renderer->text + renderer->size, fill, to - from);
	renderer->size += to - from;
}

static void put(struct output *output, const char *bytes, size_t size)
{
	append(output, bytes, 0, size);
}

static void repeat(struct output *output, char fill, size_t count)
{
	append(output, NULL, fill, count);
}

/* Replaces each * by its argument, and a negative width by the flag. */
static int take_fields(struct input *input, struct ptxio_conversion *conversion)
{
	if (conversion->width == PTXIO_FIELD_STAR &&
	    !take(input, &conversion->width, sizeof(conversion->width)))
		return -EINVAL;
	if (conversion->precision == PTXIO_FIELD_STAR &&
	    !take(input, &conversion->precision, sizeof(conversion->precision)))
		return -EINVAL;
	if (llabs(conversion->width) > input->largest_field ||
	    (conversion->precision > input->largest_field &&
	     conversion->kind != PTXIO_ARGUMENT_STRING))
		return -EOVERFLOW;
	if (conversion->width < 0) {
		conversion->flags |= PTXIO_FLAG_LEFT;
		conversion->width = -conversion->width;
	}
	if (conversion->precision < 0)
		conversion->precision = PTXIO_FIELD_ABSENT;
	return 0;
}

/* A string's padding goes before its first piece, or after its last. */
static void put_piece(struct output *output,
		      const struct ptxio_conversion *conversion,
		      const struct ptxio_string_piece *piece, const char *bytes)
{
	bool left = conversion->flags & PTXIO_FLAG_LEFT;
	size_t padding = 0;

	if (piece->length < (uint64_t)conversion->width &&
	    (piece->marks & (left ? PTXIO_PIECE_LAST : PTXIO_PIECE_FIRST)))
		padding = conversion->width - piece->length;
	repeat(output, ' ', left ? 0 : padding);
	put(output, bytes, piece->size);
	repeat(output, ' ', left ? padding : 0);
}

/* As glibc: all of "(null)", or nothing if the precision would cut it. */
static void put_null(struct output *output,
		     const struct ptxio_conversion *conversion)
{
	bool fits = conversion->precision < 0 || conversion->precision >= 6;
	struct ptxio_string_piece piece = {
		.length = fits ? 6 : 0,
		.size = fits ? 6 : 0,
		.marks = PTXIO_PIECE_FIRST | PTXIO_PIECE_LAST,
	};

	put_piece(output, conversion, &piece, "(null)");
}

static int render_string(struct output *output, struct input *input,
			 const struct ptxio_conversion *conversion)
{
	struct ptxio_string_piece piece;
	const char *bytes;

	if (!take(input, &piece, sizeof(piece)) ||
	    !(bytes = skip(input, piece.size)))
		return -EINVAL;
	if (piece.marks & PTXIO_PIECE_NOT_ASCII)
		return -EILSEQ;
	if (piece.marks & PTXIO_PIECE_NULL)
		put_null(output, conversion);
	else
		put_piece(output, conversion, &piece, bytes);
	return 0;
}

/* Writes "%FLAGS*.*SIZE LETTER". */
static void rebuild(char format[16], const struct ptxio_conversion *conversion)
{
	static const char *const sizes[] = {
		[1] = "hh", [2] = "h", [4] = "", [8] = "ll"
	};

	*format++ = '%';
	for (int i = 0; PTXIO_FLAG_CHARACTERS[i]; i++)
		if (conversion->flags & (1 << i))
			*format++ = PTXIO_FLAG_CHARACTERS[i];
	format = stpcpy(format, "*.*");
	if (conversion->kind == PTXIO_ARGUMENT_INTEGER)
		format = stpcpy(format, sizes[conversion->size]);
	format[0] = conversion->letter;
	format[1] = '\0';
}

static bool print_field(struct field *field, const struct value *value,
			int width, int precision)
{
	const char *format = value->format;
	int kind = value->conversion->kind, length;

	if (kind == PTXIO_ARGUMENT_DOUBLE)
		length = snprintf(field->text, sizeof(field->text), format,
				  width, precision, value->as.real);
	else if (kind == PTXIO_ARGUMENT_POINTER)
		length = snprintf(field->text, sizeof(field->text), format,
				  width, precision, value->as.pointer);
	else if (kind == PTXIO_ARGUMENT_INTEGER && value->conversion->size == 8)
		length = snprintf(field->text, sizeof(field->text), format,
				  width, precision, value->as.bits);
	else
		length = snprintf(field->text, sizeof(field->text), format,
				  width, precision, (int)value->as.bits);
	field->length = length;
	return length >= 0 && field->length < sizeof(field->text);
}

/* A precision that shows every digit of @value: any more only adds zeros. */
static int exact_precision(const struct value *value)
{
	int exponent = 0;

	if (value->conversion->kind == PTXIO_ARGUMENT_DOUBLE &&
	    isfinite(value->as.real))
		(void)frexp(value->as.real, &exponent);
	return SMALL_FIELD + abs(exponent);
}

/*
 * Prints @value again, with one more of width or precision than @field had.
 * The byte that this adds, if any, shows what fills the field, and where.
 */
static bool find_run(struct run *run, const struct field *field,
		     const struct value *value, int width, int precision)
{
	struct field longer;

	if (!print_field(&longer, value, width, precision))
		return false;
	run->at = 0;
	while (run->at < field->length &&
	       field->text[run->at] == longer.text[run->at])
		run->at++;
	run->fill = longer.text[run->at];
	if (longer.length == field->length)
		run->count = 0;
	return true;
}

static void put_with_runs(struct output *output, const struct field *field,
			  const struct run *first, const struct run *second)
{
	put(output, field->text, first->at);
	repeat(output, first->fill, first->count);
	put(output, field->text + first->at, second->at - first->at);
	repeat(output, second->fill, second->count);
	put(output, field->text + second->at, field->length - second->at);
}

/* Takes the same work whatever the width and precision are. */
static int render_large(struct output *output, const struct value *value)
{
	const struct ptxio_conversion *conversion = value->conversion;
	int precision = MIN(conversion->precision, exact_precision(value));
	struct run zeros = { .count = conversion->precision - precision };
	struct run padding = { 0 };
	struct field field;

	if (!print_field(&field, value, 0, precision))
		return -ENOMEM;
	zeros.at = field.length;
	if (zeros.count && !find_run(&zeros, &field, value, 0, precision + 1))
		return -ENOMEM;
	if ((size_t)conversion->width > field.length + zeros.count) {
		padding.count = conversion->width - field.length - zeros.count;
		if (!find_run(&padding, &field, value, (int)field.length + 1,
			      precision))
			return -ENOMEM;
	}
	if (padding.at < zeros.at)
		put_with_runs(output, &field, &padding, &zeros);
	else
		put_with_runs(output, &field, &zeros, &padding);
	return 0;
}

static int render_value(struct output *output, struct input *input,
			const struct ptxio_conversion *conversion)
{
	struct value value = { .conversion = conversion };
	struct field field;

	if (!take(input, &value.as, sizeof(value.as)))
		return -EINVAL;
	if (conversion->kind == PTXIO_ARGUMENT_CHARACTER &&
	    conversion->size == 8 && value.as.bits > 127)
		return -EILSEQ;
	rebuild(value.format, conversion);
	if (conversion->width > SMALL_FIELD ||
	    conversion->precision > SMALL_FIELD)
		return render_large(output, &value);
	if (!print_field(&field, &value, conversion->width,
			 conversion->precision))
		return -ENOMEM;
	put(output, field.text, field.length);
	return 0;
}

static int render_conversion(struct output *output, struct input *input)
{
	struct ptxio_conversion conversion =
		ptxio_parse_conversion(input->at, input->left);
	const char *text = skip(input, conversion.length);
	int status;

	if (!text || conversion.kind == PTXIO_ARGUMENT_COUNT)
		return -EINVAL;
	if (conversion.kind == PTXIO_ARGUMENT_INVALID) {
		put(output, text, conversion.length);
		return 0;
	}
	if (conversion.kind == PTXIO_ARGUMENT_PERCENT) {
		put(output, "%", 1);
		return 0;
	}
	status = take_fields(input, &conversion);
	if (status < 0)
		return status;
	return conversion.kind == PTXIO_ARGUMENT_STRING ?
		       render_string(output, input, &conversion) :
		       render_value(output, input, &conversion);
}

static int render_next(struct output *output, struct input *input)
{
	const char *percent = memchr(input->at, '%', input->left);
	size_t plain = percent ? (size_t)(percent - input->at) : input->left;

	if (!plain)
		return render_conversion(output, input);
	put(output, input->at, plain);
	skip(input, plain);
	return 0;
}

int64_t ptxio_render_window(struct ptxio_renderer *renderer, const char *packed,
			    size_t size, uint64_t offset, uint32_t count)
{
	uint64_t limit = renderer->limit, start = MIN(offset, limit);
	struct input input = { packed, size, renderer->limit };
	struct output output = { .renderer = renderer,
				 .start = start,
				 .end = MIN(start + count, limit) };
	locale_t previous = uselocale(renderer->c_locale);
	int status = 0;

	renderer->size = 0;
	while (input.left && status == 0) {
		status = render_next(&output, &input);
		if (output.length > limit)
			status = -EOVERFLOW;
		else if (output.out_of_memory)
			status = -ENOMEM;
	}
	uselocale(previous);
	if (status == 0)
		return (int64_t)output.length;
	renderer->size = 0;
	return status;
}

int64_t ptxio_render_format(struct ptxio_renderer *renderer, const char *packed,
			    size_t size)
{
	return ptxio_render_window(renderer, packed, size, 0, UINT32_MAX);
}

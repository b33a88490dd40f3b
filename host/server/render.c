/*
 * The device's text never reaches the host's printf as a format: each
 * conversion is parsed, checked, and rebuilt from known characters.
 */
#include "host/server/render.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <ptxio/wire/format.h>

#define MOST_TEXT (64 << 20)

struct input {
	const char *at;
	size_t left;
	int largest_field;
};

int ptxio_renderer_init(struct ptxio_renderer *renderer)
{
	*renderer = (struct ptxio_renderer){ .limit = MOST_TEXT };
	renderer->stream = open_memstream(&renderer->text, &renderer->size);
	renderer->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	return renderer->stream && renderer->c_locale ? 0 : -ENOMEM;
}

void ptxio_renderer_release(struct ptxio_renderer *renderer)
{
	if (renderer->stream)
		(void)fclose(renderer->stream);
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

static int put(FILE *stream, const char *bytes, size_t size)
{
	return fwrite(bytes, 1, size, stream) == size ? 0 : -ENOMEM;
}

static int printed(int length)
{
	return length < 0 ? -ENOMEM : 0;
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
	return 0;
}

/* As glibc: all of "(null)", or nothing if the precision would cut it. */
static int render_null(FILE *stream, const struct ptxio_conversion *conversion)
{
	bool fits = conversion->precision < 0 || conversion->precision >= 6;
	bool left = conversion->flags & PTXIO_FLAG_LEFT;

	return printed(fprintf(stream, "%*s",
			       left ? -conversion->width : conversion->width,
			       fits ? "(null)" : ""));
}

static int render_string(FILE *stream, struct input *input,
			 const struct ptxio_conversion *conversion)
{
	bool left = conversion->flags & PTXIO_FLAG_LEFT;
	struct ptxio_string_piece piece;
	const char *bytes;
	int padding = 0;

	if (!take(input, &piece, sizeof(piece)) ||
	    !(bytes = skip(input, piece.size)))
		return -EINVAL;
	if (piece.marks & PTXIO_PIECE_NOT_ASCII)
		return -EILSEQ;
	if (piece.marks & PTXIO_PIECE_NULL)
		return render_null(stream, conversion);
	if (piece.length < (uint64_t)conversion->width &&
	    (piece.marks & (left ? PTXIO_PIECE_LAST : PTXIO_PIECE_FIRST)))
		padding = conversion->width - (int)piece.length;
	if (fprintf(stream, "%*s", left ? 0 : padding, "") < 0 ||
	    put(stream, bytes, piece.size) < 0)
		return -ENOMEM;
	return printed(fprintf(stream, "%*s", left ? padding : 0, ""));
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

static int render_value(FILE *stream, struct input *input,
			const struct ptxio_conversion *conversion)
{
	int width = conversion->width;
	int precision = conversion->precision < 0 ? -1 : conversion->precision;
	bool is_long = conversion->size == 8;
	char format[16];
	union {
		unsigned long long bits;
		double real;
		void *pointer;
	} value;

	if (!take(input, &value, sizeof(value)))
		return -EINVAL;
	rebuild(format, conversion);
	if (conversion->kind == PTXIO_ARGUMENT_DOUBLE)
		return printed(
			fprintf(stream, format, width, precision, value.real));
	if (conversion->kind == PTXIO_ARGUMENT_POINTER)
		return printed(fprintf(stream, format, width, precision,
				       value.pointer));
	if (conversion->kind == PTXIO_ARGUMENT_INTEGER && is_long)
		return printed(
			fprintf(stream, format, width, precision, value.bits));
	/* What is left and long is %lc. */
	if (is_long && value.bits > 127)
		return -EILSEQ;
	return printed(
		fprintf(stream, format, width, precision, (int)value.bits));
}

static int render_conversion(FILE *stream, struct input *input)
{
	struct ptxio_conversion conversion =
		ptxio_parse_conversion(input->at, input->left);
	const char *text = skip(input, conversion.length);
	int status;

	if (!text || conversion.kind == PTXIO_ARGUMENT_COUNT)
		return -EINVAL;
	if (conversion.kind == PTXIO_ARGUMENT_INVALID)
		return put(stream, text, conversion.length);
	if (conversion.kind == PTXIO_ARGUMENT_PERCENT)
		return put(stream, "%", 1);
	status = take_fields(input, &conversion);
	if (status < 0)
		return status;
	return conversion.kind == PTXIO_ARGUMENT_STRING ?
		       render_string(stream, input, &conversion) :
		       render_value(stream, input, &conversion);
}

static int render_next(FILE *stream, struct input *input)
{
	const char *start = input->at;
	const char *percent = memchr(start, '%', input->left);
	size_t plain = percent ? (size_t)(percent - start) : input->left;

	if (!plain)
		return render_conversion(stream, input);
	skip(input, plain);
	return put(stream, start, plain);
}

int64_t ptxio_render_format(struct ptxio_renderer *renderer, const char *packed,
			    size_t size)
{
	struct input input = { packed, size, renderer->limit };
	locale_t previous = uselocale(renderer->c_locale);
	int status = 0;

	clearerr(renderer->stream);
	if (fseek(renderer->stream, 0, SEEK_SET) != 0)
		status = -ENOMEM;
	while (input.left && status == 0) {
		status = render_next(renderer->stream, &input);
		if (ftell(renderer->stream) > renderer->limit)
			status = -EOVERFLOW;
	}
	uselocale(previous);
	if (fflush(renderer->stream) != 0)
		return -ENOMEM;
	return status < 0 ? status : ftell(renderer->stream);
}

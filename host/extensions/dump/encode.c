#include "host/extensions/dump/encode.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NPY_MAGIC "\x93NUMPY\x01\x00"
#define NPY_PREFIX_SIZE 10
#define NPY_ALIGNMENT 64

/* Else an array of no bytes could ask for a file of any number of lines. */
#define MAX_EMPTY_ROWS (1 << 20)

#define LARGEST_ELEMENT 16

/* The array's elements, one at a time. */
struct reader {
	const struct ptxio_array *array;
	FILE *source;
	const atomic_bool *stop;
	size_t left; /* bytes */
	unsigned char element[LARGEST_ELEMENT];
};

static bool read_element(struct reader *reader)
{
	size_t size = reader->array->as.type.size;

	if (!reader->left ||
	    atomic_load_explicit(reader->stop, memory_order_relaxed) ||
	    !fread_unlocked(reader->element, size, 1, reader->source))
		return false;
	reader->left -= size;
	return true;
}

size_t ptxio_npy_header(const struct ptxio_array *array,
			char header[PTXIO_NPY_HEADER_MAX])
{
	struct ptxio_dump_type type = array->as.type;
	char *text = header + NPY_PREFIX_SIZE;
	int length, padded;

	if (array->as.format != PTXIO_DUMP_NPY &&
	    array->as.format != PTXIO_DUMP_NPY_FORTRAN)
		return 0;
	length = sprintf(text,
			 "{'descr': '%c%c%u', 'fortran_order': %s, "
			 "'shape': (",
			 type.size == 1 ? '|' : '<', type.letter, type.size,
			 array->as.format == PTXIO_DUMP_NPY ? "False" : "True");
	for (unsigned int i = 0; i < array->rank; i++)
		length += sprintf(text + length, "%s%zu", i ? ", " : "",
				  array->shape[i]);
	length += sprintf(text + length, "%s), }", array->rank == 1 ? "," : "");
	padded = length + NPY_ALIGNMENT -
		 (NPY_PREFIX_SIZE + length) % NPY_ALIGNMENT;

	memset(text + length, ' ', padded - length);
	text[padded - 1] = '\n';
	memcpy(header, NPY_MAGIC, sizeof(NPY_MAGIC) - 1);
	text[-2] = (char)(padded & 0xff);
	text[-1] = (char)(padded >> 8);
	return NPY_PREFIX_SIZE + padded;
}

static uint64_t load_unsigned(const unsigned char *bytes, unsigned int size)
{
	uint64_t bits = 0;

	memcpy(&bits, bytes, size);
	return bits;
}

static int64_t load_signed(const unsigned char *bytes, unsigned int size)
{
	uint64_t sign = (uint64_t)1 << (8 * size - 1);

	return (int64_t)((load_unsigned(bytes, size) ^ sign) - sign);
}

static double widen_half(unsigned int bits)
{
	unsigned int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
	double magnitude = fraction * 0x1p-24;

	if (exponent == 0x1f)
		magnitude = fraction ? NAN : INFINITY;
	else if (exponent)
		magnitude = (fraction + 0x400) * 0x1p-25 * (1U << exponent);
	return bits & 0x8000 ? -magnitude : magnitude;
}

static double load_real(const unsigned char *bytes, unsigned int size)
{
	union {
		uint64_t bits;
		float narrow;
		double wide;
	} value = { load_unsigned(bytes, size) };

	if (size == 2)
		return widen_half(value.bits);
	return size == 4 ? value.narrow : value.wide;
}

/* Takes more than the type's sure digits only to read back the same value. */
static void print_real(FILE *stream, const unsigned char *bytes,
		       unsigned int size, bool with_sign)
{
	double value = load_real(bytes, size);
	int digits = size == 8 ? DBL_DIG : FLT_DIG;
	char text[32];

	if (isnan(value)) {
		(void)fputs(with_sign ? "+nan" : "nan", stream);
		return;
	}
	do
		(void)snprintf(text, sizeof(text), with_sign ? "%+.*g" : "%.*g",
			       digits++, value);
	while (size != 2 &&
	       value != (size == 8 ? strtod(text, NULL) : strtof(text, NULL)));
	(void)fputs(text, stream);
}

static void print_element(FILE *stream, const unsigned char *bytes,
			  struct ptxio_dump_type type)
{
	switch (type.letter) {
	case 'b':
		(void)fputc(*bytes ? '1' : '0', stream);
		break;
	case 'i':
		(void)fprintf(stream, "%" PRId64,
			      load_signed(bytes, type.size));
		break;
	case 'u':
		(void)fprintf(stream, "%" PRIu64,
			      load_unsigned(bytes, type.size));
		break;
	case 'f':
		print_real(stream, bytes, type.size, false);
		break;
	default:
		print_real(stream, bytes, type.size / 2, false);
		print_real(stream, bytes + type.size / 2, type.size / 2, true);
		(void)fputc('j', stream);
	}
}

static void encode_csv(struct reader *reader, FILE *stream)
{
	const struct ptxio_array *array = reader->array;

	for (size_t row = 0; row < array->shape[0] && !ferror(stream); row++) {
		for (size_t column = 0; column < array->shape[1]; column++) {
			if (!read_element(reader))
				return;
			if (column)
				(void)fputc(',', stream);
			print_element(stream, reader->element, array->as.type);
		}
		(void)fputc('\n', stream);
	}
}

static double value_of(const struct reader *reader)
{
	const unsigned char *bytes = reader->element;
	struct ptxio_dump_type type = reader->array->as.type;

	switch (type.letter) {
	case 'b':
		return *bytes != 0;
	case 'i':
		return (double)load_signed(bytes, type.size);
	case 'u':
		return (double)load_unsigned(bytes, type.size);
	default:
		return load_real(bytes, type.size);
	}
}

struct range {
	double low, high;
};

/* Reads with a copy of the reader, so the source has to be rewound. */
static struct range range_of(struct reader reader)
{
	const struct ptxio_array *array = reader.array;
	struct range range = { DBL_MAX, -DBL_MAX };

	if (array->as.low != array->as.high)
		return (struct range){ array->as.low, array->as.high };
	while (read_element(&reader)) {
		double value = value_of(&reader);

		if (isfinite(value) && value < range.low)
			range.low = value;
		if (isfinite(value) && value > range.high)
			range.high = value;
	}
	return range.low <= range.high ? range : (struct range){ 0, 0 };
}

/* Where @value lies in the range, from 0 to 1. NaN gives 0. */
static double level_of(double value, struct range range)
{
	double scale = isinf(range.high - range.low) ? 0.5 : 1;
	double level = (scale * value - scale * range.low) /
		       (scale * range.high - scale * range.low);

	if (level >= 1)
		return 1;
	return level > 0 ? level : 0;
}

/* Brightness rises all the way, and nothing on the way is green. */
static void put_colour(FILE *stream, double value, double level)
{
	static const unsigned char not_a_number[3] = { 0, 255, 0 };
	static const unsigned char stops[5][3] = { { 0, 0, 0 },
						   { 64, 0, 160 },
						   { 224, 32, 64 },
						   { 255, 176, 0 },
						   { 255, 255, 255 } };
	int stop = level < 1 ? (int)(4 * level) : 3;
	double part = 4 * level - stop;

	for (int i = 0; i < 3; i++) {
		double mixed =
			(1 - part) * stops[stop][i] + part * stops[stop + 1][i];

		(void)putc_unlocked(isnan(value) ? not_a_number[i] :
						   (int)(mixed + 0.5),
				    stream);
	}
}

static void encode_image(struct reader *reader, FILE *stream)
{
	const struct ptxio_array *array = reader->array;
	bool grey = array->as.format == PTXIO_DUMP_PGM;
	struct range range = range_of(*reader);

	if (ferror(reader->source) || fseek(reader->source, 0, SEEK_SET) != 0)
		return;
	(void)fprintf(stream, "P%c\n%zu %zu\n255\n", grey ? '5' : '6',
		      array->shape[1], array->shape[0]);
	while (read_element(reader)) {
		double value = value_of(reader);
		double level = level_of(value, range);

		if (grey)
			(void)putc_unlocked((int)(255 * level + 0.5), stream);
		else
			put_colour(stream, value, level);
	}
}

bool ptxio_array_is_valid(const struct ptxio_array *array)
{
	if (!ptxio_dump_type_is_valid(array->as.type) ||
	    ptxio_array_size(array->as.type.size, array->rank, array->shape) !=
		    (ptxio_i64)array->size)
		return false;
	switch (array->as.format) {
	case PTXIO_DUMP_NPY:
	case PTXIO_DUMP_NPY_FORTRAN:
		return true;
	case PTXIO_DUMP_CSV:
		return array->rank == 2 &&
		       (array->size || array->shape[0] <= MAX_EMPTY_ROWS);
	case PTXIO_DUMP_PGM:
	case PTXIO_DUMP_PPM:
		return array->rank == 2 && array->size &&
		       array->as.type.letter != 'c' &&
		       isfinite(array->as.low) && isfinite(array->as.high);
	default:
		return false;
	}
}

int ptxio_array_encode(const struct ptxio_array *array, FILE *source,
		       FILE *stream, const atomic_bool *stop)
{
	struct reader reader = { array, source, stop, array->size, { 0 } };

	if (array->as.format == PTXIO_DUMP_CSV)
		encode_csv(&reader, stream);
	else
		encode_image(&reader, stream);
	return reader.left ? -EIO : 0;
}

#include "host/dump/encode.h"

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

static void encode_npy(const struct ptxio_array *array, FILE *stream)
{
	char header[64 + PTXIO_DUMP_MAX_RANK * sizeof("9223372036854775807, ")];
	struct ptxio_dump_type type = array->as.type;
	int length, padded;

	length = sprintf(header,
			 "{'descr': '%c%c%u', 'fortran_order': %s, "
			 "'shape': (",
			 type.size == 1 ? '|' : '<', type.letter, type.size,
			 array->as.format == PTXIO_DUMP_NPY ? "False" : "True");
	for (unsigned int i = 0; i < array->rank; i++)
		length += sprintf(header + length, "%s%zu", i ? ", " : "",
				  array->shape[i]);
	length +=
		sprintf(header + length, "%s), }", array->rank == 1 ? "," : "");
	padded = length + NPY_ALIGNMENT -
		 (NPY_PREFIX_SIZE + length) % NPY_ALIGNMENT;

	(void)fwrite(NPY_MAGIC, 1, sizeof(NPY_MAGIC) - 1, stream);
	(void)fprintf(stream, "%c%c%-*s\n", padded & 0xff, padded >> 8,
		      padded - 1, header);
	(void)fwrite(array->bytes, 1, array->size, stream);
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

static void encode_csv(const struct ptxio_array *array, FILE *stream)
{
	const unsigned char *at = array->bytes;

	for (size_t row = 0; row < array->shape[0]; row++) {
		for (size_t column = 0; column < array->shape[1]; column++) {
			if (column)
				(void)fputc(',', stream);
			print_element(stream, at, array->as.type);
			at += array->as.type.size;
		}
		(void)fputc('\n', stream);
	}
}

static double value_at(const struct ptxio_array *array, size_t offset)
{
	const unsigned char *bytes = array->bytes + offset;
	struct ptxio_dump_type type = array->as.type;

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

static struct range range_of(const struct ptxio_array *array)
{
	struct range range = { DBL_MAX, -DBL_MAX };

	if (array->as.low != array->as.high)
		return (struct range){ array->as.low, array->as.high };
	for (size_t at = 0; at < array->size; at += array->as.type.size) {
		double value = value_at(array, at);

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

static void encode_image(const struct ptxio_array *array, FILE *stream)
{
	bool grey = array->as.format == PTXIO_DUMP_PGM;
	struct range range = range_of(array);

	(void)fprintf(stream, "P%c\n%zu %zu\n255\n", grey ? '5' : '6',
		      array->shape[1], array->shape[0]);
	for (size_t at = 0; at < array->size; at += array->as.type.size) {
		double value = value_at(array, at);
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

void ptxio_array_encode(const struct ptxio_array *array, FILE *stream)
{
	if (array->as.format == PTXIO_DUMP_NPY ||
	    array->as.format == PTXIO_DUMP_NPY_FORTRAN)
		encode_npy(array, stream);
	else if (array->as.format == PTXIO_DUMP_CSV)
		encode_csv(array, stream);
	else
		encode_image(array, stream);
}

/* Numbers from text. long and long long are one type on this target. */
#include <ptxio/posix.h>

#include "../strtod.h"
#include "characters.h"
#include "result.h"

struct number {
	unsigned long magnitude;
	bool negative, overflowed;
};

static const char *skip_base_prefix(const char *text, int *base)
{
	if ((*base == 0 || *base == 16) && text[0] == '0' &&
	    (text[1] | 0x20) == 'x' && digit_value(text[2]) < 16) {
		*base = 16;
		return text + 2;
	}
	if (*base == 0)
		*base = text[0] == '0' ? 8 : 10;
	return text;
}

static struct number scan_number(const char *text, char **end, int base)
{
	struct number number = { 0 };
	const char *at = text, *digits;

	if (base < 0 || base == 1 || base > LARGEST_BASE) {
		errno = EINVAL;
		return number;
	}
	while (is_space(*at))
		at++;
	if (*at == '+' || *at == '-')
		number.negative = *at++ == '-';
	digits = skip_base_prefix(at, &base);
	for (at = digits; digit_value(*at) < base; at++)
		if (__builtin_umull_overflow(number.magnitude, base,
					     &number.magnitude) ||
		    __builtin_uaddl_overflow(number.magnitude, digit_value(*at),
					     &number.magnitude))
			number.overflowed = true;
	if (end)
		*end = (char *)(at == digits ? text : at);
	return number;
}

unsigned long strtoul(const char *text, char **end, int base)
{
	struct number number = scan_number(text, end, base);

	if (number.overflowed) {
		errno = ERANGE;
		return ~0ul;
	}
	return number.negative ? -number.magnitude : number.magnitude;
}

long strtol(const char *text, char **end, int base)
{
	struct number number = scan_number(text, end, base);
	unsigned long limit = (unsigned long)__LONG_MAX__ + number.negative;

	if (number.overflowed || number.magnitude > limit) {
		errno = ERANGE;
		number.magnitude = limit;
	}
	return (long)(number.negative ? -number.magnitude : number.magnitude);
}

unsigned long long strtoull(const char *text, char **end, int base)
{
	return strtoul(text, end, base);
}

long long strtoll(const char *text, char **end, int base)
{
	return strtol(text, end, base);
}

int atoi(const char *text)
{
	return (int)strtol(text, NULL, 10);
}

long atol(const char *text)
{
	return strtol(text, NULL, 10);
}

long long atoll(const char *text)
{
	return strtol(text, NULL, 10);
}

static struct ptxio_real read_real(const char *text, char **end)
{
	struct ptxio_real real = { 0 };
	const char *start = text;
	long length = 0;

	while (is_space(*start))
		start++;
	while (length < PTXIO_PATH_MAX &&
	       continues_real(length ? start[length - 1] : 0, start[length]))
		length++;
	if (length)
		length = posix_result(ptxio_strtod(start, length, &real));
	if (end)
		*end = (char *)(length > 0 ? start + length : text);
	return real;
}

double strtod(const char *text, char **end)
{
	struct ptxio_real real = read_real(text, end);

	if (real.double_out_of_range)
		errno = ERANGE;
	return real.as_double;
}

float strtof(const char *text, char **end)
{
	struct ptxio_real real = read_real(text, end);

	if (real.float_out_of_range)
		errno = ERANGE;
	return real.as_float;
}

double atof(const char *text)
{
	return strtod(text, NULL);
}

int abs(int value)
{
	return value < 0 ? -value : value;
}

long labs(long value)
{
	return value < 0 ? -value : value;
}

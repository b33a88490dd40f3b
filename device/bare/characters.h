/* The classes of characters that numbers are read by. */
#ifndef PTXIO_BARE_CHARACTERS_H
#define PTXIO_BARE_CHARACTERS_H

#include <stdbool.h>

#define LARGEST_BASE 36

static inline bool is_space(int character)
{
	return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline bool is_digit(int character)
{
	return character >= '0' && character <= '9';
}

static inline bool is_letter(int character)
{
	return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

/* For what is no digit, a value that is too large in every base. */
static inline int digit_value(int character)
{
	if (is_digit(character))
		return character - '0';
	return is_letter(character) ? (character | 0x20) - 'a' + 10 :
				      LARGEST_BASE;
}

/* Whether text for strtod may have @character after @previous. */
static inline bool continues_real(int previous, int character)
{
	/* As in "-nan(ind)". */
	if (previous == ')')
		return false;
	if (character == '(')
		return (previous | 0x20) == 'n';
	if (character == '+' || character == '-')
		return !previous || (previous | 0x20) == 'e' ||
		       (previous | 0x20) == 'p';
	return is_digit(character) || is_letter(character) ||
	       character == '.' || character == '_' || character == ')';
}

#endif

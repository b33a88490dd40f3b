/* str* and mem*. */
#include <ptxio/detail/format.h>
#include <ptxio/posix.h>

#define UNLIMITED ((size_t)-1)

void *memchr(const void *bytes, int wanted, size_t size)
{
	for (const unsigned char *at = bytes; size--; at++)
		if (*at == (unsigned char)wanted)
			return (void *)at;
	return NULL;
}

int memcmp(const void *left, const void *right, size_t size)
{
	for (const unsigned char *a = left, *b = right; size--; a++, b++)
		if (*a != *b)
			return *a - *b;
	return 0;
}

static void *copy_upwards(void *to, const void *from, size_t size)
{
	size_t at = 0;

	if (((size_t)to | (size_t)from) % 8 == 0)
		for (; size - at >= 8; at += 8)
			*(ptxio_any64 *)(to + at) =
				*(const ptxio_any64 *)(from + at);
	for (; at < size; at++)
		((char *)to)[at] = ((const char *)from)[at];
	return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
	return copy_upwards(to, from, size);
}

void *memmove(void *to, const void *from, size_t size)
{
	if ((size_t)to - (size_t)from >= size)
		return copy_upwards(to, from, size);
	while (size--)
		((char *)to)[size] = ((const char *)from)[size];
	return to;
}

void *memset(void *bytes, int value, size_t size)
{
	ptxio_u64 word = (unsigned char)value * 0x0101010101010101ull;
	size_t at = 0;

	if ((size_t)bytes % 8 == 0)
		for (; size - at >= 8; at += 8)
			*(ptxio_any64 *)(bytes + at) = word;
	for (; at < size; at++)
		((char *)bytes)[at] = (char)value;
	return bytes;
}

size_t strnlen(const char *string, size_t limit)
{
	size_t length = 0;

	while (length < limit && string[length])
		length++;
	return length;
}

size_t strlen(const char *string)
{
	return strnlen(string, UNLIMITED);
}

int strncmp(const char *left, const char *right, size_t limit)
{
	for (; limit--; left++, right++)
		if (*left != *right || !*left)
			return (unsigned char)*left - (unsigned char)*right;
	return 0;
}

int strcmp(const char *left, const char *right)
{
	return strncmp(left, right, UNLIMITED);
}

char *stpcpy(char *to, const char *from)
{
	while ((*to = *from++))
		to++;
	return to;
}

char *strcpy(char *to, const char *from)
{
	stpcpy(to, from);
	return to;
}

char *strncpy(char *to, const char *from, size_t size)
{
	size_t length = strnlen(from, size);

	memset(to + length, 0, size - length);
	return copy_upwards(to, from, length);
}

char *strncat(char *to, const char *from, size_t limit)
{
	size_t length = strnlen(from, limit);
	char *end = copy_upwards(to + strlen(to), from, length);

	end[length] = '\0';
	return to;
}

char *strcat(char *to, const char *from)
{
	return strncat(to, from, UNLIMITED);
}

char *strchr(const char *string, int wanted)
{
	for (; *string != (char)wanted; string++)
		if (!*string)
			return NULL;
	return (char *)string;
}

char *strrchr(const char *string, int wanted)
{
	const char *last = NULL;

	do {
		if (*string == (char)wanted)
			last = string;
	} while (*string++);
	return (char *)last;
}

char *strstr(const char *string, const char *wanted)
{
	size_t length = strlen(wanted);

	do {
		if (strncmp(string, wanted, length) == 0)
			return (char *)string;
	} while (*string++);
	return NULL;
}

static size_t span(const char *string, const char *set, bool inside)
{
	size_t length = 0;

	while (string[length] && !!strchr(set, string[length]) == inside)
		length++;
	return length;
}

size_t strspn(const char *string, const char *set)
{
	return span(string, set, true);
}

size_t strcspn(const char *string, const char *set)
{
	return span(string, set, false);
}

char *strpbrk(const char *string, const char *set)
{
	string += span(string, set, false);
	return *string ? (char *)string : NULL;
}

char *strtok_r(char *string, const char *separators, char **rest)
{
	char *token = string ? string : *rest;

	if (!token)
		return NULL;
	token += span(token, separators, true);
	*rest = token + span(token, separators, false);
	if (**rest)
		*(*rest)++ = '\0';
	return *token ? token : NULL;
}

char *strtok(char *string, const char *separators)
{
	static char *rest;

	return strtok_r(string, separators, &rest);
}

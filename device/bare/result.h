/* How the calls return. Only here does a negated error become errno. */
#ifndef PTXIO_BARE_RESULT_H
#define PTXIO_BARE_RESULT_H

#include <ptxio/bare/errno.h>

static inline long posix_result(long result)
{
	if (result >= 0)
		return result;
	errno = (int)-result;
	return -1;
}

/* Ends a variadic function, whose last named parameter is `format`. */
#define RETURN_WITH_ARGUMENTS(function, ...)                             \
	va_list arguments;                                               \
	int result;                                                      \
                                                                         \
	va_start(arguments, format);                                     \
	result = function(__VA_ARGS__ __VA_OPT__(, ) format, arguments); \
	va_end(arguments);                                               \
	return result

#endif

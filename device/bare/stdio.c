/* The printf family. A va_list already has the layout that the core takes. */
#include <ptxio/device.h>
#include <ptxio/posix.h>

#include "result.h"

/* No result can be longer. */
#define UNLIMITED ((size_t)PTXIO_FIELD_MAX + 1)

/* Compilers turn printf into this, which is otherwise the driver's. */
int vprintf(const char *format, va_list arguments)
{
	return posix_result(ptxio_vdprintf(STDOUT_FILENO, format, arguments));
}

int vdprintf(int fd, const char *format, va_list arguments)
{
	return posix_result(ptxio_vdprintf(fd, format, arguments));
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
	return posix_result(ptxio_vsnprintf(buffer, size, format, arguments));
}

int vsprintf(char *buffer, const char *format, va_list arguments)
{
	return posix_result(
		ptxio_vsnprintf(buffer, UNLIMITED, format, arguments));
}

/* Ends a variadic function, whose last named parameter is `format`. */
#define FORWARD_TO(function, ...)                          \
	va_list arguments;                                 \
	int length;                                        \
                                                           \
	va_start(arguments, format);                       \
	length = function(__VA_ARGS__, format, arguments); \
	va_end(arguments);                                 \
	return posix_result(length)

int printf(const char *format, ...)
{
	FORWARD_TO(ptxio_vdprintf, STDOUT_FILENO);
}

int dprintf(int fd, const char *format, ...)
{
	FORWARD_TO(ptxio_vdprintf, fd);
}

int snprintf(char *buffer, size_t size, const char *format, ...)
{
	FORWARD_TO(ptxio_vsnprintf, buffer, size);
}

int sprintf(char *buffer, const char *format, ...)
{
	FORWARD_TO(ptxio_vsnprintf, buffer, UNLIMITED);
}

int puts(const char *line)
{
	return posix_result(ptxio_vdprintf(STDOUT_FILENO, "%s\n", &line));
}

int putchar(int character)
{
	unsigned char byte = character;

	return posix_result(ptxio_write(STDOUT_FILENO, &byte, 1)) < 0 ? EOF :
									byte;
}

void perror(const char *prefix)
{
	bool named = prefix && *prefix;
	const char *parts[] = { named ? prefix : "", named ? ": " : "",
				strerror(errno) };

	ptxio_vdprintf(STDERR_FILENO, "%s%s%s\n", parts);
}

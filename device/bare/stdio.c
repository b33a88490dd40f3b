/* The printf family. A va_list already has the layout that the core takes. */
#include "streams/stream.h"

/* Compilers turn printf into this, which is otherwise the driver's. */
int vprintf(const char *format, va_list arguments)
{
	return print_to_stdout(format, arguments);
}

int vdprintf(int fd, const char *format, va_list arguments)
{
	return print_to_fd(fd, format, arguments);
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
	return print_to_buffer(buffer, size, format, arguments);
}

int vsprintf(char *buffer, const char *format, va_list arguments)
{
	return print_to_buffer(buffer, LONGEST_TEXT, format, arguments);
}

int printf(const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(print_to_stdout);
}

int dprintf(int fd, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(print_to_fd, fd);
}

int snprintf(char *buffer, size_t size, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(print_to_buffer, buffer, size);
}

int sprintf(char *buffer, const char *format, ...)
{
	RETURN_WITH_ARGUMENTS(print_to_buffer, buffer, LONGEST_TEXT);
}

int puts(const char *line)
{
	return print_to_stdout("%s\n", &line);
}

int putchar(int character)
{
	unsigned char byte = character;

	return stdout_result(ptxio_stream_write(
		       &ptxio_standard_streams[STDOUT_FILENO], &byte, 1)) < 0 ?
		       EOF :
		       byte;
}

void perror(const char *prefix)
{
	bool named = prefix && *prefix;
	const char *parts[] = { named ? prefix : "", named ? ": " : "",
				strerror(errno) };

	ptxio_stream_format(&ptxio_standard_streams[STDERR_FILENO], "%s%s%s\n",
			    parts);
}

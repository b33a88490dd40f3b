/* Formatted output for programs with no C library. Nothing is buffered. */
#ifndef PTXIO_BARE_STDIO_H
#define PTXIO_BARE_STDIO_H

#include <stdarg.h>
#include <stddef.h>

#define EOF (-1)

#define PTXIO_PRINTF(format, first) \
	__attribute__((__format__(__printf__, format, first)))
PTXIO_PRINTF(1, 2) int printf(const char *format, ...);
PTXIO_PRINTF(2, 3) int dprintf(int fd, const char *format, ...);
PTXIO_PRINTF(2, 3) int sprintf(char *buffer, const char *format, ...);
PTXIO_PRINTF(3, 4)
int snprintf(char *buffer, size_t size, const char *format, ...);
PTXIO_PRINTF(1, 0) int vprintf(const char *format, va_list arguments);
PTXIO_PRINTF(2, 0) int vdprintf(int fd, const char *format, va_list arguments);
PTXIO_PRINTF(2, 0)
int vsprintf(char *buffer, const char *format, va_list arguments);
PTXIO_PRINTF(3, 0)
int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments);
#undef PTXIO_PRINTF

int puts(const char *line);
int putchar(int character);
void perror(const char *prefix);

#endif

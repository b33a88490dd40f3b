/* Where glibc's <stdio.h> needs more than bare's, or other types. */
#include "../bare/streams/stream.h"
#include "arguments.h"

void *__nvptx_realloc(void *block, size_t size);

/* The program's free is newlib's. */
void *ptxio_resize_line(void *line, size_t size)
{
	return __nvptx_realloc(line, size);
}

/* What the inline getc_unlocked calls. */
int __uflow(FILE *file)
{
	return fgetc(file);
}

/* What the inline putc_unlocked calls. */
int __overflow(FILE *file, int character)
{
	return fputc(character, file);
}

/* What the inline getline calls. */
ssize_t __getdelim(char **bytes, size_t *size, int delimiter, FILE *file)
{
	return getdelim(bytes, size, delimiter, file);
}

void setbuffer(FILE *file, char *buffer, size_t size)
{
	setvbuf(file, buffer, buffer ? _IOFBF : _IONBF, size);
}

void setlinebuf(FILE *file)
{
	setvbuf(file, NULL, _IOLBF, 0);
}

int vfprintf(FILE *file, const char *format, va_list list)
{
	return ptxio_stream_print(file, format, arguments_of(list));
}

int vdprintf(int fd, const char *format, va_list list)
{
	return print_to_fd(fd, format, arguments_of(list));
}

int vprintf(const char *format, va_list list)
{
	return print_to_stdout(format, arguments_of(list));
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list list)
{
	return print_to_buffer(buffer, size, format, arguments_of(list));
}

int vsprintf(char *buffer, const char *format, va_list list)
{
	return print_to_buffer(buffer, LONGEST_TEXT, format,
			       arguments_of(list));
}

int vfscanf(FILE *file, const char *format, va_list list)
{
	return ptxio_stream_scan(file, format, arguments_of(list));
}

int vscanf(const char *format, va_list list)
{
	return ptxio_stream_scan(stdin, format, arguments_of(list));
}

int vsscanf(const char *text, const char *format, va_list list)
{
	return ptxio_string_scan(text, format, arguments_of(list));
}

/* <stdio.h> for programs with no C library. Output is never buffered. */
#ifndef PTXIO_BARE_STDIO_H
#define PTXIO_BARE_STDIO_H

#include <stdarg.h>
#include <stddef.h>

#include <ptxio/bare/io.h>

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX PATH_MAX
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

typedef struct ptxio_stream FILE;
typedef off_t fpos_t;

extern FILE *stdin, *stdout, *stderr;

FILE *fopen(const char *path, const char *mode);
FILE *fdopen(int fd, const char *mode);
FILE *freopen(const char *path, const char *mode, FILE *file);
FILE *tmpfile(void);
int fclose(FILE *file);
int fflush(FILE *file);
int fileno(FILE *file);
int setvbuf(FILE *file, char *buffer, int mode, size_t size);
void setbuf(FILE *file, char *buffer);
int remove(const char *path);

int fseek(FILE *file, long offset, int whence);
int fseeko(FILE *file, off_t offset, int whence);
long ftell(FILE *file);
off_t ftello(FILE *file);
int fgetpos(FILE *file, fpos_t *position);
int fsetpos(FILE *file, const fpos_t *position);
void rewind(FILE *file);
int feof(FILE *file);
int ferror(FILE *file);
void clearerr(FILE *file);

size_t fread(void *items, size_t size, size_t count, FILE *file);
char *fgets(char *line, int size, FILE *file);
ssize_t getdelim(char **bytes, size_t *size, int delimiter, FILE *file);
ssize_t getline(char **bytes, size_t *size, FILE *file);
int fgetc(FILE *file);
int getc(FILE *file);
int getchar(void);
int ungetc(int character, FILE *file);

#define PTXIO_SCANF(format, first) \
	__attribute__((__format__(__scanf__, format, first)))
PTXIO_SCANF(1, 2) int scanf(const char *format, ...);
PTXIO_SCANF(2, 3) int fscanf(FILE *file, const char *format, ...);
PTXIO_SCANF(2, 3) int sscanf(const char *text, const char *format, ...);
PTXIO_SCANF(1, 0) int vscanf(const char *format, va_list list);
PTXIO_SCANF(2, 0) int vfscanf(FILE *file, const char *format, va_list list);
PTXIO_SCANF(2, 0)
int vsscanf(const char *text, const char *format, va_list list);
#undef PTXIO_SCANF

#define PTXIO_PRINTF(format, first) \
	__attribute__((__format__(__printf__, format, first)))
PTXIO_PRINTF(1, 2) int printf(const char *format, ...);
PTXIO_PRINTF(2, 3) int fprintf(FILE *file, const char *format, ...);
PTXIO_PRINTF(2, 3) int dprintf(int fd, const char *format, ...);
PTXIO_PRINTF(2, 3) int sprintf(char *buffer, const char *format, ...);
PTXIO_PRINTF(3, 4)
int snprintf(char *buffer, size_t size, const char *format, ...);
PTXIO_PRINTF(1, 0) int vprintf(const char *format, va_list arguments);
PTXIO_PRINTF(2, 0)
int vfprintf(FILE *file, const char *format, va_list arguments);
PTXIO_PRINTF(2, 0) int vdprintf(int fd, const char *format, va_list arguments);
PTXIO_PRINTF(2, 0)
int vsprintf(char *buffer, const char *format, va_list arguments);
PTXIO_PRINTF(3, 0)
int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments);
#undef PTXIO_PRINTF

size_t fwrite(const void *items, size_t size, size_t count, FILE *file);
int fputs(const char *text, FILE *file);
int puts(const char *line);
int fputc(int character, FILE *file);
int putc(int character, FILE *file);
int putchar(int character);
void perror(const char *prefix);

#endif

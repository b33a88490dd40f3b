/* Memory, numbers, the environment and endings, with no C library. */
#ifndef PTXIO_BARE_STDLIB_H
#define PTXIO_BARE_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

#if !defined(__cplusplus) && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif

/*
 * The plain names are the driver's, which neither sets errno nor tells a
 * block's size. Whatever returns memory for free() is renamed with them.
 */
void *malloc(size_t size) __asm__("ptxio_malloc");
void *calloc(size_t count, size_t size) __asm__("ptxio_calloc");
void *realloc(void *block, size_t size) __asm__("ptxio_realloc");
void free(void *block) __asm__("ptxio_free");
char *strdup(const char *string) __asm__("ptxio_strdup");
char *strndup(const char *string, size_t limit) __asm__("ptxio_strndup");

int atoi(const char *text);
long atol(const char *text);
long long atoll(const char *text);
long strtol(const char *text, char **end, int base);
long long strtoll(const char *text, char **end, int base);
unsigned long strtoul(const char *text, char **end, int base);
unsigned long long strtoull(const char *text, char **end, int base);
double atof(const char *text);
double strtod(const char *text, char **end);
float strtof(const char *text, char **end);
int abs(int value);
long labs(long value);

char *getenv(const char *name);
int mkstemp(char *pattern);

__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void _exit(int status);
__attribute__((noreturn)) void _Exit(int status);
__attribute__((noreturn)) void abort(void);
__attribute__((noreturn)) void ptxio_assert_fail(const char *condition,
						 const char *file, int line,
						 const char *function);

#endif

/* As in <assert.h>, each inclusion looks at NDEBUG anew. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition)  \
	((condition) ?     \
		 (void)0 : \
		 ptxio_assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif

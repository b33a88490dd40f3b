/*
 * Streams for code compiled against glibc's headers. newlib's will not do: they
 * are not thread-safe, they keep output past the end of a region, and their
 * frames overflow the stack that a lane has in a simd loop.
 */
#ifndef PTXIO_OFFLOAD_STREAM_H
#define PTXIO_OFFLOAD_STREAM_H

#include <ptxio/device.h>
#include <ptxio/device/ptx.h>
#include <ptxio/posix.h>

#include "../bare/result.h"
#include "layout.h"

typedef struct ptxio_stream FILE;

extern FILE *stdin, *stdout;

/* How far a stream reads ahead, and how many bytes ungetc can always add. */
#define STREAM_WINDOW 4096
#define STREAM_PUSH_BACK 16

/* In nanoseconds. */
#define STREAM_RETRY_PAUSE 1000

/* The stream that a program means by @file. Never NULL. */
FILE *stream_of(FILE *file);

/* Sets the stream's error flag and errno from a negated error. Returns EOF. */
int stream_fail(FILE *stream, long error);

/*
 * Defines ACTION_locked(file, data), which runs ACTION(stream, data) while no
 * other thread can touch the stream's input. An attempt is a function for the
 * reason that ptxio_attempt() gives; a call through a pointer would keep the
 * driver from sizing the stack.
 */
#define LOCKED_FORM_OF(action)                                   \
	static __attribute__((noinline)) bool action##_attempt(  \
		FILE *stream, void *data, long *result)          \
	{                                                        \
		if (!ptxio_try_lock(&stream->lock))              \
			return false;                            \
		*result = action(stream, data);                  \
		ptxio_unlock(&stream->lock);                     \
		return true;                                     \
	}                                                        \
                                                                 \
	static long action##_locked(FILE *file, void *data)      \
	{                                                        \
		FILE *stream = stream_of(file);                  \
		long result;                                     \
                                                                 \
		while (!action##_attempt(stream, data, &result)) \
			ptxio_pause(STREAM_RETRY_PAUSE);         \
		return result;                                   \
	}

/*
 * Under the lock, reads more and keeps what is unread. Returns false at the end
 * of the file, after an error, or if a whole window is unread.
 */
bool stream_fill(FILE *stream);

/* Gives what was read ahead back to the file, if that can seek. */
int stream_sync(FILE *stream);

/* For calls that take a va_list: x86-64's is a pointer to where nvptx's is. */
static inline const void *arguments_of(va_list host_list)
{
	return *(void **)host_list;
}

/* Ends a variadic function, whose last named parameter is `format`. */
#define RETURN_WITH_ARGUMENTS(function, ...)               \
	va_list arguments;                                 \
	int result;                                        \
                                                           \
	va_start(arguments, format);                       \
	result = function(__VA_ARGS__, format, arguments); \
	va_end(arguments);                                 \
	return result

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

int stream_print(FILE *file, const char *format, const void *arguments);
size_t fread(void *items, size_t size, size_t count, FILE *file);
char *fgets(char *line, int size, FILE *file);

#endif

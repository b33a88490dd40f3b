/*
 * Streams, for programs with no C library and for offloaded code. newlib's will
 * not do for that: they are not thread-safe, they keep output past the end of a
 * region, and their frames overflow the stack that a lane has in a simd loop.
 */
#ifndef PTXIO_BARE_STREAM_H
#define PTXIO_BARE_STREAM_H

#include <ptxio/detail/ptx.h>
#include <ptxio/device.h>
#include <ptxio/posix.h>
#include <ptxio/wire/stream.h>

#include "../result.h"

/* Offloaded code has its own, so that libgomp can tell the host part where. */
extern FILE ptxio_standard_streams[];

/* How far a stream reads ahead, and how many bytes ungetc can always add. */
#define STREAM_WINDOW 4096
#define STREAM_PUSH_BACK 16

/* No result can be longer. */
#define LONGEST_TEXT ((size_t)PTXIO_FIELD_MAX + 1)

/* In nanoseconds. */
#define STREAM_RETRY_PAUSE 1000

/* The stream that a program means by @file. Never NULL. */
FILE *ptxio_stream_of(FILE *file);

/* Sets the stream's error flag and errno from a negated error. Returns EOF. */
static inline int stream_fail(FILE *stream, long error)
{
	__sync_fetch_and_or(&stream->flags, PTXIO_STREAM_FAILED);
	return (int)posix_result(error);
}

/*
 * Offloaded code has buffers behind these four, and other code has none. Each
 * returns a negated error if it fails. Draining NULL drains every stream.
 */
long ptxio_stream_write(FILE *stream, const void *bytes, size_t size);
long ptxio_stream_format(FILE *stream, const char *format,
			 const void *arguments);
long ptxio_stream_drain(FILE *stream);
long ptxio_stream_buffer(FILE *stream, int mode, size_t size);

/* Flushes stdout if it is buffered by line, as ISO C asks before input. */
void ptxio_stream_show_prompt(void);

/* For the calls that write to stdout, and need no other stream. */
static inline int stdout_result(long result)
{
	if (result >= 0)
		return (int)result;
	return stream_fail(&ptxio_standard_streams[STDOUT_FILENO], result);
}

static inline int print_to_fd(int fd, const char *format, const void *arguments)
{
	return (int)posix_result(ptxio_vdprintf(fd, format, arguments));
}

static inline int print_to_buffer(char *buffer, size_t size, const char *format,
				  const void *arguments)
{
	return (int)posix_result(
		ptxio_vsnprintf(buffer, size, format, arguments));
}

static inline int print_to_stdout(const char *format, const void *arguments)
{
	return stdout_result(ptxio_stream_format(
		&ptxio_standard_streams[STDOUT_FILENO], format, arguments));
}

/*
 * Defines ACTION_in_turn(stream, data), which runs ACTION(stream, data) under
 * @lock. An attempt is a function for the reason that ptxio_attempt() gives; a
 * call through a pointer would keep the driver from sizing the stack.
 */
#define IN_TURN(action, lock)                                    \
	static __attribute__((noinline)) bool action##_attempt(  \
		FILE *stream, void *data, long *result)          \
	{                                                        \
		if (!ptxio_try_lock(&(lock)))                    \
			return false;                            \
		*result = action(stream, data);                  \
		ptxio_unlock(&(lock));                           \
		return true;                                     \
	}                                                        \
                                                                 \
	static long action##_in_turn(FILE *stream, void *data)   \
	{                                                        \
		long result;                                     \
                                                                 \
		while (!action##_attempt(stream, data, &result)) \
			ptxio_pause(STREAM_RETRY_PAUSE);         \
		return result;                                   \
	}

/*
 * Defines ACTION_locked(file, data), which runs ACTION(stream, data) while no
 * other thread can touch the stream's input, once its output is out.
 */
#define LOCKED_FORM_OF(action)                              \
	IN_TURN(action, stream->lock)                       \
                                                            \
	static long action##_locked(FILE *file, void *data) \
	{                                                   \
		FILE *stream = ptxio_stream_of(file);       \
		long drained = ptxio_stream_drain(stream);  \
                                                            \
		if (drained < 0)                            \
			stream_fail(stream, drained);       \
		return action##_in_turn(stream, data);      \
	}

/*
 * Under the lock, reads more and keeps what is unread. Returns false at the end
 * of the file, after an error, or if a whole window is unread.
 */
bool ptxio_stream_fill(FILE *stream);

/* Gives what was read ahead back to the file, if that can seek. */
int ptxio_stream_sync(FILE *stream);

int ptxio_stream_print(FILE *file, const char *format, const void *arguments);
int ptxio_stream_scan(FILE *file, const char *format, const void *targets);
int ptxio_string_scan(const char *text, const char *format,
		      const void *targets);

/* The realloc that goes with the program's free, for getdelim's line. */
void *ptxio_resize_line(void *line, size_t size);

#endif

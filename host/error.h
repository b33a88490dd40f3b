/* The message that goes with a failure's negated errno. */
#ifndef PTXIO_HOST_ERROR_H
#define PTXIO_HOST_ERROR_H

#include <stddef.h>

/* Large enough for a JIT log or a fault report; more is cut off. */
struct ptxio_error {
	char text[16384];
};

/* Replaces the message and returns @status. */
__attribute__((format(printf, 3, 4))) int
ptxio_fail(struct ptxio_error *error, int status, const char *format, ...);

int ptxio_fail_memory(struct ptxio_error *error);

/* Starts a new line of the message. */
__attribute__((format(printf, 2, 3))) void
ptxio_error_add(struct ptxio_error *error, const char *format, ...);

/*
 * Copies users' text so that it stays text on a terminal: control characters
 * become C escapes. Cuts it to fit, and returns @buffer.
 */
char *ptxio_escape(char *buffer, size_t size, const char *text);

#define PTXIO_ESCAPED(text) ptxio_escape((char[1024]){ 0 }, 1024, text)

#endif

/* Turns a packed format into text. */
#ifndef PTXIO_SERVER_RENDER_H
#define PTXIO_SERVER_RENDER_H

#include <locale.h>
#include <stdint.h>
#include <stdio.h>

struct ptxio_renderer {
	FILE *stream;
	char *text;
	size_t size;
	/* The most text from one message, and so the largest field. */
	int limit;
	/* The application's must not move the decimal point. */
	locale_t c_locale;
};

/* The stream points into @renderer, which must not move. Return: 0, -ENOMEM. */
int ptxio_renderer_init(struct ptxio_renderer *renderer);
void ptxio_renderer_release(struct ptxio_renderer *renderer);

/*
 * Leaves the result in renderer->text, with no NUL, until the next call.
 * Return: its length, -EINVAL for a malformed payload, -EOVERFLOW, -EILSEQ or
 * -ENOMEM.
 */
int64_t ptxio_render_format(struct ptxio_renderer *renderer, const char *packed,
			    size_t size);

#endif

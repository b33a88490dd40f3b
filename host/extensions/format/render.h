/* Turns a packed format into text. */
#ifndef PTXIO_FORMAT_RENDER_H
#define PTXIO_FORMAT_RENDER_H

#include <locale.h>
#include <stddef.h>
#include <stdint.h>

struct ptxio_renderer {
	/* What the last call stored: @size bytes, with no NUL. */
	char *text;
	size_t size, capacity;
	/* The most text from one message, and so the largest field. */
	int limit;
	/* The application's must not move the decimal point. */
	locale_t c_locale;
};

/* Return: 0 or -ENOMEM. Release @renderer in either case. */
int ptxio_renderer_init(struct ptxio_renderer *renderer);
void ptxio_renderer_release(struct ptxio_renderer *renderer);

/*
 * Stores at most @count bytes of the text, from @offset on. The work depends on
 * @size and @count, but not on the widths and precisions in the format.
 * Return: the whole text's length, -EINVAL for a malformed payload, -EOVERFLOW,
 * -EILSEQ or -ENOMEM. After an error nothing is stored.
 */
int64_t ptxio_render_window(struct ptxio_renderer *renderer, const char *packed,
			    size_t size, uint64_t offset, uint32_t count);

/* The same, storing all of the text. */
int64_t ptxio_render_format(struct ptxio_renderer *renderer, const char *packed,
			    size_t size);

#endif

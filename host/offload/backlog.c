#include "host/offload/backlog.h"

#include <err.h>
#include <stdio.h>
#include <sys/param.h>

#include "host/extensions/format/render.h"

static bool print_entry(struct ptxio_renderer *renderer,
			const struct ptxio_backlog_entry *entry)
{
	FILE *stream = entry->fd == 1 ? stdout : stderr;

	if (ptxio_render_format(renderer, (const char *)(entry + 1),
				entry->size) < 0)
		return false;
	if (renderer->size)
		(void)fwrite(renderer->text, 1, renderer->size, stream);
	(void)fflush(stream);
	return true;
}

void ptxio_print_backlog(const struct ptxio_backlog *backlog)
{
	size_t used = MIN(backlog->used, PTXIO_BACKLOG_ENTRIES);
	size_t lost = backlog->lost;
	struct ptxio_renderer renderer;
	bool ready = ptxio_renderer_init(&renderer) == 0;

	for (size_t at = 0, span; at < used; at += span) {
		span = PTXIO_BACKLOG_SPAN(backlog->entries[at].size);
		lost += !ready || span > used - at ||
			!print_entry(&renderer, &backlog->entries[at]);
	}
	ptxio_renderer_release(&renderer);
	if (lost)
		warnx("ptxio: the output of %zu calls in the device's "
		      "constructors is lost: %zu KiB can be kept",
		      lost, sizeof(backlog->entries) >> 10);
}

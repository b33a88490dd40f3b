/*
 * libgomp runs constructors as it loads the image, before a server can know of
 * it. These two stand in for the core's, and keep such output for the host.
 */
#include <ptxio/detail/ptx.h>
#include <ptxio/device.h>
#include <ptxio/wire/stream.h>

/* The packer alone, without the library's exports. */
#include <ptxio/detail/format.h>

extern struct ptxio_offload_streams ptxio_standard_streams;

/* The linker gives these the core's names: see host/linker/offload/glibc.h. */
long ptxio_plain_write(int fd, const void *bytes, size_t size);
int ptxio_plain_vdprintf(int fd, const char *format, const void *arguments);

static struct ptxio_backlog backlog;

static bool add_entry(int fd, const char *format, const void *arguments)
{
	struct ptxio_cursor cursor = { format, arguments, 0, 0 };
	struct ptxio_backlog_entry *entry = &backlog.entries[backlog.used];
	ptxio_u32 free = PTXIO_BACKLOG_ENTRIES - backlog.used;
	struct ptxio_packer packer = { (ptxio_u8 *)(entry + 1), 0, 0, 0,
				       (free - 1) * sizeof(*entry) };

	if (free > 1)
		ptxio_pack_format(&packer, &cursor);
	if (*cursor.format || free <= 1)
		return false;
	ptxio_pack_end(&packer);
	*entry = (struct ptxio_backlog_entry){ fd, packer.size };
	backlog.used += PTXIO_BACKLOG_SPAN(packer.size);
	return true;
}

/* Constructors run in one thread, so nothing waits for the lock. */
static __attribute__((noinline)) int hold(int fd, const char *format,
					  const void *arguments)
{
	static ptxio_u32 lock;
	bool held = false;

	ptxio_standard_streams.backlog = (size_t)&backlog;
	if (ptxio_try_lock(&lock)) {
		held = add_entry(fd, format, arguments);
		ptxio_unlock(&lock);
	}
	if (!held)
		__sync_fetch_and_add(&backlog.lost, 1);
	return held ? 0 : -PTXIO_ENOSPC;
}

static bool must_hold(long result, int fd)
{
	return result == -PTXIO_ENOSYS && (fd == 1 || fd == 2);
}

int ptxio_vdprintf(int fd, const char *format, const void *arguments)
{
	int result = ptxio_plain_vdprintf(fd, format, arguments);

	return must_hold(result, fd) ? hold(fd, format, arguments) : result;
}

/* A NUL would end the string, so it goes as a character. */
static long hold_bytes(int fd, const char *bytes, size_t size)
{
	size_t done = 0;
	int status = 0;

	while (done < size && status == 0) {
		ptxio_u64 arguments[] = { ptxio_span(bytes + done, 0,
						     size - done),
					  (size_t)bytes + done };

		status = hold(fd, arguments[0] ? "%.*s" : "%c", arguments);
		done += status ? 0 : arguments[0] ? arguments[0] : 1;
	}
	return done ? (long)done : status;
}

long ptxio_write(int fd, const void *buffer, size_t count)
{
	long result = ptxio_plain_write(fd, buffer, count);

	return must_hold(result, fd) ? hold_bytes(fd, buffer, count) : result;
}

/* mkstemp, for either C library. The including unit has posix_result(). */
#include <ptxio/device.h>

#define PLACES 6
#define ATTEMPTS 1000

static const char letters[] = "abcdefghijklmnopqrstuvwxyz"
			      "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/* Returns the XXXXXX that ends a pattern, or NULL. */
static char *find_places(char *pattern)
{
	char *end = pattern;
	size_t run = 0;

	for (; *end; end++)
		run = *end == 'X' ? run + 1 : 0;
	return run < PLACES ? NULL : end - PLACES;
}

static void fill_places(char *places)
{
	struct ptxio_timespec now = { 0 };
	ptxio_u64 noise;

	ptxio_clock_gettime(PTXIO_CLOCK_REALTIME, &now);
	noise = (now.sec << 30 ^ now.nsec) * 0x9e3779b97f4a7c15;
	for (int i = 0; i < PLACES; i++, noise /= sizeof(letters) - 1)
		places[i] = letters[noise % (sizeof(letters) - 1)];
}

int mkstemp(char *pattern)
{
	char *places = find_places(pattern);
	int fd = -PTXIO_EEXIST;

	if (!places)
		return posix_result(-PTXIO_EINVAL);
	for (int i = 0; i < ATTEMPTS && fd == -PTXIO_EEXIST; i++) {
		fill_places(places);
		fd = ptxio_open(pattern,
				PTXIO_O_RDWR | PTXIO_O_CREAT | PTXIO_O_EXCL,
				0600);
	}
	return posix_result(fd);
}

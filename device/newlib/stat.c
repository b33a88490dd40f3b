/*
 * newlib's st_dev and st_ino have 16 bits each, and libgfortran refuses to open
 * a file that matches an open one in both. So each file gets a serial number.
 */
#include "glue.h"
#include "translate.h"

#define BUCKETS 1024
/* What Linux gives its 16-bit callers for a larger user or group. */
#define OVERFLOW_ID 65534
#define FIELD_MAX 0xffff

struct known_file {
	struct known_file *next;
	ptxio_u64 dev, ino;
	unsigned int serial;
};

/* Each list only grows, at its head, so threads need no lock to read it. */
static struct known_file *volatile known_files[BUCKETS];
static unsigned int last_serial;

static struct known_file *find_file(struct known_file *file,
				    const struct ptxio_stat *status)
{
	/* Device scope; pairs with the fence in identify(). */
	__asm__ __volatile__("membar.gl;" ::: "memory");
	while (file && (file->dev != status->dev || file->ino != status->ino))
		file = file->next;
	return file;
}

/* Returns NULL if the heap is full. */
static struct known_file *identify(const struct ptxio_stat *status)
{
	struct known_file *volatile *head = &known_files[status->ino % BUCKETS];
	struct known_file *first, *found, *added = NULL;

	while (!(found = find_file(first = *head, status))) {
		if (!added && !(added = malloc(sizeof(*added))))
			return NULL;
		added->next = first;
		added->dev = status->dev;
		added->ino = status->ino;
		added->serial = __sync_add_and_fetch(&last_serial, 1);
		/* Device scope; pairs with the fence in find_file(). */
		__asm__ __volatile__("membar.gl;" ::: "memory");
		if (__sync_bool_compare_and_swap(head, first, added))
			return added;
	}
	if (added)
		free(added);
	return found;
}

static struct newlib_time convert_time(struct ptxio_timespec time)
{
	return (struct newlib_time){ time.sec, time.nsec };
}

static __attribute__((noinline)) int
convert(int result, const struct ptxio_stat *wide, struct newlib_stat *status)
{
	const struct known_file *file;

	if (result < 0 || !status)
		return ptxio_newlib_fail(result < 0 ? result : -PTXIO_EFAULT);
	file = identify(wide);
	if (!file)
		return ptxio_newlib_fail(-PTXIO_ENOMEM);
	status->dev = 1 + (file->serial >> 16);
	status->ino = file->serial;
	status->mode = wide->mode;
	status->nlink = wide->nlink > FIELD_MAX ? FIELD_MAX : wide->nlink;
	status->uid = wide->uid > FIELD_MAX ? OVERFLOW_ID : wide->uid;
	status->gid = wide->gid > FIELD_MAX ? OVERFLOW_ID : wide->gid;
	status->rdev = wide->rdev;
	status->size = wide->size;
	status->atim = convert_time(wide->atim);
	status->mtim = convert_time(wide->mtim);
	status->ctim = convert_time(wide->ctim);
	status->blksize = wide->blksize;
	status->blocks = wide->blocks;
	return 0;
}

int fstat(int fd, struct newlib_stat *status)
{
	struct ptxio_stat wide;

	return convert(ptxio_fstat(fd, &wide), &wide, status);
}

int stat(const char *path, struct newlib_stat *status)
{
	struct ptxio_stat wide;

	return convert(ptxio_stat(path, &wide), &wide, status);
}

int lstat(const char *path, struct newlib_stat *status)
{
	struct ptxio_stat wide;

	return convert(ptxio_lstat(path, &wide), &wide, status);
}

int fstatat(int dir, const char *path, struct newlib_stat *status, int flags)
{
	struct ptxio_stat wide;

	return convert(
		ptxio_fstatat(wire_dir(dir), path, &wide, wire_at_flags(flags)),
		&wide, status);
}

static unsigned short short_id(int which)
{
	long id = ptxio_getid(which);

	return id < 0 || id > FIELD_MAX ? OVERFLOW_ID : id;
}

unsigned short getuid(void)
{
	return short_id(PTXIO_ID_USER);
}

unsigned short geteuid(void)
{
	return short_id(PTXIO_ID_EFFECTIVE_USER);
}

unsigned short getgid(void)
{
	return short_id(PTXIO_ID_GROUP);
}

unsigned short getegid(void)
{
	return short_id(PTXIO_ID_EFFECTIVE_GROUP);
}

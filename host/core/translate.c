#include "host/core/translate.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

struct pair {
	uint32_t wire;
	int host;
};

#define PAIR(name, ...) { PTXIO_##name, name },
#define TABLE(pairs) pairs, sizeof(pairs) / sizeof(*(pairs))

static const struct pair access_modes[] = { PTXIO_ACCESS_MODES(PAIR) };
static const struct pair open_flags[] = { PTXIO_OPEN_FLAGS(PAIR) };
static const struct pair seek_origins[] = { PTXIO_SEEK_ORIGINS(PAIR)
						    PTXIO_SEEK_SEARCHES(PAIR) };
static const struct pair permissions[] = { PTXIO_PERMISSIONS(PAIR) };
static const struct pair clocks[] = { PTXIO_CLOCKS(PAIR) };
static const struct pair flock_operations[] = { PTXIO_FLOCK_OPERATIONS(PAIR) };
static const struct pair random_flags[] = { PTXIO_RANDOM_FLAGS(PAIR) };
static const struct pair errors[] = { PTXIO_ERRORS(PAIR) };

static int host_value(const struct pair *pairs, size_t count, uint32_t wire)
{
	for (size_t i = 0; i < count; i++)
		if (pairs[i].wire == wire)
			return pairs[i].host;
	return -EINVAL;
}

static uint32_t wire_value(const struct pair *pairs, size_t count, int host,
			   uint32_t otherwise)
{
	for (size_t i = 0; i < count; i++)
		if (pairs[i].host == host)
			return pairs[i].wire;
	return otherwise;
}

/* A flag may have several bits: O_SYNC includes O_DSYNC. */
static int host_bits(const struct pair *pairs, size_t count, uint32_t wire)
{
	uint32_t known = 0;
	int host = 0;

	for (size_t i = 0; i < count; i++) {
		if ((wire & pairs[i].wire) == pairs[i].wire) {
			known |= pairs[i].wire;
			host |= pairs[i].host;
		}
	}
	return known == wire ? host : -EINVAL;
}

int ptxio_host_open_flags(uint32_t flags)
{
	int mode = host_value(TABLE(access_modes), flags & PTXIO_O_ACCMODE);
	int rest = host_bits(TABLE(open_flags), flags & ~PTXIO_O_ACCMODE);

	return mode < 0 || rest < 0 ? -EINVAL : mode | rest;
}

int ptxio_host_seek_origin(uint32_t whence)
{
	return host_value(TABLE(seek_origins), whence);
}

int ptxio_host_permissions(uint32_t mode)
{
	return host_bits(TABLE(permissions), mode);
}

int ptxio_host_clock(uint32_t clock)
{
	return host_value(TABLE(clocks), clock);
}

int ptxio_host_flock_operation(uint32_t operation)
{
	return host_bits(TABLE(flock_operations), operation);
}

int ptxio_host_random_flags(uint32_t flags)
{
	return host_bits(TABLE(random_flags), flags);
}

_Static_assert(UTIME_NOW == PTXIO_UTIME_NOW && UTIME_OMIT == PTXIO_UTIME_OMIT,
	       "the special times need no translation");

int ptxio_host_times(const void *records, size_t size, struct timespec times[2])
{
	struct ptxio_timespec wire[2] = { { 0, UTIME_NOW }, { 0, UTIME_NOW } };

	if (size && size != sizeof(wire))
		return -EINVAL;
	memcpy(wire, records, size);
	for (int i = 0; i < 2; i++)
		times[i] = (struct timespec){ wire[i].sec, wire[i].nsec };
	return 0;
}

uint32_t ptxio_wire_open_flags(int flags)
{
	uint32_t wire = wire_value(TABLE(access_modes), flags & O_ACCMODE,
				   PTXIO_O_RDONLY);

	for (size_t i = 0; i < sizeof(open_flags) / sizeof(*open_flags); i++)
		if ((flags & open_flags[i].host) == open_flags[i].host)
			wire |= open_flags[i].wire;
	return wire;
}

int ptxio_wire_error(int error)
{
	return (int)wire_value(TABLE(errors), error, PTXIO_EIO);
}

struct ptxio_timespec ptxio_wire_time(struct timespec time)
{
	return (struct ptxio_timespec){ time.tv_sec, time.tv_nsec };
}

struct ptxio_stat ptxio_wire_stat(const struct stat *status)
{
	return (struct ptxio_stat){
		.dev = status->st_dev,
		.ino = status->st_ino,
		.nlink = status->st_nlink,
		.mode = status->st_mode,
		.uid = status->st_uid,
		.gid = status->st_gid,
		.rdev = status->st_rdev,
		.size = status->st_size,
		.blksize = status->st_blksize,
		.blocks = status->st_blocks,
		.atim = ptxio_wire_time(status->st_atim),
		.mtim = ptxio_wire_time(status->st_mtim),
		.ctim = ptxio_wire_time(status->st_ctim),
	};
}

struct ptxio_statvfs ptxio_wire_statvfs(const struct statvfs *status)
{
#define WIRE_FLAG(name, value) | (status->f_flag & (name) ? (value) : 0)
	return (struct ptxio_statvfs){
		.bsize = status->f_bsize,
		.frsize = status->f_frsize,
		.blocks = status->f_blocks,
		.bfree = status->f_bfree,
		.bavail = status->f_bavail,
		.files = status->f_files,
		.ffree = status->f_ffree,
		.favail = status->f_favail,
		.fsid = status->f_fsid,
		.flag = 0 PTXIO_MOUNT_FLAGS(WIRE_FLAG),
		.namemax = status->f_namemax,
	};
}

/* Arguments that several calls share, and the records that payloads carry. */
#ifndef PTXIO_WIRE_RECORDS_H
#define PTXIO_WIRE_RECORDS_H

#include <ptxio/wire/dump.h>

/* The longest path, with its NUL. */
#define PTXIO_PATH_MAX 4096
/* The longest name in a folder, without its NUL. */
#define PTXIO_NAME_MAX 255
/* The most entries for poll, and segments for readv or writev. */
#define PTXIO_POLL_MAX 1024
#define PTXIO_IOV_MAX 1024

/* What the payload of a request holds. */
enum ptxio_input {
	PTXIO_INPUT_NONE,
	PTXIO_INPUT_DATA,    /* bytes, from the message's skew on */
	PTXIO_INPUT_STRING,  /* one string with its NUL */
	PTXIO_INPUT_STRINGS, /* two of them */
	PTXIO_INPUT_FORMAT,  /* a packed format: see format.h */
	PTXIO_INPUT_WORDS,   /* one string, then unaligned 8-byte words */
	PTXIO_INPUT_RECORDS, /* such words alone */
};

/* Calls whose arguments are all in the payload. */
struct ptxio_plain_args {
	ptxio_u32 unused;
};

struct ptxio_fd_args {
	ptxio_i32 fd;
};

struct ptxio_mode_args {
	ptxio_u32 mode;
};

/*
 * For a call without an offset of its own, @offset is the count so far. An
 * address other than 0 is that of @count bytes in one of the port's regions,
 * which stand in for the payload. Otherwise a write moves its payload, whatever
 * the count. The parcel_* calls have a staging buffer's number for @fd.
 */
struct ptxio_transfer_args {
	ptxio_i32 fd;
	ptxio_u32 count;
	ptxio_i64 offset;
	ptxio_u64 address;
};

struct ptxio_lock_range_args {
	ptxio_i32 fd;
	ptxio_u8 command, type, whence, unused;
	ptxio_i64 start, length;
};

/*
 * Calls that return text. The result is the whole text's length; the reply
 * carries at most @count bytes of it, from @offset on.
 */
struct ptxio_window_args {
	ptxio_u64 offset;
	ptxio_u32 count;
};

struct ptxio_window_at_args {
	struct ptxio_window_args window;
	ptxio_i32 dir;
};

struct ptxio_which_args {
	ptxio_u32 which;
};

struct ptxio_size_args {
	ptxio_u64 size;
};

/* The payload has the path and the shape. */
struct ptxio_dump_args {
	ptxio_u32 parcel; /* the staging buffer, which a dump that succeeds
			     frees */
	ptxio_u16 format;
	struct ptxio_dump_type type;
	double low, high; /* of an image's scale; equal to fit the data */
};

/* The payload has the function's name and its arguments. */
struct ptxio_host_args {
	ptxio_u64 signature;
};

struct ptxio_timespec {
	ptxio_i64 sec;
	ptxio_i64 nsec;
};

/* What strtod and strtof make of the same text. */
struct ptxio_real {
	double as_double;
	float as_float;
	ptxio_u16 double_out_of_range, float_out_of_range;
};

struct ptxio_stat {
	ptxio_u64 dev;
	ptxio_u64 ino;
	ptxio_u64 nlink;
	ptxio_u32 mode;
	ptxio_u32 uid;
	ptxio_u32 gid;
	ptxio_u32 unused;
	ptxio_u64 rdev;
	ptxio_i64 size;
	ptxio_i64 blksize;
	ptxio_i64 blocks;
	struct ptxio_timespec atim, mtim, ctim;
};

struct ptxio_dirent {
	ptxio_u64 ino;
	char name[PTXIO_NAME_MAX + 1];
	ptxio_u8 type; /* PTXIO_DT_*; some file systems know only DT_UNKNOWN */
	ptxio_u8 unused[7];
};

/* POSIX's struct flock. */
struct ptxio_range_lock {
	ptxio_u16 type, whence;
	ptxio_i32 pid;
	ptxio_i64 start, length;
};

/* These four have the layouts of x86-64 Linux. */
struct ptxio_iovec {
	void *base;
	size_t size;
};

struct ptxio_pollfd {
	ptxio_i32 fd;
	ptxio_u16 events, revents;
};

struct ptxio_statvfs {
	ptxio_u64 bsize, frsize;
	ptxio_u64 blocks, bfree, bavail;
	ptxio_u64 files, ffree, favail;
	ptxio_u64 fsid, flag, namemax;
	ptxio_u32 unused[6];
};

struct ptxio_utsname {
	char sysname[65], nodename[65], release[65], version[65], machine[65];
	char domainname[65];
};

PTXIO_ASSERT_SIZE(struct ptxio_timespec, 16);
PTXIO_ASSERT_SIZE(struct ptxio_stat, 120);
PTXIO_ASSERT_SIZE(struct ptxio_dirent, 272);
PTXIO_ASSERT_SIZE(struct ptxio_range_lock, 24);
PTXIO_ASSERT_SIZE(struct ptxio_pollfd, 8);
PTXIO_ASSERT_SIZE(struct ptxio_statvfs, 112);
PTXIO_ASSERT_SIZE(struct ptxio_utsname, 390);

#endif

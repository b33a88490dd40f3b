/* The one message type, and the records that replies carry as their payload. */
#ifndef PTXIO_WIRE_MESSAGE_H
#define PTXIO_WIRE_MESSAGE_H

#include <ptxio/wire/dump.h>

/* The longest path, with its NUL. */
#define PTXIO_PATH_MAX 4096
/* The longest name in a folder, without its NUL. */
#define PTXIO_NAME_MAX 255

/* Calls whose arguments are all in the payload. */
struct ptxio_plain_args {
	ptxio_u32 unused;
};

struct ptxio_fd_args {
	ptxio_i32 fd;
};

struct ptxio_open_args {
	ptxio_u32 flags;
	ptxio_u32 mode;
};

struct ptxio_mode_args {
	ptxio_u32 mode;
};

/*
 * Only pread and pwrite use the offset. An address other than 0 is that of
 * @count bytes in one of the port's regions, which stand in for the payload.
 * Otherwise a write moves its payload, whatever the count.
 */
struct ptxio_transfer_args {
	ptxio_i32 fd;
	ptxio_u32 count;
	ptxio_i64 offset;
	ptxio_u64 address;
};

struct ptxio_lseek_args {
	ptxio_i32 fd;
	ptxio_u32 whence;
	ptxio_i64 offset;
};

struct ptxio_ftruncate_args {
	ptxio_i32 fd;
	ptxio_u32 unused;
	ptxio_i64 length;
};

struct ptxio_dup2_args {
	ptxio_i32 fd;
	ptxio_i32 new_fd;
};

struct ptxio_fcntl_args {
	ptxio_i32 fd;
	ptxio_u32 command;
	ptxio_i32 argument;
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

struct ptxio_which_args {
	ptxio_u32 which;
};

struct ptxio_exit_args {
	ptxio_i32 status;
};

struct ptxio_collect_args {
	ptxio_i64 ticket;
};

struct ptxio_size_args {
	ptxio_u64 size;
};

/* The payload has the path and the shape. Success frees the parcel. */
struct ptxio_dump_args {
	ptxio_u32 parcel;
	ptxio_u16 format;
	struct ptxio_dump_type type;
	double low, high; /* of an image's scale; equal to fit the data */
};

/* The payload has the function's name and its arguments. */
struct ptxio_host_args {
	ptxio_u64 signature;
};

enum ptxio_status {
	PTXIO_STATUS_DONE,
	/* The call would block and did nothing: send it again later. */
	PTXIO_STATUS_NOT_YET,
	/* The host goes on with it; the result is a ticket for `collect`. */
	PTXIO_STATUS_BEGUN,
	/* The run is over: the thread must end. */
	PTXIO_STATUS_CANCELLED,
};

/* The file never makes a caller wait, so a read may go on to the next chunk. */
#define PTXIO_REPLY_MORE 1
/* The host cannot use the address now, and did nothing: use the payload. */
#define PTXIO_REPLY_DECLINED 2

struct ptxio_reply {
	ptxio_i64 result; /* or a negated error */
	ptxio_u32 size;	  /* of the reply's payload, from the skew on */
	ptxio_u16 status;
	ptxio_u16 flags;
};

struct ptxio_caller {
	ptxio_u32 block_x;
	ptxio_u16 block_y, block_z;
	ptxio_u16 thread_x, thread_y, thread_z;
	ptxio_u16 unused;
};

struct ptxio_message {
	ptxio_u16 op;
	/*
	 * Where data starts in the payload, below 16. The device picks its own
	 * buffer's misalignment, so that it can copy with aligned vectors.
	 */
	ptxio_u16 skew;
	ptxio_u32 size; /* of the request's payload */
	struct ptxio_caller caller;
	union {
		ptxio_u64 words[4];
		struct ptxio_reply reply;

		struct ptxio_open_args open;
		struct ptxio_fd_args close;
		struct ptxio_transfer_args read;
		struct ptxio_transfer_args write;
		struct ptxio_transfer_args pread;
		struct ptxio_transfer_args pwrite;
		struct ptxio_lseek_args lseek;
		struct ptxio_fd_args fstat;
		struct ptxio_plain_args stat;
		struct ptxio_plain_args lstat;
		struct ptxio_ftruncate_args ftruncate;
		struct ptxio_fd_args fsync;
		struct ptxio_fd_args isatty;
		struct ptxio_plain_args unlink;
		struct ptxio_plain_args rename;
		struct ptxio_mode_args mkdir;
		struct ptxio_plain_args rmdir;
		struct ptxio_mode_args access;
		struct ptxio_fd_args dup;
		struct ptxio_dup2_args dup2;
		struct ptxio_fcntl_args fcntl;
		struct ptxio_window_args getcwd;
		struct ptxio_window_args getenv;
		struct ptxio_which_args clock_gettime;
		struct ptxio_exit_args exit;
		struct ptxio_plain_args abort;
		struct ptxio_fd_args print;
		struct ptxio_window_args format;
		struct ptxio_collect_args collect;
		struct ptxio_plain_args link;
		struct ptxio_plain_args symlink;
		struct ptxio_window_args readlink;
		struct ptxio_mode_args chmod;
		struct ptxio_which_args getid;
		struct ptxio_size_args parcel_new;
		/* Like pwrite, pread and close, with a parcel for the file. */
		struct ptxio_transfer_args parcel_put;
		struct ptxio_transfer_args parcel_get;
		struct ptxio_fd_args parcel_free;
		struct ptxio_dump_args dump;
		struct ptxio_fd_args readdir;
		struct ptxio_host_args host_plan;
		struct ptxio_host_args host_call;
		struct ptxio_plain_args strtod;
		struct ptxio_lock_range_args lock_range;
	} as;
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

PTXIO_ASSERT_SIZE(struct ptxio_dirent, 272);
/* POSIX's struct flock. */
struct ptxio_range_lock {
	ptxio_u16 type, whence;
	ptxio_i32 pid;
	ptxio_i64 start, length;
};

PTXIO_ASSERT_SIZE(struct ptxio_range_lock, 24);
PTXIO_ASSERT_SIZE(struct ptxio_reply, 16);
PTXIO_ASSERT_SIZE(struct ptxio_caller, 16);
PTXIO_ASSERT_SIZE(struct ptxio_message, 56);
PTXIO_ASSERT_SIZE(struct ptxio_timespec, 16);
PTXIO_ASSERT_SIZE(struct ptxio_stat, 120);

#endif

/*
 * What nvptx newlib's programs are compiled to expect.
 * tests/device/gcc/abi.c checks it against the toolchain's headers.
 */
#ifndef PTXIO_NEWLIB_ABI_H
#define PTXIO_NEWLIB_ABI_H

/* X(name, number), for the errors whose number is not the wire's. */
#define NEWLIB_ERRORS(X)    \
	X(EDEADLK, 45)      \
	X(ENOLCK, 46)       \
	X(ENOSYS, 88)       \
	X(ENOTEMPTY, 90)    \
	X(ENAMETOOLONG, 91) \
	X(ELOOP, 92)        \
	X(ETIMEDOUT, 116)   \
	X(EMSGSIZE, 122)    \
	X(ENOTCONN, 128)    \
	X(EDQUOT, 132)      \
	X(ESTALE, 133)      \
	X(ENOTSUP, 134)     \
	X(EILSEQ, 138)      \
	X(EOVERFLOW, 139)   \
	X(ECANCELED, 140)

#define NEWLIB_OPEN_FLAGS(X)    \
	X(O_APPEND, 0x8)        \
	X(O_CREAT, 0x200)       \
	X(O_TRUNC, 0x400)       \
	X(O_EXCL, 0x800)        \
	X(O_SYNC, 0x2000)       \
	X(O_NONBLOCK, 0x4000)   \
	X(O_NOCTTY, 0x8000)     \
	X(O_CLOEXEC, 0x40000)   \
	X(O_NOFOLLOW, 0x100000) \
	X(O_DIRECTORY, 0x200000)

#define NEWLIB_FCNTL_COMMANDS(X) \
	X(F_DUPFD, 0)            \
	X(F_GETFD, 1)            \
	X(F_SETFD, 2)            \
	X(F_GETFL, 3)            \
	X(F_SETFL, 4)            \
	X(F_DUPFD_CLOEXEC, 14)

#define NEWLIB_LOCK_COMMANDS(X) \
	X(F_GETLK, 7)           \
	X(F_SETLK, 8)           \
	X(F_SETLKW, 9)

#define NEWLIB_LOCK_TYPES(X) \
	X(F_RDLCK, 1)        \
	X(F_WRLCK, 2)        \
	X(F_UNLCK, 3)

#define NEWLIB_AT_FLAGS(X)        \
	X(AT_SYMLINK_NOFOLLOW, 2) \
	X(AT_SYMLINK_FOLLOW, 4)   \
	X(AT_REMOVEDIR, 8)

#define NEWLIB_CLOCKS(X)     \
	X(CLOCK_REALTIME, 1) \
	X(CLOCK_MONOTONIC, 4)

#define NEWLIB_OTHER_CONSTANTS(X) \
	X(AT_FDCWD, -2)           \
	X(AT_EACCESS, 1)          \
	X(UTIME_NOW, -2)          \
	X(UTIME_OMIT, -1)         \
	X(CLOCKS_PER_SEC, 1000)   \
	X(_SC_CLK_TCK, 2)         \
	X(SIGABRT, 6)             \
	X(SIGURG, 16)             \
	X(SIGCONT, 19)            \
	X(SIGCHLD, 20)            \
	X(SIGWINCH, 28)           \
	X(NSIG, 32)               \
	X(__SRD, 0x4)             \
	X(__SWR, 0x8)             \
	X(__SRW, 0x10)            \
	X(__SEOF, 0x20)           \
	X(__SERR, 0x40)           \
	X(__SAPP, 0x100)          \
	X(__SOFF, 0x1000)

#define NEWLIB_CONSTANTS(X)      \
	NEWLIB_ERRORS(X)         \
	NEWLIB_OPEN_FLAGS(X)     \
	NEWLIB_FCNTL_COMMANDS(X) \
	NEWLIB_LOCK_COMMANDS(X)  \
	NEWLIB_LOCK_TYPES(X)     \
	NEWLIB_AT_FLAGS(X)       \
	NEWLIB_CLOCKS(X)         \
	NEWLIB_OTHER_CONSTANTS(X)

#define NEWLIB_CONSTANT(name, value) NEWLIB_##name = (value),
enum {
	NEWLIB_CONSTANTS(NEWLIB_CONSTANT)
};
#undef NEWLIB_CONSTANT

/* Also struct timeval, whose fraction is in microseconds. */
struct newlib_time {
	long seconds;
	long fraction;
};

struct newlib_stat {
	unsigned short dev, ino;
	unsigned int mode;
	unsigned short nlink, uid, gid, rdev;
	long size;
	struct newlib_time atim, mtim, ctim;
	long blksize, blocks;
	long spare[2];
};

struct newlib_flock {
	short type, whence;
	long start, len;
	short pid;
};

struct newlib_tms {
	unsigned long user, system, children_user, children_system;
};

struct newlib_reent;

struct newlib_buffer {
	char *base;
	int size;
};

/* The start of FILE. */
struct newlib_file {
	char *position;
	int unread, room;
	short flags, fd;
	struct newlib_buffer buffer;
	int line_buffer_size;
	void *cookie;
	void *read, *write;
	long (*seek)(struct newlib_reent *, void *cookie, long, int whence);
	void *close;
	struct newlib_buffer pushed_back;
	char *position_before_push;
	int unread_before_push;
	char small_push_buffer[3];
};

/* The start of struct _reent. */
struct newlib_reent {
	int error;
	struct newlib_file *in, *out, *err;
	/* The rest holds only before 4.3, whose own exit() flushes streams. */
	char unused[56];
	void (*close_streams)(struct newlib_reent *);
};

#endif

/* The table of calls. Numbers are permanent: append, and never reuse one. */
#ifndef PTXIO_WIRE_CALLS_H
#define PTXIO_WIRE_CALLS_H

/* What the payload of a request holds. */
enum ptxio_input {
	PTXIO_INPUT_NONE,
	PTXIO_INPUT_DATA,    /* bytes, from the message's skew on */
	PTXIO_INPUT_STRING,  /* one string with its NUL */
	PTXIO_INPUT_STRINGS, /* two of them */
	PTXIO_INPUT_FORMAT,  /* a packed format: see format.h */
};

/* X(number, name, input). The name is also that of the union's member. */
#define PTXIO_CALLS(X)             \
	X(1, open, STRING)         \
	X(2, close, NONE)          \
	X(3, read, NONE)           \
	X(4, write, DATA)          \
	X(5, pread, NONE)          \
	X(6, pwrite, DATA)         \
	X(7, lseek, NONE)          \
	X(8, fstat, NONE)          \
	X(9, stat, STRING)         \
	X(10, lstat, STRING)       \
	X(11, ftruncate, NONE)     \
	X(12, fsync, NONE)         \
	X(13, isatty, NONE)        \
	X(14, unlink, STRING)      \
	X(15, rename, STRINGS)     \
	X(16, mkdir, STRING)       \
	X(17, rmdir, STRING)       \
	X(18, access, STRING)      \
	X(19, dup, NONE)           \
	X(20, dup2, NONE)          \
	X(21, fcntl, NONE)         \
	X(22, getcwd, NONE)        \
	X(23, getenv, STRING)      \
	X(24, clock_gettime, NONE) \
	X(25, exit, NONE)          \
	X(26, abort, FORMAT)       \
	X(27, print, FORMAT)       \
	X(28, format, FORMAT)      \
	X(29, collect, NONE)       \
	X(30, link, STRINGS)       \
	X(31, symlink, STRINGS)    \
	X(32, readlink, STRING)    \
	X(33, chmod, STRING)       \
	X(34, getid, NONE)

#define PTXIO_OP_CONSTANT(number, name, ...) PTXIO_OP_##name = (number),
enum ptxio_op {
	PTXIO_CALLS(PTXIO_OP_CONSTANT) PTXIO_OP_END
};
#undef PTXIO_OP_CONSTANT

#endif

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
	PTXIO_INPUT_WORDS,   /* one string, then unaligned 8-byte words */
};

/*
 * X(number, name, input, result, argument...)
 *
 * The name is also that of the union's member and of the handler. The rest is
 * for traces. The result is a NUMBER, a count of BYTES moved, or NEVER seen by
 * the caller. An argument is one of the kinds in host/trace/describe.c, given
 * the fields of the union's member that it shows.
 */
#define PTXIO_CALLS(X)                                                         \
	X(1, open, STRING, NUMBER, TEXT(0), OPEN_FLAGS(flags), NEW_MODE(mode)) \
	X(2, close, NONE, NUMBER, INT(fd))                                     \
	X(3, read, NONE, BYTES, INT(fd), DATA_OUT, INT(count))                 \
	X(4, write, DATA, BYTES, INT(fd), DATA_IN, INT(count))                 \
	X(5, pread, NONE, BYTES, INT(fd), DATA_OUT, INT(count), INT(offset))   \
	X(6, pwrite, DATA, BYTES, INT(fd), DATA_IN, INT(count), INT(offset))   \
	X(7, lseek, NONE, NUMBER, INT(fd), INT(offset), WHENCE(whence))        \
	X(8, fstat, NONE, NUMBER, INT(fd), STAT_OUT)                           \
	X(9, stat, STRING, NUMBER, TEXT(0), STAT_OUT)                          \
	X(10, lstat, STRING, NUMBER, TEXT(0), STAT_OUT)                        \
	X(11, ftruncate, NONE, NUMBER, INT(fd), INT(length))                   \
	X(12, fsync, NONE, NUMBER, INT(fd))                                    \
	X(13, isatty, NONE, NUMBER, INT(fd))                                   \
	X(14, unlink, STRING, NUMBER, TEXT(0))                                 \
	X(15, rename, STRINGS, NUMBER, TEXT(0), TEXT(1))                       \
	X(16, mkdir, STRING, NUMBER, TEXT(0), MODE(mode))                      \
	X(17, rmdir, STRING, NUMBER, TEXT(0))                                  \
	X(18, access, STRING, NUMBER, TEXT(0), PERMISSIONS(mode))              \
	X(19, dup, NONE, NUMBER, INT(fd))                                      \
	X(20, dup2, NONE, NUMBER, INT(fd), INT(new_fd))                        \
	X(21, fcntl, NONE, NUMBER, INT(fd), FCNTL(command, argument))          \
	X(22, getcwd, NONE, NUMBER, DATA_OUT)                                  \
	X(23, getenv, STRING, NUMBER, TEXT(0), DATA_OUT)                       \
	X(24, clock_gettime, NONE, NUMBER, CLOCK(which), TIME_OUT)             \
	X(25, exit, NONE, NEVER, INT(status))                                  \
	X(26, abort, FORMAT, NEVER, RENDERED)                                  \
	X(27, print, FORMAT, BYTES, INT(fd), RENDERED)                         \
	X(28, format, FORMAT, NUMBER, RENDERED)                                \
	X(29, collect, NONE, NUMBER, INT(ticket))                              \
	X(30, link, STRINGS, NUMBER, TEXT(0), TEXT(1))                         \
	X(31, symlink, STRINGS, NUMBER, TEXT(0), TEXT(1))                      \
	X(32, readlink, STRING, NUMBER, TEXT(0), DATA_OUT)                     \
	X(33, chmod, STRING, NUMBER, TEXT(0), MODE(mode))                      \
	X(34, getid, NONE, NUMBER, ID(which))                                  \
	X(35, parcel_new, NONE, NUMBER, INT(size))                             \
	X(36, parcel_put, DATA, BYTES, INT(fd), DATA_IN, INT(count),           \
	  INT(offset))                                                         \
	X(37, parcel_get, NONE, BYTES, INT(fd), DATA_OUT, INT(count),          \
	  INT(offset))                                                         \
	X(38, parcel_free, NONE, NUMBER, INT(fd))                              \
	X(39, dump, WORDS, NUMBER, TEXT(0), ARRAY(format, type), INT(parcel))  \
	X(40, readdir, NONE, NUMBER, INT(fd), ENTRY_OUT)                       \
	X(41, host_plan, WORDS, NUMBER, TEXT(0), HOST_VALUES(signature))       \
	X(42, host_call, WORDS, NUMBER, TEXT(0), HOST_VALUES(signature))       \
	X(43, strtod, FORMAT, NUMBER, RENDERED)                                \
	X(44, lock_range, NONE, NUMBER, INT(fd), INT(command), INT(type),      \
	  WHENCE(whence), INT(start), INT(length))

#define PTXIO_OP_CONSTANT(number, name, ...) PTXIO_OP_##name = (number),
enum ptxio_op {
	PTXIO_CALLS(PTXIO_OP_CONSTANT) PTXIO_OP_END
};
#undef PTXIO_OP_CONSTANT

#endif

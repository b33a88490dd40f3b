/* Compiles only if device/newlib/abi.h agrees with newlib's headers. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include <ptxio/posix.h>
#include <ptxio/wire/errors.h>

#include "../../../device/newlib/abi.h"

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
NEWLIB_CONSTANTS(SAME_VALUE)

/* Every error that abi.h leaves out has the wire's number. */
#define OR_LISTED(name, value) || listed == (value)
#define UNLISTED_ERROR_DIFFERS(name, number, text)         \
	listed = name;                                     \
	if (!(listed == (number)NEWLIB_ERRORS(OR_LISTED))) \
		return 1;

#define SAME_FIELD(theirs, their_field, ours, our_field)               \
	_Static_assert(offsetof(theirs, their_field) ==                \
				       offsetof(ours, our_field) &&    \
			       sizeof(((theirs *)0)->their_field) ==   \
				       sizeof(((ours *)0)->our_field), \
		       #their_field)
#define STAT_FIELD(name) \
	SAME_FIELD(struct stat, st_##name, struct newlib_stat, name)
#define FILE_FIELD(theirs, ours) \
	SAME_FIELD(FILE, theirs, struct newlib_file, ours)
#define REENT_FIELD(theirs, ours) \
	SAME_FIELD(struct _reent, theirs, struct newlib_reent, ours)

_Static_assert(sizeof(struct stat) == sizeof(struct newlib_stat), "stat");
_Static_assert(sizeof(struct tms) == sizeof(struct newlib_tms), "tms");
_Static_assert(sizeof(struct timeval) == sizeof(struct newlib_time), "timeval");
STAT_FIELD(dev);
STAT_FIELD(ino);
STAT_FIELD(mode);
STAT_FIELD(nlink);
STAT_FIELD(uid);
STAT_FIELD(gid);
STAT_FIELD(rdev);
STAT_FIELD(size);
STAT_FIELD(atim);
STAT_FIELD(mtim);
STAT_FIELD(ctim);
STAT_FIELD(blksize);
STAT_FIELD(blocks);
SAME_FIELD(struct flock, l_type, struct newlib_flock, type);
SAME_FIELD(struct flock, l_whence, struct newlib_flock, whence);
SAME_FIELD(struct flock, l_start, struct newlib_flock, start);
SAME_FIELD(struct flock, l_len, struct newlib_flock, len);
SAME_FIELD(struct flock, l_pid, struct newlib_flock, pid);
FILE_FIELD(_p, position);
FILE_FIELD(_r, unread);
FILE_FIELD(_w, room);
FILE_FIELD(_flags, flags);
FILE_FIELD(_file, fd);
FILE_FIELD(_bf, buffer);
FILE_FIELD(_cookie, cookie);
FILE_FIELD(_write, write);
FILE_FIELD(_seek, seek);
FILE_FIELD(_ub, pushed_back);
FILE_FIELD(_ur, unread_before_push);
FILE_FIELD(_ubuf, small_push_buffer);
REENT_FIELD(_errno, error);
REENT_FIELD(_stdout, out); /* NOLINT(bugprone-sizeof-expression) */
#if __NEWLIB__ * 100 + __NEWLIB_MINOR__ < 403
REENT_FIELD(__cleanup, close_streams);
#endif

int main(void)
{
	int listed;

	PTXIO_ERRORS(UNLISTED_ERROR_DIFFERS)
	return 0;
}

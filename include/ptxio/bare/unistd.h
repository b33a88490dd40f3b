/* The rest of <unistd.h>, <fcntl.h> and <sys/stat.h>, with no C library. */
#ifndef PTXIO_BARE_UNISTD_H
#define PTXIO_BARE_UNISTD_H

#include <ptxio/bare/base.h>

#define SEEK_DATA PTXIO_SEEK_DATA
#define SEEK_HOLE PTXIO_SEEK_HOLE
#define AT_SYMLINK_NOFOLLOW PTXIO_AT_SYMLINK_NOFOLLOW
#define AT_REMOVEDIR PTXIO_AT_REMOVEDIR
#define AT_SYMLINK_FOLLOW PTXIO_AT_SYMLINK_FOLLOW
#define AT_EACCESS PTXIO_AT_EACCESS
#define AT_FDCWD PTXIO_AT_FDCWD
#define UTIME_NOW PTXIO_UTIME_NOW
#define UTIME_OMIT PTXIO_UTIME_OMIT

PTXIO_BEGIN_DECLARATIONS
#define PTXIO_DECLARE_UNISTD
#include <ptxio/bare/calls.h>
#undef PTXIO_DECLARE_UNISTD

int openat(int dir, const char *path, int flags, ...);
uid_t getuid(void);
uid_t geteuid(void);
gid_t getgid(void);
gid_t getegid(void);
PTXIO_END_DECLARATIONS

#endif

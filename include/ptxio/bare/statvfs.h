/* <sys/statvfs.h> for programs with no C library, and for newlib. */
#ifndef PTXIO_BARE_STATVFS_H
#define PTXIO_BARE_STATVFS_H

#include <ptxio/bare/base.h>

#define ST_RDONLY PTXIO_ST_RDONLY
#define ST_NOSUID PTXIO_ST_NOSUID

/* It has the layout of struct ptxio_statvfs. */
struct statvfs {
	unsigned long f_bsize, f_frsize;
	unsigned long f_blocks, f_bfree, f_bavail;
	unsigned long f_files, f_ffree, f_favail;
	unsigned long f_fsid, f_flag, f_namemax;
	int f_spare[6];
};

PTXIO_BEGIN_DECLARATIONS
#define PTXIO_DECLARE_STATVFS
#include <ptxio/bare/calls.h>
#undef PTXIO_DECLARE_STATVFS
PTXIO_END_DECLARATIONS

#endif

/* Descriptors, paths and clocks for programs with no C library. */
#ifndef PTXIO_BARE_IO_H
#define PTXIO_BARE_IO_H

#include <ptxio/wire/flags.h>
#include <ptxio/wire/message.h>

#define PTXIO_CONSTANT(name, value) name = (value),
enum {
	PTXIO_CONSTANTS(PTXIO_CONSTANT)
};
#undef PTXIO_CONSTANT

#define PATH_MAX PTXIO_PATH_MAX
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

#define S_IRWXU 0700
#define S_IRUSR 0400
#define S_IWUSR 0200
#define S_IXUSR 0100
#define S_IRWXG 070
#define S_IRGRP 040
#define S_IWGRP 020
#define S_IXGRP 010
#define S_IRWXO 07
#define S_IROTH 04
#define S_IWOTH 02
#define S_IXOTH 01

#define S_ISBLK(mode) (((mode) & S_IFMT) == S_IFBLK)
#define S_ISCHR(mode) (((mode) & S_IFMT) == S_IFCHR)
#define S_ISDIR(mode) (((mode) & S_IFMT) == S_IFDIR)
#define S_ISFIFO(mode) (((mode) & S_IFMT) == S_IFIFO)
#define S_ISLNK(mode) (((mode) & S_IFMT) == S_IFLNK)
#define S_ISREG(mode) (((mode) & S_IFMT) == S_IFREG)
#define S_ISSOCK(mode) (((mode) & S_IFMT) == S_IFSOCK)

typedef long ssize_t, off_t, time_t, blksize_t, blkcnt_t;
typedef unsigned long dev_t, ino_t, nlink_t;
typedef unsigned int mode_t, uid_t, gid_t;
typedef int clockid_t, pid_t;

/* These two have the layout of struct ptxio_timespec and struct ptxio_stat. */
struct timespec {
	time_t tv_sec;
	long tv_nsec;
};

struct stat {
	dev_t st_dev;
	ino_t st_ino;
	nlink_t st_nlink;
	mode_t st_mode;
	uid_t st_uid;
	gid_t st_gid;
	dev_t st_rdev;
	off_t st_size;
	blksize_t st_blksize;
	blkcnt_t st_blocks;
	struct timespec st_atim, st_mtim, st_ctim;
};
#define st_atime st_atim.tv_sec
#define st_mtime st_mtim.tv_sec
#define st_ctime st_ctim.tv_sec

PTXIO_ASSERT_SIZE(struct timespec, sizeof(struct ptxio_timespec));
PTXIO_ASSERT_SIZE(struct stat, sizeof(struct ptxio_stat));

#define PTXIO_DECLARE_IO
#include <ptxio/bare/calls.h>
#undef PTXIO_DECLARE_IO

int open(const char *path, int flags, ...);
int creat(const char *path, mode_t mode);
int fcntl(int fd, int command, ...);
int isatty(int fd);
char *getcwd(char *buffer, size_t size);
pid_t getpid(void);
time_t time(time_t *now);

#endif

/*
 * Uses the calls beyond plain files, in an empty folder, and prints what each
 * gives. It is built for the host and with each C library, to be compared.
 */
#include <poll.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <sys/utsname.h>

#include <ptxio/posix.h>

#ifdef _OPENMP
#include <omp.h>
#endif

extern char **environ;

#define SHOW(call) show(#call, (long)(call))

/* The C libraries number and describe errors differently. */
static void show(const char *call, long result)
{
	int error = result < 0 ? errno : 0;

	printf("%s = %ld %s\n", call, result,
	       error == ENOENT	  ? "ENOENT" :
	       error == EBADF	  ? "EBADF" :
	       error == EAGAIN	  ? "EAGAIN" :
	       error == ENOTEMPTY ? "ENOTEMPTY" :
	       error == ENXIO	  ? "ENXIO" :
	       error		  ? "other" :
				    "");
}

static void describe(int dir, const char *path)
{
	struct stat status = { 0 };

	SHOW(fstatat(dir, path, &status, AT_SYMLINK_NOFOLLOW));
	printf("%s: %o %d\n", path, (int)status.st_mode, (int)status.st_nlink);
}

static void use_folders(void)
{
	char text[9] = "";
	DIR *listing;
	int dir;

	umask(022);
	SHOW(umask(006));
	SHOW(mkdirat(AT_FDCWD, "sub", 0777));
	dir = openat(AT_FDCWD, "sub", O_RDONLY | O_DIRECTORY);
	SHOW(close(openat(dir, "file", O_WRONLY | O_CREAT, 0666)));
	SHOW(mkfifoat(dir, "fifo", 0666));
	SHOW(symlinkat("file", dir, "link"));
	SHOW(readlinkat(dir, "link", text, sizeof(text)));
	SHOW(linkat(dir, "link", AT_FDCWD, "hard", AT_SYMLINK_FOLLOW));
	SHOW(renameat(AT_FDCWD, "hard", dir, "second"));
	SHOW(fchmodat(dir, "fifo", 0604, 0));
	SHOW(faccessat(dir, text, R_OK, AT_EACCESS));
	SHOW(faccessat(999, text, R_OK, 0));
	SHOW(unlinkat(AT_FDCWD, "sub", AT_REMOVEDIR));
	describe(dir, "link");
	describe(dir, "fifo");
	describe(dir, "second");
	SHOW(fchdir(dir));
	SHOW(unlink("second"));
	SHOW(chdir(".."));
	SHOW(chdir("missing"));
	listing = fdopendir(dir);
	SHOW(listing && readdir(listing) ? closedir(listing) : -1);
}

static void use_attributes(void)
{
	const struct timespec times[] = { { 100, 1 }, { 200, 2 } };
	const struct timespec one[] = { { 0, UTIME_OMIT }, { 300, 3 } };
	int fd = open("sub/file", O_RDWR);
	struct stat status = { 0 };

	SHOW(truncate("sub/link", 5000));
	SHOW(lseek(fd, 5000, SEEK_DATA));
	SHOW(pwrite(fd, "x", 1, 0));
	SHOW(lseek(fd, 0, SEEK_DATA));
	SHOW(lseek(fd, 0, SEEK_HOLE));
	SHOW(fchmod(fd, 0640));
	SHOW(chown("sub/link", -1, -1));
	SHOW(lchown("sub/link", -1, -1));
	SHOW(fchown(fd, -1, -1));
	SHOW(fchownat(AT_FDCWD, "missing", -1, -1, 0));
	SHOW(utimensat(AT_FDCWD, "sub/link", times, 0));
	SHOW(futimens(fd, one));
	SHOW(fdatasync(fd));
	SHOW(fstat(fd, &status));
	printf("%o %ld %ld %ld %d\n", (int)status.st_mode, (long)status.st_size,
	       (long)status.st_atime, (long)status.st_mtime,
	       status.st_uid == geteuid());
	SHOW(flock(fd, LOCK_EX));
	SHOW(flock(open("sub/file", O_RDONLY), LOCK_SH | LOCK_NB));
}

static void use_pipe(void)
{
	char first[4] = "", second[9] = "";
	struct iovec out[] = { { "hel", 3 }, { NULL, 0 }, { "lo", 2 } };
	struct iovec in[] = { { first, 2 }, { second, 8 } };
	struct pollfd entries[] = { { 0, POLLIN, 0 },
				    { -1, POLLIN, 0 },
				    { 999, POLLIN, 0 } };
	int ends[2];

	SHOW(pipe(ends));
	entries[0].fd = ends[0];
	SHOW(poll(entries, 2, 2));
	SHOW(writev(ends[1], out, 3));
	SHOW(close(ends[1]));
	SHOW(poll(entries, 3, -1));
	SHOW(readv(ends[0], in, 2));
	printf("%s %s %d %d %d\n", first, second, entries[0].revents,
	       entries[1].revents, entries[2].revents);
	SHOW(mkfifo("sub/fifo", 0600));
}

static void ask_the_system(void)
{
	struct statvfs system = { 0 }, again = { 0 };
	struct utsname names = { 0 };
	char bytes[300];

	SHOW(statvfs(".", &system));
	SHOW(fstatvfs(open(".", O_RDONLY), &again));
	SHOW(uname(&names));
	printf("%lu %lu %s %s\n", system.f_frsize, again.f_namemax,
	       names.sysname, names.machine);
	SHOW(getrandom(bytes, sizeof(bytes), GRND_NONBLOCK));
}

int main(void)
{
	int found = 0;

#ifdef _OPENMP
#pragma omp target
#endif
	{
#ifdef _OPENMP
		if (omp_is_initial_device())
			abort();
#endif
		use_folders();
		use_attributes();
		use_pipe();
		ask_the_system();
	}
	for (char **at = environ; *at; at++)
		found += strcmp(*at, "POSIX_TEST=1") == 0;
	SHOW(found);
	return 0;
}

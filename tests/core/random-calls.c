/*
 * random-calls SEED COUNT: makes random calls in the working folder and prints
 * each outcome. It is built for the device and for the host, to be compared.
 */
#include <poll.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <sys/uio.h>

#include <ptxio/posix.h>

#define LARGEST 5000
#define FIRST_FD 3
#define FD_COUNT 5

#define PICK(array) (array)[below(sizeof(array) / sizeof(*(array)))]

static unsigned long seed;
static unsigned char source[LARGEST + 64], sink[sizeof(source)];

static unsigned int below(unsigned long limit)
{
	seed = seed * 6364136223846793005ul + 1442695040888963407ul;
	return (seed >> 33) % limit;
}

/* One call's arguments, drawn in a fixed order. */
struct draw {
	const char *path, *other_path;
	int fd, other_fd, flags, choice;
	size_t size, skew;
	off_t offset;
};

static int confined;

static struct draw draw(void)
{
	static const char *const paths[] = { "a", "a",	 "b",	"b",
					     "c", "d",	 "d/e", "a/",
					     "",  "x/y", "d/.." };
	static const int modes[] = { O_RDONLY, O_WRONLY, O_RDWR, O_RDWR };
	static const int extras[] = { 0,	  O_CREAT,	   O_CREAT,
				      O_TRUNC,	  O_APPEND,	   O_DIRECTORY,
				      O_NOFOLLOW, O_CREAT | O_EXCL };
	static const size_t sizes[] = { 2, 40, 300, LARGEST };
	struct draw d;

	d.path = PICK(paths);
	d.other_path = PICK(paths);
	d.fd = FIRST_FD + (int)below(FD_COUNT);
	d.other_fd = FIRST_FD + (int)below(FD_COUNT);
	d.flags = PICK(modes);
	d.flags |= PICK(extras);
	/* Under --dir, creating "a/" fails with another of its errors. */
	if (confined && d.path[0] == 'a' && d.path[1])
		d.flags &= ~(O_CREAT | O_EXCL);
	d.choice = (int)below(3);
	d.size = PICK(sizes);
	d.size = below(d.size);
	d.skew = below(64);
	d.offset = (off_t)below(2ul * LARGEST) - 300;
	return d;
}

static void show(const char *call, long result)
{
	printf("%s %ld %s\n", call, result, result < 0 ? strerror(errno) : "");
}

static void show_read(const char *call, long result, const unsigned char *bytes)
{
	unsigned long hash = 0;

	show(call, result);
	for (long i = 0; i < result; i++)
		hash = hash * 31 + bytes[i];
	printf("%lx\n", hash);
}

static void show_status(const char *call, int result, const struct stat *status)
{
	show(call, result);
	if (result == 0)
		printf("%o %lu %ld\n", status->st_mode,
		       (unsigned long)status->st_nlink,
		       S_ISDIR(status->st_mode) ? 0 : status->st_size);
}

/* Keeps the open descriptors among those that draw() picks. */
static void show_new_fd(const char *call, int fd)
{
	show(call, fd);
	if (fd >= FIRST_FD + FD_COUNT)
		close(fd);
}

static void transfer(struct draw d)
{
	unsigned char *to = sink + d.skew;

	switch (below(4)) {
	case 0:
		show_read("read", read(d.fd, to, d.size), to);
		break;
	case 1:
		show_read("pread", pread(d.fd, to, d.size, d.offset), to);
		break;
	case 2:
		show("write", write(d.fd, source + d.skew, d.size));
		break;
	default:
		show("pwrite", pwrite(d.fd, source + d.skew, d.size, d.offset));
	}
}

static void use_descriptor(struct draw d)
{
	static const int origins[] = { SEEK_SET, SEEK_CUR, SEEK_END };
	struct stat status;

	switch (below(9)) {
	case 0:
		show("close", close(d.fd));
		break;
	case 1:
		show_new_fd("dup", dup(d.fd));
		break;
	case 2:
		show("dup2", dup2(d.fd, d.other_fd));
		break;
	case 3:
		show_status("fstat", fstat(d.fd, &status), &status);
		break;
	case 4:
		show("ftruncate", ftruncate(d.fd, d.offset));
		break;
	case 5:
		show("isatty", isatty(d.fd) - 1);
		break;
	case 6:
		show("fcntl", fcntl(d.fd, F_SETFL, d.flags & O_APPEND));
		break;
	default:
		show("lseek", lseek(d.fd, d.offset, origins[d.choice]));
	}
}

static void use_path(struct draw d)
{
	static const int permissions[] = { F_OK, R_OK | W_OK, X_OK };
	struct stat status;

	switch (below(12)) {
	case 0:
		show_status("stat", stat(d.path, &status), &status);
		break;
	case 1:
		show_status("lstat", lstat(d.path, &status), &status);
		break;
	case 2:
		show("access", access(d.path, permissions[d.choice]));
		break;
	case 3:
		show("rename", rename(d.path, d.other_path));
		break;
	case 4:
		show("mkdir", mkdir(d.path, 0750));
		break;
	case 5:
		show("link", link(d.path, d.other_path));
		break;
	case 6:
		show("symlink", symlink(d.choice ? "b" : "c", d.path));
		break;
	case 7:
		show_read("readlink", readlink(d.path, (char *)sink, 9), sink);
		break;
	case 8:
	case 9:
		show("rmdir", rmdir(d.path));
		break;
	default:
		show("unlink", unlink(d.path));
	}
}

/* Open folders are few, so half the draws are the working one. */
/* POSIX does not say which of two errors a call reports. */
static int as_folder(int fd)
{
	return below(2) || fcntl(fd, F_GETFD) < 0 ? AT_FDCWD : fd;
}

static void use_folder(struct draw d)
{
	const struct timespec times[] = { { 1, 2 }, { 3, UTIME_OMIT } };
	int dir = as_folder(d.fd), other = as_folder(d.other_fd);
	int no_follow = d.choice ? 0 : AT_SYMLINK_NOFOLLOW;
	struct stat status;

	switch (below(11)) {
	case 0:
		show_new_fd("openat", openat(dir, d.path, d.flags, 0666));
		break;
	case 1:
		show_status("fstatat", fstatat(dir, d.path, &status, no_follow),
			    &status);
		break;
	case 2:
		show("faccessat", faccessat(dir, d.path, W_OK, no_follow));
		break;
	case 3:
		show("unlinkat",
		     unlinkat(dir, d.path, d.choice ? 0 : AT_REMOVEDIR));
		break;
	case 4:
		show("renameat", renameat(dir, d.path, other, d.other_path));
		break;
	case 5:
		/* Under --dir, a fault in the new name is found first. */
		if (confined && fstatat(dir, d.path, &status, 0) < 0) {
			other = AT_FDCWD;
			d.other_path = "c";
		}
		show("linkat", linkat(dir, d.path, other, d.other_path,
				      d.choice ? 0 : AT_SYMLINK_FOLLOW));
		break;
	case 6:
		show("symlinkat", symlinkat("a", dir, d.path));
		break;
	case 7:
		show_read("readlinkat",
			  readlinkat(dir, d.path, (char *)sink, 9), sink);
		break;
	case 8:
		show("mkdirat", mkdirat(dir, d.path, 0777));
		break;
	case 9:
		show("utimensat", utimensat(dir, d.path, times, no_follow));
		break;
	default:
		show("fchownat", fchownat(dir, d.path, -1, -1, no_follow));
	}
}

static void use_the_rest(struct draw d)
{
	static const int locks[] = { LOCK_SH, LOCK_EX, LOCK_UN };
	size_t cut = d.size / (d.choice + 1);
	struct iovec out[] = { { source + d.skew, cut },
			       { source, d.size - cut } };
	struct iovec in[] = { { sink, cut }, { sink + cut, d.size - cut } };
	struct pollfd entry = { d.fd, POLLIN | POLLOUT, 0 };
	struct statvfs system;

	switch (below(9)) {
	case 0:
		show("writev", writev(d.fd, out, 2));
		break;
	case 1:
		show_read("readv", readv(d.fd, in, 2), sink);
		break;
	case 2:
		show("poll", poll(&entry, 1, 0));
		show("revents", entry.revents);
		break;
	case 3:
		show("flock", flock(d.fd, locks[d.choice] | LOCK_NB));
		break;
	case 4:
		show("truncate", truncate(d.path, d.offset));
		break;
	case 5:
		show("fchmod", fchmod(d.fd, 0700 | d.skew));
		break;
	case 6:
		show("umask", umask(d.skew));
		break;
	case 7:
		show("statvfs", statvfs(d.path, &system));
		break;
	default:
		show("seek past the end",
		     lseek(d.fd, 1L << 40, d.choice ? SEEK_DATA : SEEK_HOLE) <
				     0 ?
			     -1 :
			     0);
	}
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return 2;
	confined = argc > 3 && strcmp(argv[3], "--dir") == 0;
	seed = strtoul(argv[1], NULL, 10);
	/* A process may have inherited more descriptors than the device does.
	 */
	for (int fd = FIRST_FD; fd <= FIRST_FD + FD_COUNT; fd++)
		close(fd);
	for (size_t i = 0; i < sizeof(source); i++)
		source[i] = below(256);
	for (int count = atoi(argv[2]); count > 0; count--) {
		struct draw d = draw();
		unsigned int kind = below(14);

		if (kind < 2)
			show_new_fd("open", open(d.path, d.flags, 0640));
		else if (kind < 6)
			transfer(d);
		else if (kind < 9)
			use_descriptor(d);
		else if (kind < 10)
			use_path(d);
		else if (kind < 12)
			use_folder(d);
		else
			use_the_rest(d);
	}
	return 0;
}

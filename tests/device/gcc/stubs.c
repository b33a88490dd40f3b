/* Uses only what stock newlib has stubs for, so it links without ptxio-cc. */
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <reent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check_transfers(void)
{
	int fd = open("data", O_RDWR | O_CREAT | O_EXCL, 0600);
	struct stat status;
	char bytes[8];

	assert(fd == 3);
	assert(write(fd, "ab\0def", 6) == 6);
	assert(lseek(fd, 2, SEEK_SET) == 2);
	assert(read(fd, bytes, sizeof(bytes)) == 4 &&
	       !memcmp(bytes, "\0def", 4));
	assert(!fstat(fd, &status) && status.st_size == 6);
	assert(S_ISREG(status.st_mode) && (status.st_mode & 0777) == 0600);
	assert(!isatty(fd) && !close(fd));
}

/* newlib's O_CREAT is Linux's O_TRUNC, and its O_TRUNC is Linux's O_APPEND. */
static void check_flags(void)
{
	int fd = open("data", O_WRONLY | O_CREAT | O_APPEND, 0600);

	assert(write(fd, "g", 1) == 1 && lseek(fd, 0, SEEK_CUR) == 7);
	assert(!close(fd));
	fd = open("data", O_WRONLY | O_TRUNC);
	assert(lseek(fd, 0, SEEK_END) == 0);
	assert(!close(fd) && !unlink("data"));
}

static void check_errors(void)
{
	static char long_name[300];

	memset(long_name, 'n', sizeof(long_name) - 1);
	assert(open("data", O_RDONLY) == -1 && errno == ENOENT);
	assert(open(long_name, O_RDONLY) == -1 && errno == ENAMETOOLONG);
	/* This goes through newlib's second errno. */
	_REENT->_errno = 0;
	assert(_close_r(_REENT, 99) == -1 && errno == EBADF);
}

static void say_goodbye(void)
{
	puts("goodbye");
}

int main(int argc, char **argv)
{
	check_transfers();
	check_flags();
	check_errors();
	atexit(say_goodbye);
	printf("%s %s\n", argv[argc - 1], getenv("GREETING"));
	return 42;
}

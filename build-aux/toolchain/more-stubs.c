
/*
 * Appended to newlib 3.3's machine/nvptx/misc.c. With the stubs that later
 * releases have, the same programs link without ptxio-cc.
 */
struct stat;
struct timeval;

int open(const char *path, int flags, ...)
{
	return -1;
}

int fstat(int fd, struct stat *status)
{
	return -1;
}

int stat(const char *path, struct stat *status)
{
	return -1;
}

int isatty(int fd)
{
	return fd == 1;
}

int unlink(const char *path)
{
	return -1;
}

int gettimeofday(struct timeval *now, void *zone)
{
	return -1;
}

int getpid(void)
{
	return 0;
}

int kill(int pid, int signal)
{
	return -1;
}

void sync(void)
{
}

/* The calls that are about neither streams nor descriptors. Ends by SIGTERM. */
#include <signal.h>

#include <ptxio/device.h>
#include <ptxio/posix.h>

static void check_environment(void)
{
	int found = 0;

	for (char **entry = environ; *entry; entry++)
		found += !strcmp(*entry, "KEPT=1");
	assert(found == 1);
	assert(!unsetenv("GONE") && !getenv("GONE"));
	assert(!setenv("NEW", "2", 1) && !strcmp(getenv("NEW"), "2"));
	assert(!strcmp(getenv("KEPT"), "1"));
}

static void check_paths(void)
{
	struct stat status;
	char target[8];

	assert(!mkdir("folder", 0700) && !close(creat("folder/file", 0600)));
	assert(rmdir("folder") == -1 && errno == ENOTEMPTY);
	assert(!truncate("folder/file", 5) && !chmod("folder/file", 0400));
	assert(!link("folder/file", "hard") && !symlink("hard", "soft"));
	assert(readlink("soft", target, sizeof(target)) == 4);
	assert(!lstat("soft", &status) && S_ISLNK(status.st_mode));
	assert(!stat("soft", &status) && status.st_mode == (S_IFREG | 0400));
	assert(status.st_size == 5 && status.st_nlink == 2);
	assert(!access("hard", R_OK) && access("hard", X_OK) == -1);
}

static void check_clocks(void)
{
	struct timespec now;
	clock_t start = clock();

	assert(!usleep(5000) && clock() - start >= 5 * CLOCKS_PER_SEC / 1000);
	assert(!clock_gettime(CLOCK_REALTIME, &now) &&
	       now.tv_sec <= time(NULL));
	assert(clock_gettime(99, &now) == -1 && errno == EINVAL);
}

int main(void)
{
	char folder[PTXIO_PATH_MAX];

	check_environment();
	check_paths();
	check_clocks();
	assert(getpid() == ptxio_getid(PTXIO_ID_PROCESS));
	printf("%d %d %s\n", getuid(), getgid(),
	       getcwd(folder, sizeof(folder)));
	assert(!raise(SIGCHLD));
	return raise(SIGTERM);
}

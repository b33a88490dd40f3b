/* Makes a call of each kind, and ends with status 3 at the first that fails. */
#include <ptxio/device.h>
#include <ptxio/posix.h>

#define CHECK(call) check((call) < 0, #call)

static void check(int failed, const char *call)
{
	if (failed) {
		perror(call);
		exit(3);
	}
}

static int dump(const char *path, const char *bytes, size_t size)
{
	int status = ptxio_dump_npy(path, bytes, "u1", 1, &size);

	errno = -status;
	return status;
}

int main(void)
{
	struct stat status = { 0 };
	char line[8] = "";
	int fd = open("file", O_RDWR | O_CREAT, 0600);

	CHECK(fd);
	CHECK(read(STDIN_FILENO, line, 6));
	CHECK(write(fd, line, 6));
	CHECK(pwrite(fd, "I", 1, 0));
	CHECK(dup2(fd, 100));
	CHECK(lseek(100, 0, SEEK_SET));
	CHECK(read(100, line, 6));
	CHECK(dump("dump.npy", line, 6));
	CHECK(rename("dump.npy", "file"));
	CHECK(stat("file", &status));
	CHECK(unlink("file"));
	CHECK(printf("%ld %s", status.st_size, line));
	return 0;
}

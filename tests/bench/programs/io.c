/* Small I/O workloads, for the device and for the host. */
#include <ptxio/device.h>
#include <ptxio/posix.h>

#define CHUNK (256 << 10)
#define CREATE (O_RDWR | O_CREAT | O_TRUNC)

static _Alignas(16) char buffer[(1 << 20) + 32];

static int five_calls(void)
{
	int fd = open("input", O_RDWR);

	return printf("%s %d %f\n", "text", fd, 0.5) < 0 ||
	       write(fd, buffer + 1, CHUNK) != CHUNK ||
	       read(fd, buffer + 1, CHUNK) != CHUNK || close(fd) < 0;
}

static int copy(const char *path)
{
	int from = open(path, O_RDONLY), to = open("output", CREATE, 0600);
	ssize_t size;

	while ((size = read(from, buffer, 1 << 20)) > 0)
		if (write(to, buffer, size) != size)
			return 1;
	return size < 0;
}

static int write_files(int count)
{
	for (int i = 0; i < count; i++) {
		int length = snprintf(buffer, 32, "file-%d", i);
		int fd = open(buffer, CREATE, 0600);

		if (write(fd, buffer, length) != length || close(fd) < 0 ||
		    unlink(buffer) < 0)
			return 1;
	}
	return 0;
}

static int transfer(const char *call, int size, int skew)
{
	char *bytes = buffer + skew;

	if (strcmp(call, "write") == 0)
		return write(STDOUT_FILENO, bytes, size) != size;
	if (strcmp(call, "read") == 0)
		return read(open("input", O_RDONLY), bytes, size) != size;
	memset(bytes, 'x', size);
	return printf("%s.", bytes) != size + 1;
}

#ifdef __NVPTX__
/* The host takes a while to make so many random bytes. */
static int repeat(const char *action, int times)
{
	bool logs = strcmp(action, "logs") == 0;
	bool slowly = strcmp(action, "slow-calls") == 0;
	int failed = !logs && !slowly && strcmp(action, "calls") != 0;

	for (int i = 0; i < times; i++)
		if (logs)
			failed |= ptxio_log("line %d\n", i) < 0;
		else if (slowly)
			failed |= ptxio_getrandom(buffer, CHUNK, 0) != CHUNK;
		else
			failed |= ptxio_close(-1) != -PTXIO_EBADF;
	return failed;
}
#endif

int main(int argc, char **argv)
{
	if (argc == 2 && strcmp(argv[1], "five-calls") == 0)
		return five_calls();
	if (argc == 2 && strcmp(argv[1], "line") == 0)
		return printf("a line with %d fields\n", argc) < 0;
	if (argc == 3 && strcmp(argv[1], "copy") == 0)
		return copy(argv[2]);
	if (argc == 3 && strcmp(argv[1], "files") == 0)
		return write_files(atoi(argv[2]));
#ifdef __NVPTX__
	if (argc == 3)
		return repeat(argv[1], atoi(argv[2]));
#endif
	return argc != 4 || transfer(argv[1], atoi(argv[2]), atoi(argv[3]));
}

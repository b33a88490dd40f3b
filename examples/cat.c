/* Copies files, or standard input, to standard output. */
#include <ptxio/posix.h>

static char buffer[1 << 20];

/* A write may be short, and only the next one tells why. */
static int write_all(int fd, const char *bytes, size_t size)
{
	while (size) {
		ssize_t written = write(fd, bytes, size);

		if (written < 0)
			return -1;
		bytes += written;
		size -= written;
	}
	return 0;
}

static int copy(int fd, const char *name)
{
	ssize_t size;

	while ((size = read(fd, buffer, sizeof(buffer))) > 0) {
		if (write_all(STDOUT_FILENO, buffer, size) < 0) {
			perror("cat: write error");
			exit(EXIT_FAILURE);
		}
	}
	if (size < 0)
		perror(name);
	return size < 0;
}

static int copy_file(const char *path)
{
	int fd = open(path, O_RDONLY), failed;

	if (fd < 0) {
		perror(path);
		return 1;
	}
	failed = copy(fd, path);
	close(fd);
	return failed;
}

int main(int argc, char **argv)
{
	int failed = argc < 2 && copy(STDIN_FILENO, "-");

	for (int i = 1; i < argc; i++)
		failed |= strcmp(argv[i], "-") == 0 ? copy(STDIN_FILENO, "-") :
						      copy_file(argv[i]);
	return failed;
}

/* Counts the lines, words and bytes of files, or of standard input. */
#include <ptxio/posix.h>

struct counts {
	size_t lines, words, bytes;
};

static int is_space(char byte)
{
	return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static int count(int fd, struct counts *counts)
{
	static char buffer[1 << 16];
	char previous = ' ';
	ssize_t size;

	while ((size = read(fd, buffer, sizeof(buffer))) > 0) {
		counts->bytes += size;
		for (ssize_t i = 0; i < size; i++) {
			counts->lines += buffer[i] == '\n';
			counts->words +=
				is_space(previous) && !is_space(buffer[i]);
			previous = buffer[i];
		}
	}
	return (int)size;
}

static int report(int fd, const char *name)
{
	struct counts counts = { 0 };

	if (fd < 0 || count(fd, &counts) < 0) {
		perror(name);
		return 1;
	}
	return printf("%zu %zu %zu %s\n", counts.lines, counts.words,
		      counts.bytes, name) < 0;
}

int main(int argc, char **argv)
{
	int failed = argc < 2 && report(STDIN_FILENO, "-");

	for (int i = 1; i < argc; i++) {
		int fd = open(argv[i], O_RDONLY);

		failed |= report(fd, argv[i]);
		close(fd);
	}
	return failed;
}

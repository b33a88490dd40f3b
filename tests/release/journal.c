/* journal FILE: appends numbers for ever, and confirms each on stdout. */
#include <ptxio/posix.h>

int main(int argc, char **argv)
{
	int fd = open(argv[argc - 1], O_WRONLY | O_CREAT, 0600);

	for (long number = 1; dprintf(fd, "%ld\n", number) > 0; number++)
		printf("%ld\n", number);
	return 1;
}

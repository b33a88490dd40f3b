/* Prints what tells each named file from the others. */
#include <stdio.h>
#include <sys/stat.h>

int main(int argc, char **argv)
{
	struct stat status;

	for (int i = 1; i < argc; i++) {
		if (stat(argv[i], &status))
			return 1;
		printf("%d:%d\n", (int)status.st_dev, (int)status.st_ino);
	}
	return 0;
}

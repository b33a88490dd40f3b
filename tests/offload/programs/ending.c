/* ending exit|abort|assert|return: output in turns, then that way to end. */
#include <assert.h>
#include <string.h>

#include "region.h"

/* Under OpenACC, a region's own stdout is the host's, which this would read. */
#ifdef _OPENMP
#define put_digit(file) putc_unlocked('4', file)
#else
#define put_digit(file) putc('4', file)
#endif

int main(int argc, char **argv)
{
	const char *how = argc > 1 ? argv[1] : "";
	int exits = !strcmp(how, "exit"), aborts = !strcmp(how, "abort");
	int asserts = !strcmp(how, "assert");
	FILE *chosen = stdout, *log = fopen("host.log", "w");

	fputs("never flushed\n", log);
	printf("host 1\n");
	REGION
	{
		SAY_WHERE();
		fputs("never closed\n", fopen("device.log", "w"));
		fprintf(chosen, "device %d, ", 2);
	}
	printf("host 3, ");
	REGION
	{
		put_digit(stdout);
		putchar('\n');
		if (exits)
			exit(42);
		if (aborts)
			abort();
		assert(!asserts);
	}
	printf("host 5\n");
	return 0;
}

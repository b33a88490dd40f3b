/* Uses setvbuf, and prints what the files hold at each step. Exits with 7. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "region.h"

#define SIZE 4096
/* It takes several messages. */
#define LARGE (1 << 20)

ROUTINE long size_of(const char *path)
{
	struct stat status;

	return stat(path, &status) ? -1 : status.st_size;
}

ROUTINE FILE *open_buffered(const char *path, const char *how, int mode)
{
	FILE *file = fopen(path, how);

	if (setvbuf(file, NULL, mode, SIZE))
		abort();
	return file;
}

ROUTINE void fill_and_flush(void)
{
	FILE *file = open_buffered("bytes", "w", _IOFBF);

	fputc('a', file);
	fprintf(file, "%d\n", 42);
	printf("held %ld\n", size_of("bytes"));
	fflush(NULL);
	printf("flushed %ld\n", size_of("bytes"));
	for (int i = 0; i < 3 * SIZE; i++)
		fputc('a' + i % 26, file);
	fprintf(file, "%*d", 2 * SIZE, 1);
	fputs("end", file);
	printf("at %ld\n", ftell(file));
	printf("closed %d\n", fclose(file));
}

ROUTINE void end_lines(void)
{
	FILE *file = open_buffered("lines", "w", _IOLBF);

	fputs("half", file);
	printf("half a line %ld\n", size_of("lines"));
	fprintf(file, " and %s\n", "the rest");
	printf("a line %ld\n", size_of("lines"));
	fclose(file);
}

ROUTINE void read_what_was_written(void)
{
	FILE *file = open_buffered("both", "w+", _IOFBF);

	fputs("abcdef", file);
	fseek(file, 1, SEEK_SET);
	printf("read %c\n", fgetc(file));
	fseek(file, 0, SEEK_CUR);
	fputc('X', file);
	fclose(file);
}

ROUTINE void seek_on_a_full_disk(void)
{
	FILE *file = open_buffered("/dev/full", "w", _IOFBF);
	int result;

	fputs("abc", file);
	printf("no false place %d\n", ftell(file) != 0);
	result = fseek(file, 0, SEEK_SET);
	printf("sought %d %d\n", result, errno == ENOSPC);
	fclose(file);
}

ROUTINE void prompt(void)
{
	FILE *answers = open_buffered("lines", "r", _IONBF);

	fflush(stdout);
	setvbuf(stdout, NULL, _IOLBF, SIZE);
	fputs("the prompt", stdout);
	fgetc(answers);
	dprintf(STDOUT_FILENO, " comes first\n");
	fclose(answers);
	setvbuf(stdout, NULL, _IOFBF, SIZE);
}

/* One thread's flush is under way when the other asks for all to be flushed. */
static void flush_in_two_threads(void)
{
#ifdef _OPENMP
#pragma omp target
	{
		FILE *file = fopen("large", "w");

		setvbuf(file, NULL, _IOFBF, LARGE);
		for (int i = 0; i < LARGE / SIZE; i++)
			fprintf(file, "%*d", SIZE, i);
#pragma omp parallel num_threads(2)
		if (omp_get_thread_num() == 0) {
			fflush(file);
		} else {
			while (!size_of("large"))
				continue;
			fflush(NULL);
			printf("all flushed %ld\n", size_of("large"));
		}
	}
#endif
}

static void share_a_buffer(void)
{
	size_t file = 0;

#ifdef _OPENMP
#pragma omp target map(from : file)
#else
#pragma acc parallel num_gangs(1) copyout(file)
#endif
	file = (size_t)open_buffered("threads", "w", _IOFBF);
#ifdef _OPENMP
#pragma omp target teams distribute parallel for simd num_teams(3)
#else
#pragma acc parallel loop
#endif
	for (int i = 0; i < 1000; i++)
		fprintf((FILE *)file, "line %d\n", i); /* NOLINT(*int-to-ptr) */
}

int main(void)
{
	REGION
	{
		SAY_WHERE();
		setvbuf(stdout, NULL, _IOFBF, SIZE);
		fill_and_flush();
		end_lines();
		read_what_was_written();
		seek_on_a_full_disk();
		prompt();
	}
	puts("the host, after the region's output");
	share_a_buffer();
	flush_in_two_threads();
	REGION
	{
		fputs("exit flushes\n", open_buffered("unclosed", "w", _IOFBF));
		exit(7);
	}
	return 0;
}

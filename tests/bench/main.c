/* Runs the benchmarks in a scratch folder. See docs/performance.md. */
#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/bench/bench.h"

#define REHEARSAL_SCALE 256

static const struct group {
	const char *name;
	void (*run)(void);
} groups[] = {
	{ "native", bench_native },
	{ "batching", bench_batching },
	{ "counts", bench_counts },
	{ "simulator", bench_simulator },
	{ "grids", bench_grids },
	{ "programs", bench_programs },
	{ "scaling", bench_scaling },
	{ "checks", bench_checks },
	{ "gpu-latency", bench_gpu_latency },
	{ "gpu-rate", bench_gpu_rate },
	{ "gpu-printing", bench_gpu_printing },
	{ "gpu-thread", bench_gpu_thread },
	{ "gpu-warp", bench_gpu_warp },
	{ "gpu-block", bench_gpu_block },
	{ "gpu-dma", bench_gpu_dma },
	{ "gpu-copy-kernel", bench_gpu_copy_kernel },
};
#define GROUP_COUNT (sizeof(groups) / sizeof(*groups))

bool rehearsing;
static char scratch[PATH_MAX];

int runs_of(int wanted)
{
	return rehearsing ? 1 : wanted;
}

size_t scaled(size_t size)
{
	return rehearsing ? (size + REHEARSAL_SCALE - 1) / REHEARSAL_SCALE :
			    size;
}

double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

const char *built(const char *name)
{
	static char paths[8][PATH_MAX];
	static unsigned int next;
	char *path = paths[next++ % 8];

	(void)snprintf(path, PATH_MAX, "%s/%s", getenv("PTXIO_BUILD"), name);
	return path;
}

unsigned char *patterned(size_t size)
{
	uint64_t *words = mmap(NULL, size, PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	require(words != MAP_FAILED, "allocating a buffer");
	for (size_t i = 0; i < size / sizeof(*words); i++)
		words[i] = (i + 1) * 0x9e3779b97f4a7c15u;
	return (unsigned char *)words;
}

void write_file(const char *path, const void *bytes, size_t size)
{
	int fd;

	/* Closing a file that was truncated makes ext4 start writing it out. */
	unlink(path);
	fd = creat(path, 0600);
	require(write(fd, bytes, size) == (ssize_t)size && close(fd) == 0,
		"writing a scratch file");
}

void make_input(const char *path, size_t size)
{
	unsigned char *bytes = patterned(size);

	write_file(path, bytes, size);
	munmap(bytes, size);
}

void require_contents(const char *path, const void *bytes, size_t size)
{
	int fd = open(path, O_RDONLY);
	void *found = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

	require(found != MAP_FAILED && lseek(fd, 0, SEEK_END) == (off_t)size &&
			memcmp(found, bytes, size) == 0,
		"the file holds the right bytes");
	munmap(found, size);
	close(fd);
}

/* After a vfork, the child would be charged with this process's peak size. */
struct usage run_command(const char *const *argv)
{
	int out = creat("out", 0600), errors = creat("err", 0600), status = -1;
	struct rusage used = { 0 };
	double start = seconds();
	pid_t child = fork();

	if (child == 0) {
		dup2(out, STDOUT_FILENO);
		dup2(errors, STDERR_FILENO);
		execvp(argv[0], (char **)argv);
		warn("%s", argv[0]);
		_exit(EXIT_FAILURE);
	}
	if (child < 0 || wait4(child, &status, 0, &used) < 0 || status) {
		char text[4096] = "";

		if (read(open("err", O_RDONLY), text, sizeof(text) - 1) < 0)
			warn("err");
		errx(EXIT_FAILURE, "%s failed:\n%s", argv[0], text);
	}
	start = seconds() - start;
	close(out);
	close(errors);
	return (struct usage){ start, (double)used.ru_maxrss / 1024 };
}

double figure_in(const char *path, const char *name)
{
	bool longest = strstr(name, "longest_") == name, found = false;
	size_t length = strlen(name);
	FILE *file = fopen(path, "r");
	double figure = 0;
	char line[256];

	while (file && fgets(line, sizeof(line), file))
		if (strncmp(line, name, length) == 0 && line[length] == ':') {
			double value = strtod(line + length + 1, NULL);

			figure = longest ? fmax(figure, value) : figure + value;
			found = true;
		}
	if (!found)
		errx(EXIT_FAILURE, "%s has no figure for %s", path, name);
	(void)fclose(file);
	return figure;
}

static int remove_entry(const char *path, const struct stat *status, int kind,
			struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	return remove(path);
}

static void remove_scratch(void)
{
	nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void enter_scratch(void)
{
	const char *temporary = getenv("TMPDIR");

	(void)snprintf(scratch, sizeof(scratch), "%s/ptxio-bench-XXXXXX",
		       temporary ? temporary : "/tmp");
	if (!mkdtemp(scratch) || atexit(remove_scratch) || chdir(scratch) < 0)
		err(EXIT_FAILURE, "%s", scratch);
}

/* "gpu" stands for all the groups that start with "gpu-". */
static unsigned int bits_of_groups(const char *name)
{
	size_t length = strlen(name);
	unsigned int bits = 0;

	for (size_t i = 0; i < GROUP_COUNT; i++)
		if (strncmp(groups[i].name, name, length) == 0 &&
		    strchr("-", groups[i].name[length]))
			bits |= 1u << i;
	if (bits)
		return bits;
	(void)fputs("Usage: bench [--rehearse] [GROUP...]\nGroups:", stderr);
	for (size_t i = 0; i < GROUP_COUNT; i++)
		(void)fprintf(stderr, " %s", groups[i].name);
	(void)fputc('\n', stderr);
	exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	unsigned int chosen = 0;

	for (int i = 1; i < argc; i++)
		if (strcmp(argv[i], "--rehearse") == 0)
			rehearsing = true;
		else
			chosen |= bits_of_groups(argv[i]);
	require(getenv("PTXIO_BUILD") && getenv("PTXIO_SOURCE"),
		"PTXIO_BUILD and PTXIO_SOURCE name the trees, as in make "
		"bench");
	enter_scratch();
	print_header();
	for (size_t i = 0; i < GROUP_COUNT; i++)
		if (!chosen || (chosen >> i & 1))
			groups[i].run();
	return EXIT_SUCCESS;
}

/*
 * grids KERNEL N LAUNCHES: runs a kernel of grids.cl on N by N threads, checks
 * every element of its result, and prints the time of the quickest launch.
 * Floats are small integers, so that the order of a sum does not matter.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "grids.h"

#define BLOCK 256
#define MOST_STEPS 200

static void expect_product(const void *from, void *to, size_t n)
{
	const float *in = from;
	float *out = to;

	for (size_t row = 0; row < n; row++)
		for (size_t k = 0; k < n; k++)
			for (size_t column = 0; column < n; column++)
				out[row * n + column] +=
					in[row * n + k] * in[k * n + column];
}

static void expect_stencil(const void *from, void *to, size_t n)
{
	const float *in = from;
	float *out = to;

	for (size_t at = n; at < n * (n - 1); at++)
		if (at % n && at % n < n - 1)
			out[at] = (4 * in[at] + in[at - 1] + in[at + 1] +
				   in[at - n] + in[at + n]) /
				  8;
}

static void expect_reduction(const void *from, void *to, size_t n)
{
	for (size_t at = 0; at < n * n; at++)
		((float *)to)[at / BLOCK] += ((const float *)from)[at];
}

static void expect_histogram(const void *from, void *to, size_t n)
{
	for (size_t at = 0; at < n * n * sizeof(uint32_t); at++)
		((uint32_t *)to)[((const uint8_t *)from)[at]]++;
}

static void expect_collatz(const void *from, void *to, size_t n)
{
	for (size_t at = 0; at < n * n; at++) {
		uint32_t value = ((const uint32_t *)from)[at] % 100000 + 1;
		uint32_t steps = 0;

		/* The kernel ends a run of halvings that it has begun. */
		for (bool halved = false;
		     value != 1 &&
		     (steps < MOST_STEPS || (halved && value % 2 == 0));
		     steps++) {
			halved = value % 2 == 0;
			value = halved ? value / 2 : 3 * value + 1;
		}
		((uint32_t *)to)[at] = steps;
	}
}

static const struct kernel {
	const char *name;
	size_t width;
	bool reads_floats;
	void (*expect)(const void *in, void *out, size_t n);
} kernels[] = {
#define X(name, width, reads_floats) \
	{ #name, width, reads_floats, expect_##name },
	KERNELS(X)
#undef X
};

static struct job job_for(const char *name, size_t n)
{
	struct job job = { name, .n = (int)n, .size = n * n * sizeof(float) };
	size_t width;

	while (strcmp(kernels[job.kernel].name, name) != 0)
		if (++job.kernel == sizeof(kernels) / sizeof(*kernels))
			errx(EXIT_FAILURE, "there is no kernel %s", name);
	width = kernels[job.kernel].width;
	job.block[0] = width;
	job.block[1] = BLOCK / width;
	job.threads[0] = width == BLOCK ? n * n : n;
	job.threads[1] = width == BLOCK ? 1 : n;
	job.in = malloc(job.size);
	job.out = malloc(job.size);
	return job;
}

static void fill(const struct job *job)
{
	uint64_t state = 1;

	for (size_t at = 0; at < job->size / sizeof(float); at++) {
		state = state * 6364136223846793005U + 1;
		if (kernels[job->kernel].reads_floats)
			((float *)job->in)[at] = (float)(state >> 60);
		else
			((uint32_t *)job->in)[at] = state >> 32;
	}
}

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double time_launch(const struct job *job, const void *expected)
{
	double time;

	if (!clear(job))
		errx(EXIT_FAILURE, "cannot clear the result");
	time = seconds();
	if (!run(job))
		errx(EXIT_FAILURE, "%s failed", job->name);
	time = seconds() - time;
	if (!download(job) || memcmp(job->out, expected, job->size) != 0)
		errx(EXIT_FAILURE, "%s gave a wrong result", job->name);
	return time;
}

int main(int argc, char **argv)
{
	double least = 0;
	struct job job;
	void *expected;

	if (argc != 4)
		errx(EXIT_FAILURE, "usage: grids KERNEL N LAUNCHES");
	job = job_for(argv[1], strtoul(argv[2], NULL, 10));
	expected = calloc(1, job.size);
	if (!job.in || !job.out || !expected)
		errx(EXIT_FAILURE, "out of memory");
	fill(&job);
	kernels[job.kernel].expect(job.in, expected, job.n);
	if (!upload(&job))
		errx(EXIT_FAILURE, "cannot set the device up");
	for (long left = strtol(argv[3], NULL, 10); left > 0; left--) {
		double time = time_launch(&job, expected);

		least = least && least < time ? least : time;
	}
	printf("seconds: %g\n", least);
	free(job.in);
	free(job.out);
	free(expected);
	return EXIT_SUCCESS;
}

/* The kernels of programs/grids.cl on the simulator, beside PoCL and Oclgrind.
 */
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/bench.h"

#define RUNS 5
#define LAUNCHES "3"

static const struct kernel {
	const char *name, *title;
	int n, small_n; /* Oclgrind gets the second */
} kernels[] = {
	{ "product", "Tiled matrix product", 512, 96 },
	{ "stencil", "Five-point stencil", 4096, 512 },
	{ "reduction", "Reduction", 2048, 256 },
	{ "histogram", "Histogram with atomics", 2048, 256 },
	{ "collatz", "Collatz, which diverges", 512, 64 },
};
#define KERNEL_COUNT (int)(sizeof(kernels) / sizeof(*kernels))

void build_grids(void)
{
	RUN_SCRIPT("grids.sh");
}

const char *grid_side(int n)
{
	static char text[16];

	(void)snprintf(text, sizeof(text), "%d", rehearsing ? 16 : n);
	return text;
}

/* The program checks each launch's result, and prints the quickest's time. */
double launch_time(struct usage usage)
{
	(void)usage;
	return figure_in("out", "seconds") * 1e3;
}

static struct usage simulate(const char *workers, const char *name, int n)
{
	return RUN("env", workers, built("bin/ptxio-sim"), "./grids", name,
		   grid_side(n), rehearsing ? "1" : LAUNCHES);
}

static double on_two_cores(const struct kernel *kernel)
{
	return launch_time(
		simulate("PTXIO_SIM_WORKERS=2", kernel->name, kernel->n));
}

static double on_one_core(const struct kernel *kernel)
{
	return launch_time(
		simulate("PTXIO_SIM_WORKERS=1", kernel->name, kernel->n));
}

/* Its first launch compiles the kernel, and so is not the quickest. */
static double on_pocl(const struct kernel *kernel)
{
	return launch_time(RUN("env", "OCL_ICD_VENDORS=./pocl.icd",
			       "POCL_MAX_PTHREAD_COUNT=2",
			       "POCL_CACHE_DIR=pocl", "./grids-opencl",
			       kernel->name, grid_side(kernel->n), "5"));
}

static double small_on_two_cores(const struct kernel *kernel)
{
	return launch_time(
		simulate("PTXIO_SIM_WORKERS=2", kernel->name, kernel->small_n));
}

static double on_oclgrind(const struct kernel *kernel)
{
	return launch_time(RUN("oclgrind", "--num-threads", "2",
			       "./grids-opencl", kernel->name,
			       grid_side(kernel->small_n), "1"));
}

static const struct comparison {
	struct row mean;
	double (*ours)(const struct kernel *),
		(*baseline)(const struct kernel *);
	const char *file, *needs; /* grids.sh makes the file if it has that */
	bool shows_each;
} comparisons[] = {
	{ { "Geometric mean of those five grids", "PoCL", " ms", AT_MOST, 4 },
	  on_two_cores,
	  on_pocl,
	  "pocl.icd",
	  "needs nvcc and PoCL",
	  true },
	{ { "The five on one core", "on two", " ms", AT_LEAST, 1.7 },
	  on_one_core,
	  on_two_cores,
	  "grids",
	  "needs nvcc",
	  false },
	{ { "The five on smaller grids", "Oclgrind", " ms", NO_TARGET, 0 },
	  small_on_two_cores,
	  on_oclgrind,
	  "oclgrind",
	  "needs nvcc and Oclgrind",
	  false },
};

static void compare(const struct comparison *comparison)
{
	bool can = access(comparison->file, F_OK) == 0;
	struct series each[KERNEL_COUNT] = { 0 };

	for (int i = 0; i < KERNEL_COUNT; i++) {
		struct row row = { kernels[i].title, comparison->mean.baseline,
				   " ms", NO_TARGET, 0 };

		for (int run = 0; can && run < runs_of(RUNS); run++) {
			double ours = comparison->ours(&kernels[i]);

			series_add(&each[i], ours,
				   comparison->baseline(&kernels[i]));
		}
		if (comparison->shows_each)
			print_if_measured(&row, &each[i], comparison->needs);
	}
	print_mean(&comparison->mean, each, KERNEL_COUNT, comparison->needs);
}

void bench_grids(void)
{
	build_grids();
	for (size_t i = 0; i < sizeof(comparisons) / sizeof(*comparisons); i++)
		compare(&comparisons[i]);
}

/* What ptxio-sim --check costs, on a tiled matrix product. */
#include <unistd.h>

#include "tests/bench/bench.h"

#define RUNS 5

static struct usage multiply(const char *option, int n)
{
	return RUN(built("bin/ptxio-sim"), option, "./grids", "product",
		   grid_side(n), "1");
}

static void bench_slowdown(void)
{
	static const struct row time = {
		"Tiled product of 384 × 384 with `--check`", "without", " ms",
		NO_TARGET, 0
	};
	static const struct row memory = { "Memory for that", "without", " MiB",
					   NO_TARGET, 0 };
	struct series times = { 0 }, sizes = { 0 };

	for (int i = 0; i < runs_of(RUNS) && access("grids", F_OK) == 0; i++) {
		struct usage checked = multiply("--check", 384);
		struct usage plain = multiply("--", 384);

		series_add(&times, checked.seconds * 1e3, plain.seconds * 1e3);
		series_add(&sizes, checked.resident_mib, plain.resident_mib);
	}
	print_if_measured(&time, &times, "needs nvcc");
	print_if_measured(&memory, &sizes, "likewise");
}

static void bench_beside_oclgrind(void)
{
	static const struct row row = {
		"Tiled product of 128 × 128 with `--check`",
		"`oclgrind --data-races --uninitialized`", " ms", NO_TARGET, 0
	};
	struct series times = { 0 };

	for (int i = 0; i < runs_of(RUNS) && access("oclgrind", F_OK) == 0;
	     i++) {
		double ours = launch_time(multiply("--check", 128));

		series_add(&times, ours,
			   launch_time(RUN("oclgrind", "--data-races",
					   "--uninitialized", "./grids-opencl",
					   "product", grid_side(128), "1")));
	}
	print_if_measured(&row, &times, "needs nvcc and Oclgrind");
}

void bench_checks(void)
{
	build_grids();
	bench_slowdown();
	bench_beside_oclgrind();
}

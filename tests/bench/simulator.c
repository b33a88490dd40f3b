/* Whole runs of nvptx-run on the simulator, start-up included. */
#include <unistd.h>

#include "tests/bench/bench.h"

#define RUNS 5

/* Without GCC for nvptx, the script says so and makes no program. */
static void bench_start_up(void)
{
	static const struct row speed = {
		"A small `fprintf` program, from start to end", "native", " ms",
		NO_TARGET, 0
	};
	static const struct row size = { "Its resident memory", "native",
					 " MiB", NO_TARGET, 0 };
	struct series speeds = { 0 }, sizes = { 0 };

	if (!rehearsing)
		RUN_SCRIPT("fprintf.sh");
	for (int i = 0; i < MAX_RUNS && access("fprintf", F_OK) == 0; i++) {
		struct usage native = RUN("./fprintf-native");
		struct usage ours = SIMULATE("fprintf");

		require_contents("out", "42 is 4.2e+01\n", 14);
		series_add(&speeds, ours.seconds * 1e3, native.seconds * 1e3);
		series_add(&sizes, ours.resident_mib, native.resident_mib);
	}
	print_if_measured(&speed, &speeds, "needs nvptx-none-gcc");
	print_if_measured(&size, &sizes, "likewise");
}

static void bench_copy(void)
{
	static const struct row row = { "64 MiB file copy", "native", " ms",
					AT_MOST, 10 };
	struct series series = { 0 };

	make_input("input", scaled(64 * MIB));
	for (int i = 0; i < runs_of(RUNS); i++) {
		double ours = SIMULATE(IO_PROGRAM, "copy", "input").seconds;

		RUN("cmp", "input", "output");
		unlink("output");
		series_add(
			&series, ours * 1e3,
			RUN(built("tests/bench/programs/io"), "copy", "input")
					.seconds *
				1e3);
		unlink("output");
	}
	print_row("simulator", &row, &series);
}

void bench_simulator(void)
{
	bench_start_up();
	bench_copy();
}

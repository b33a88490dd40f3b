/* Other people's programs on one simulated thread, beside their native builds.
 */
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/bench.h"

#define RUNS 3

static const struct program {
	const char *name, *title, *arguments;
	const char *result; /* a command that prints it, after the program */
} programs[] = {
	{ "zlib", "zlib, on 3.4 MB of text", "-9", "cat output" },
	{ "bzip2", "bzip2, on that text", "-9", "cat output" },
	{ "lua", "Lua, on `mixed.lua`", "-", "cat output" },
	{ "blas", "The BLAS tests' `zblat3`", "", "grep PASSED result" },
	{ "sqlite", "SQLite's `speedtest1`", "--memdb --verify --size 10",
	  "grep Hash output" },
};
#define PROGRAM_COUNT (int)(sizeof(programs) / sizeof(*programs))

/* Leaves the program's result in a file named after @side. */
static double time_program(const struct program *program, const char *launcher,
			   const char *side)
{
	char command[256];
	double time;

	(void)snprintf(command, sizeof(command),
		       "exec %s ./%s-%s %s <%s-input >output", launcher,
		       program->name, side, program->arguments, program->name);
	time = RUN("sh", "-c", command).seconds;
	(void)snprintf(command, sizeof(command),
		       "%s >%s && test -s %s && rm -f output result",
		       program->result, side, side);
	RUN("sh", "-c", command);
	return time * 1e3;
}

static void measure(const struct program *program, struct series *series)
{
	char input[32];

	(void)snprintf(input, sizeof(input), "%s-input", program->name);
	RUN_SCRIPT("real.sh", program->name);
	for (int i = 0; i < RUNS && access(input, F_OK) == 0; i++) {
		double ours = time_program(
			program, "\"$PTXIO_BUILD/bin/nvptx-run\" --device=sim",
			"device");

		series_add(series, ours, time_program(program, "", "native"));
		RUN("cmp", "device", "native");
	}
}

/* A rehearsal would spend minutes on building them. */
void bench_programs(void)
{
	static const struct row mean = {
		"Geometric mean of those five programs", "native `-O2`", " ms",
		AT_MOST, 12
	};
	const char *why = rehearsing ?
				  "not rehearsed" :
				  "needs musl and build-aux/build-toolchain";
	struct series each[PROGRAM_COUNT] = { 0 };

	for (int i = 0; i < PROGRAM_COUNT; i++) {
		if (!rehearsing)
			measure(&programs[i], &each[i]);
		print_if_measured(&(struct row){ programs[i].title,
						 mean.baseline, " ms",
						 NO_TARGET, 0 },
				  &each[i], why);
	}
	print_mean(&mean, each, PROGRAM_COUNT, why);
}

/* Whole runs of nvptx-run on the simulator, start-up included. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/bench/bench.h"

#define RUNS 5

/* Without the tools, the script says which is missing and makes no program. */
static void bench_start_up(void)
{
	static const struct row speed = {
		"Runs per second of a small `fprintf` program",
		"`ptxas` and `nvlink` on it", "", AT_LEAST, 100
	};
	static const struct row size = { "Its resident memory", "limit", " MiB",
					 AT_MOST, 1 };
	static const char script[] =
		"bash \"$PTXIO_SOURCE/tests/bench/fprintf.sh\" \"$0\"";
	struct series speeds = { 0 }, sizes = { 0 };

	if (!rehearsing)
		RUN("sh", "-c", script, "build");
	if (access("fprintf", F_OK) < 0) {
		print_unmeasured("simulator", &speed,
				 "needs nvptx-none-gcc, ptxas and nvlink");
		print_unmeasured("simulator", &size, "likewise");
		return;
	}
	for (int i = 0; i < RUNS; i++) {
		struct usage ours = SIMULATE("fprintf");

		require_contents("out", "42 is 4.2e+01\n", 14);
		series_add(&speeds, 1 / ours.seconds,
			   1 / RUN("sh", "-c", script, "assemble").seconds);
		series_add(&sizes, ours.resident_mib, 64);
	}
	print_row("simulator", &speed, &speeds);
	print_row("simulator", &size, &sizes);
}

static void make_input(const char *path, size_t size)
{
	unsigned char *bytes = patterned(size);

	write_file(path, bytes, size);
	munmap(bytes, size);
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

static void time_workload(const char *name, struct series *series)
{
	const char *size = rehearsing ? "small" : "full";

	for (int i = 0; i < runs_of(RUNS); i++) {
		double ours =
			SIMULATE(built("tests/bench/programs/compute.ptx"),
				 name, size)
				.seconds;
		double result = figure_in("out", "result");

		series_add(
			series, ours * 1e3,
			RUN(built("tests/bench/programs/compute"), name, size)
					.seconds *
				1e3);
		require(figure_in("out", "result") == result,
			"the simulator computes what the CPU does");
	}
}

static void bench_compute(void)
{
	static const char *const workloads[][2] = {
		{ "hash", "SHA-256" },
		{ "sort", "Quicksort" },
		{ "multiply", "Matrix product" },
		{ "compress", "LZ77 compressor" },
	};
	const int count = sizeof(workloads) / sizeof(*workloads);
	struct row row = { NULL, "native `-O2`", " ms", NO_TARGET, 20 };
	struct series mean = { 0 };

	while (mean.runs < runs_of(RUNS))
		series_add(&mean, 1, 1);
	for (int i = 0; i < count; i++) {
		struct series series = { 0 };

		time_workload(workloads[i][0], &series);
		for (int run = 0; run < series.runs; run++) {
			mean.ours[run] *= pow(series.ours[run], 1.0 / count);
			mean.baseline[run] *=
				pow(series.baseline[run], 1.0 / count);
		}
		row.what = workloads[i][1];
		print_row("simulator", &row, &series);
	}
	row.what = "Geometric mean of those four";
	row.bound = AT_MOST;
	print_row("simulator", &row, &mean);
}

void bench_simulator(void)
{
	bench_start_up();
	bench_copy();
	bench_compute();
}

static struct usage run_bytes(size_t size)
{
	struct usage usage;

	make_input("input", size);
	usage = SIMULATE(IO_PROGRAM, "copy", "input");
	unlink("output");
	return usage;
}

static struct usage run_threads(size_t blocks)
{
	char grid[32];

	(void)snprintf(grid, sizeof(grid), "--grid=%zu", blocks);
	return SIMULATE(grid, "--block=64", IO_PROGRAM, "line");
}

static struct usage run_counted(const char *workload, size_t count)
{
	char text[32];

	(void)snprintf(text, sizeof(text), "%zu", count);
	return SIMULATE(IO_PROGRAM, workload, text);
}

static struct usage run_files(size_t count)
{
	return run_counted("files", count);
}

static struct usage run_descriptors(size_t count)
{
	return run_counted("hold", count);
}

/* Every function runs once, so each is parsed, linked and decoded. */
static struct usage run_functions(size_t count)
{
	FILE *file = fopen("long.ptx", "w");

	require(file, "creating a program");
	(void)fputs(".version 6.0\n.target sm_30\n.address_size 64\n"
		    ".global .u32 sum;\n",
		    file);
	for (size_t i = 0; i < count; i++)
		(void)fprintf(file,
			      ".func f%zu()\n{\n\t.reg .u32 %%r;\n"
			      "\tld.global.u32 %%r, [sum];\n"
			      "\tadd.u32 %%r, %%r, %zu;\n"
			      "\tst.global.u32 [sum], %%r;\n\tret;\n}\n",
			      i, i);
	(void)fputs(".visible .func main()\n{\n", file);
	for (size_t i = 0; i < count; i++)
		(void)fprintf(file, "\tcall f%zu, ();\n", i);
	(void)fputs("\tret;\n}\n", file);
	require(fclose(file) == 0, "writing a program");
	return SIMULATE("long.ptx");
}

/* The resident size is the simulator's and the server's together. */
void bench_scaling(void)
{
	static const struct {
		const char *time, *memory;
		struct usage (*run)(size_t size);
		size_t size;
		double memory_target;
	} loads[] = {
		{ "Time to copy 80 MiB", "Memory for that", run_bytes, 8 * MIB,
		  1.1 },
		{ "Time for 20,480 threads' lines", "Memory for those",
		  run_threads, 32, 10 },
		{ "Time to write 2,000 files", "Memory for those", run_files,
		  200, 1.1 },
		{ "Time to hold 4,000 files open", "Memory for those",
		  run_descriptors, 400, 10 },
		{ "Time for PTX of 10,000 functions", "Memory for those",
		  run_functions, 1000, 10 },
	};

	for (size_t i = 0; i < sizeof(loads) / sizeof(*loads); i++) {
		struct series times = { 0 }, sizes = { 0 };

		for (int run = 0; run < runs_of(RUNS); run++) {
			size_t size = scaled(loads[i].size);
			struct usage small = loads[i].run(size);
			struct usage large = loads[i].run(10 * size);

			series_add(&times, large.seconds * 1e3,
				   small.seconds * 1e3);
			series_add(&sizes, large.resident_mib,
				   small.resident_mib);
		}
		print_row("simulator",
			  &(struct row){ loads[i].time, "a tenth", " ms",
					 AT_MOST, 10 },
			  &times);
		print_row("simulator",
			  &(struct row){ loads[i].memory, "a tenth", " MiB",
					 AT_MOST, loads[i].memory_target },
			  &sizes);
	}
}

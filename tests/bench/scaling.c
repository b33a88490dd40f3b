/* How time and memory grow with a job, in whole runs on the simulator. */
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/bench.h"

#define RUNS 3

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

/* Its threads compute, and store nothing, so that only the grid grows. */
static struct usage run_blocks(size_t blocks)
{
	static const char text[] =
		".version 6.0\n.target sm_30\n.address_size 64\n"
		".visible .entry __main(.param .u64 status, .param .u32 argc, "
		".param .u64 argv)\n{\n.reg .u32 %i;\n.reg .u64 %at;\n.reg "
		".pred %p;\n"
		"mov.u32 %i, %tid.x;\nagain: add.u32 %i, %i, 32;\nbar.sync 0;\n"
		"setp.lt.u32 %p, %i, 512;\n@%p bra again;\n}\n";
	char grid[32];

	write_file("blocks.ptx", text, sizeof(text) - 1);
	(void)snprintf(grid, sizeof(grid), "--grid=%zu", blocks);
	return SIMULATE(grid, "--block=32", "blocks.ptx");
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
		{ "Time to copy 1.25 GiB", "Memory for that", run_bytes,
		  128 * MIB, 1.1 },
		{ "Time for a grid of 3 million blocks", "Memory for that",
		  run_blocks, 300000, 1.1 },
		{ "Time for 1.3 million threads' lines", "Memory for those",
		  run_threads, 2048, 1.1 },
		{ "Time to write 100,000 files", "Memory for those", run_files,
		  10000, 1.1 },
		{ "Time for PTX of 200,000 functions", "Memory for those",
		  run_functions, 20000, 10 },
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

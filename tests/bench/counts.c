/* Figures that do not depend on timing, from real PTX on the simulator. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <ptxio/wire.h>

#include "tests/bench/bench.h"

#define ACCESSES_PER_MESSAGE 24

static void count_single_messages(void)
{
	static const struct row row = { "Messages for `open`, `printf`, a "
					"chunk's `write` and `read`, `close`",
					"calls", "", EXACTLY, 1 };

	SIMULATE("--stats", IO_PROGRAM, "five-calls");
	print_count("simulator", &row, figure_in("err", "messages"), 5);
}

struct accesses {
	double made, allowed;
};

static struct accesses accesses_for(const char *call, size_t size, int skew)
{
	char size_text[32], skew_text[32];
	struct accesses counted;

	(void)snprintf(size_text, sizeof(size_text), "%zu", size);
	(void)snprintf(skew_text, sizeof(skew_text), "%d", skew);
	RUN("env", "PTXIO_SIM_STATS=accesses", built("bin/nvptx-run"),
	    "--device=sim", "--stats", IO_PROGRAM, call, size_text, skew_text);
	counted.made = figure_in("accesses", "mapped_loads") +
		       figure_in("accesses", "mapped_stores");
	counted.allowed = (double)size / PTXIO_VECTOR_SIZE +
			  ACCESSES_PER_MESSAGE * figure_in("err", "messages");
	require(counted.made * PTXIO_VECTOR_SIZE >= (double)size,
		"the simulator counts every block");
	/* The simulator appends to it. */
	unlink("accesses");
	return counted;
}

/* Of each call at each alignment, the one that comes nearest to the limit. */
static void count_accesses(const char *title, size_t size)
{
	const struct row row = { title, "1 per 16 bytes, plus 24 per message",
				 "", AT_MOST, 1 };
	static const char *const calls[] = { "write", "read", "printf" };
	struct accesses worst = { 0, 1 };

	for (size_t i = 0; i < sizeof(calls) / sizeof(*calls); i++)
		for (int skew = 0; skew < PTXIO_VECTOR_SIZE; skew++) {
			struct accesses these =
				accesses_for(calls[i], size, skew);

			if (these.made / these.allowed >
			    worst.made / worst.allowed)
				worst = these;
		}
	print_count("simulator", &row, worst.made, worst.allowed);
}

#define REPEATS 100

/* The simulator's count @name for a program that does @action so many @times.
 */
static double counted(const char *name, const char *action, int times)
{
	char number[16]; /* always as long, so as to cost the same */

	(void)snprintf(number, sizeof(number), "%03d", times);
	unlink("counts");
	RUN("env", "PTXIO_SIM_STATS=counts", built("bin/nvptx-run"),
	    "--device=sim", IO_PROGRAM, action, number);
	return figure_in("counts", name);
}

static double each(const char *name, const char *action)
{
	return (counted(name, action, REPEATS) - counted(name, action, 0)) /
	       REPEATS;
}

static void print_limited(const char *title, const char *unit, double figure,
			  double limit)
{
	require(figure > 0, "the simulator counts it");
	print_count("simulator",
		    &(struct row){ title, "limit", unit, AT_MOST, 1 }, figure,
		    limit);
}

static void count_costs_of_a_call(void)
{
	static const struct row ordered = {
		"Sequentially consistent ones among them", "fences", "",
		EXACTLY, 0
	};
	double fences = each("fences", "calls");

	print_limited("Fences in a call", "", fences, 2);
	print_count("simulator", &ordered, each("sc_fences", "calls"), fences);
	print_limited("Loads of device memory in a call", "",
		      each("device_loads", "calls"), 6);
	print_limited(
		"Longest sleep of a slot's holder, at twice what it asks for",
		" ns", 2 * counted("longest_sleep", "slow-calls", REPEATS),
		5000);
}

static void count_costs_of_a_logged_line(void)
{
	static const struct row reads = {
		"Reads of host memory for a `ptxio_log` line",
		"a call's, without its polls", "", EXACTLY, 0
	};

	print_count("simulator", &reads,
		    each("mapped_loads", "logs") + each("mapped_polls", "logs"),
		    each("mapped_loads", "calls"));
	print_limited("Fences for that line", "", each("fences", "logs"), 2);
}

/* Summed over all warps of all kernels, the copy kernel's included. */
static double waits_for(const char *call, bool copy_kernel)
{
	unlink("counts");
	RUN("env", "PTXIO_SIM_STATS=counts", built("bin/nvptx-run"),
	    "--device=sim", copy_kernel ? "--stats" : "--no-copy-kernel",
	    IO_PROGRAM, call, "1048576", "3");
	return figure_in("counts", "bus_waits");
}

static void count_bus_waits(void)
{
	print_limited("Waits for the bus in one thread's `read` of 1 MiB", "",
		      waits_for("read", true), 1024);
	print_limited("That `read` with `--no-copy-kernel`", "",
		      waits_for("read", false), (double)MIB / 64 + 1024);
	print_limited("Waits for the bus in one thread's `write` of 1 MiB", "",
		      waits_for("write", true), 1024);
	print_limited("That `write` with `--no-copy-kernel`", "",
		      waits_for("write", false), 1024);
}

void bench_counts(void)
{
	unsigned char *bytes = patterned(MIB);

	write_file("input", bytes, MIB);
	munmap(bytes, MIB);
	count_single_messages();
	count_bus_waits();
	count_costs_of_a_call();
	count_costs_of_a_logged_line();
	count_accesses("Accesses to host memory for 100 bytes, at worst", 100);
	count_accesses("Accesses to host memory for 600 kB, at worst", 600000);
}

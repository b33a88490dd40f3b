/* What the groups of benchmarks share. Any failure ends the program. */
#ifndef PTXIO_BENCH_H
#define PTXIO_BENCH_H

#include <err.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define MIB ((size_t)1 << 20)
#define MAX_RUNS 21

/* Each run measures both figures, one straight after the other. */
struct series {
	double ours[MAX_RUNS], baseline[MAX_RUNS];
	int runs;
};

struct row {
	const char *what, *baseline, *unit;
	enum {
		AT_MOST,
		AT_LEAST,
		EXACTLY,
		NO_TARGET
	} bound;
	double target; /* for the ratio of our figure to the baseline's */
};

void series_add(struct series *series, double ours, double baseline);

/* Rows say where they were measured: on the "CPU", "simulator" or "GPU". */
void print_header(void);
void print_row(const char *where, const struct row *row,
	       const struct series *series);
void print_count(const char *where, const struct row *row, double ours,
		 double baseline);
void print_unmeasured(const char *where, const struct row *row,
		      const char *why);
/* These are for the simulator. An empty series is not measured, for @why. */
void print_if_measured(const struct row *row, const struct series *series,
		       const char *why);
/* Run by run, the geometric mean of @count series. */
void print_mean(const struct row *row, const struct series *each, int count,
		const char *why);

/* A rehearsal runs everything once and small, and prints no timings. */
extern bool rehearsing;
int runs_of(int wanted);
size_t scaled(size_t size);

double seconds(void);

static inline void require(bool condition, const char *what)
{
	if (!condition)
		errx(EXIT_FAILURE, "failed: %s", what);
}

/* The path of a file of the build tree. The last eight stay valid. */
const char *built(const char *name);

/* Page-aligned memory that holds a pattern, to release with munmap(). */
unsigned char *patterned(size_t size);
void write_file(const char *path, const void *bytes, size_t size);
void make_input(const char *path, size_t size);
void require_contents(const char *path, const void *bytes, size_t size);

struct usage {
	double seconds, resident_mib;
};

/* Runs a command with its output in the files "out" and "err". */
struct usage run_command(const char *const *argv);
#define RUN(...) run_command((const char *[]){ __VA_ARGS__, NULL })
/* A script of this folder, with its arguments. */
#define RUN_SCRIPT(...)                                                 \
	RUN("sh", "-c", "bash \"$PTXIO_SOURCE/tests/bench/$0\" \"$@\"", \
	    __VA_ARGS__)
#define SIMULATE(...) RUN(built("bin/nvptx-run"), "--device=sim", __VA_ARGS__)
#define IO_PROGRAM built("tests/bench/programs/io.ptx")

/*
 * The sum of the values on the lines "@name: VALUE" of a file, which has one
 * for each launch. For a name that starts with "longest_", the greatest.
 */
double figure_in(const char *path, const char *name);

/* grids.c: for programs/grids.c, which is built as grids.sh says. */
void build_grids(void);
const char *grid_side(int n);
/* In milliseconds, of the run that has just ended. */
double launch_time(struct usage usage);

void bench_native(void);
void bench_batching(void);
void bench_counts(void);
void bench_simulator(void);
void bench_grids(void);
void bench_programs(void);
void bench_scaling(void);
void bench_checks(void);
void bench_gpu_latency(void);
void bench_gpu_rate(void);
void bench_gpu_printing(void);
void bench_gpu_thread(void);
void bench_gpu_warp(void);
void bench_gpu_block(void);
void bench_gpu_dma(void);
void bench_gpu_copy_kernel(void);

#endif

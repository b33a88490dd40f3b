/* Seeded kernels with no race, which use everything that has a fast path. */
#ifndef TESTS_SIM_RANDOM_KERNEL_H
#define TESTS_SIM_RANDOM_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

/* The kernel k takes a table, which it only reads, and then a buffer. */
#define TABLE_WORDS 256
#define MOST_THREADS 128 /* in a block */

/* The buffer has counters that all threads add to, and then each one's own. */
#define COUNTER_BYTES 256
#define OWN_BYTES 48

void fill_table(uint64_t table[TABLE_WORDS], uint64_t seed);

/*
 * Returns text to free. The grid may lie along any one axis. With @faults, a
 * grid of one warp makes a bad access, in an instruction that has made good
 * ones.
 */
char *random_kernel(uint64_t seed, bool faults);

#endif

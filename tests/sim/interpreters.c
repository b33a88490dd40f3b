/*
 * Holds each fast path to the plain interpreter, on seeded random kernels.
 * SEEDS sets how many, and with SHOW_KERNEL a kernel that differs is printed.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/sim/harness.h"
#include "tests/sim/random-kernel.h"

#define MOST_BLOCKS 24
#define BUFFER_BYTES (COUNTER_BYTES + MOST_BLOCKS * MOST_THREADS * OWN_BYTES)

struct job {
	uint64_t seed;
	unsigned int blocks, threads;
	char *text;
};

struct outcome {
	CUresult status;
	char log[sizeof(device.log)];
	uint8_t buffer[BUFFER_BYTES];
};

/* Addresses differ from one context to the next. */
static void drop_addresses(char *log)
{
	while ((log = strstr(log, "0x"))) {
		char *end = log + 2 + strspn(log + 2, "0123456789abcdef");

		memmove(log, end, strlen(end) + 1);
	}
}

static void run_job(const struct job *job, const char *interpreter,
		    const char *workers, struct outcome *outcome)
{
	CUdeviceptr buffer;
	void *params[] = { &device.data, &buffer };

	restart(interpreter, workers);
	fill_table(device.words, job->seed);
	CHECK(cuMemcpyHtoD_v2(device.data, device.words, sizeof(device.words)));
	CHECK(cuMemAlloc_v2(&buffer, BUFFER_BYTES));
	CHECK(cuLaunchKernel(load_kernel(job->text), job->blocks, 1, 1,
			     job->threads, 1, 1, 0, NULL, params, NULL));
	memset(outcome, 0, sizeof(*outcome));
	outcome->status =
		cuMemcpyDtoH_v2(outcome->buffer, buffer, BUFFER_BYTES);
	fetch_log();
	drop_addresses(device.log);
	memcpy(outcome->log, device.log, strlen(device.log));
}

/* Returns the plain interpreter's status. */
static CUresult compare(const struct job *job, const char *workers)
{
	static const char *const fast[] = { "INTERPRETER=portable",
					    "INTERPRETER=fastest" };
	static struct outcome plain, other;

	assert_non_null(job->text);
	run_job(job, "INTERPRETER=plain", "WORKERS=1", &plain);
	for (size_t i = 0; i < COUNT(fast); i++) {
		run_job(job, fast[i], workers, &other);
		if (other.status == plain.status &&
		    !strcmp(other.log, plain.log) &&
		    !memcmp(other.buffer, plain.buffer, BUFFER_BYTES))
			continue;
		if (getenv("SHOW_KERNEL"))
			puts(job->text);
		fail_msg("seed %d, %u by %u: %s differs\n%s\n%s",
			 (int)job->seed, job->blocks, job->threads, fast[i],
			 plain.log, other.log);
	}
	if (!plain.status)
		assert_memory_not_equal(plain.buffer + COUNTER_BYTES,
					(uint8_t[OWN_BYTES]){ 0 }, OWN_BYTES);
	free(job->text);
	return plain.status;
}

static unsigned int seeds(unsigned int share)
{
	const char *text = getenv("SEEDS");

	return (text ? strtoul(text, NULL, 10) : 100) / share;
}

static void a_lone_thread_computes_what_the_plain_interpreter_does(STATE)
{
	for (unsigned int seed = 0; seed < seeds(1); seed++)
		CHECK(compare(
			&(struct job){ seed, 8, 1, random_kernel(seed, false) },
			"WORKERS=1"));
}

static void so_do_whole_and_partial_warps(STATE)
{
	static const unsigned int sizes[] = { 32, 2, 64, 33, 45 };

	for (unsigned int seed = 0; seed < seeds(1); seed++)
		CHECK(compare(&(struct job){ seed, 2,
					     sizes[seed % COUNT(sizes)],
					     random_kernel(seed, false) },
			      "WORKERS=1"));
}

static void so_do_blocks_on_several_workers(STATE)
{
	for (unsigned int seed = 0; seed < seeds(20); seed++)
		CHECK(compare(&(struct job){ seed, MOST_BLOCKS, 96,
					     random_kernel(seed, false) },
			      "WORKERS=3"));
}

static void a_bad_access_gets_the_same_report(STATE)
{
	for (unsigned int seed = 0; seed < seeds(2); seed++)
		assert_int_not_equal(
			compare(&(struct job){ seed, 1, seed % 3 ? 32 : 6,
					       random_kernel(seed, true) },
				"WORKERS=1"),
			CUDA_SUCCESS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DEVICE_TEST(
			a_lone_thread_computes_what_the_plain_interpreter_does),
		DEVICE_TEST(so_do_whole_and_partial_warps),
		DEVICE_TEST(so_do_blocks_on_several_workers),
		DEVICE_TEST(a_bad_access_gets_the_same_report),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

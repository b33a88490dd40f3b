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
	unsigned int grid[3] = { 1, 1, 1 };

	grid[job->seed % 3] = job->blocks;
	restart(interpreter, workers);
	fill_table(device.words, job->seed);
	CHECK(cuMemcpyHtoD_v2(device.data, device.words, sizeof(device.words)));
	CHECK(cuMemAlloc_v2(&buffer, BUFFER_BYTES));
	CHECK(cuLaunchKernel(load_kernel(job->text), grid[0], grid[1], grid[2],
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

/* The thread stores z, where compare() looks for a result. */
#define CORNER(functions, body)                                        \
	HEADER ".shared .align 8 .b8 shared[512];" functions KERNEL(   \
		"mov.u64 z, 1;" body "mov.u32 a, %ctaid.x;"            \
		"mad.lo.u32 a, a, 32, id; mad.wide.u32 x, a, 8, host;" \
		"st.u64 [x+256], z;")
#define TWICE(body)                                                         \
	"mov.u32 c, 0; again:" body "add.u32 c, c, 1; setp.lt.u32 q, c, 2;" \
	"@q bra again;"
#define CASE(type, key, n) \
	"setp.eq." #type " p, " #key ", " #n "; @p bra found;"

/* Where a shortcut would be wrong, and random kernels seldom come. */
static void near_misses_of_the_shortcuts_agree_too(STATE)
{
	/* clang-format off */
	static const char *const kernels[] = {
		/* Hoisting. With one worker, short blocks run in turn. */
		CORNER("", "ld.u32 b, [mine]; add.u32 c, b, 1; st.u32 [mine], c;"
		       "cvt.u64.u32 z, c;"),
		CORNER("", "setp.gt.u32 p, id, 99; @p ld.param.u64 y, [p1+64];"
		       "selp.b64 z, y, z, p;"),
		CORNER("", "setp.gt.u32 p, id, 9; @p bra over; mov.u64 z, 2; over:"),
		CORNER("", "bra over; back: mov.u32 b, %laneid; bra out;"
		       "over: mov.u64 z, 2; bra back; out: mad.wide.u32 z, b, 3, z;"),
		/* What a block leaves to the next in its place. */
		CORNER("", ".local .u64 v; ld.local.u64 z, [v]; add.u64 z, z, 1;"
		       "st.local.u64 [v], z;"),
		/* Copies and addresses. */
		CORNER(".func (.reg .b64 r) f(.reg .b64 n) { .reg .pred p;"
		       "setp.eq.u64 p, n, 1; @p mov.u64 n, 5; add.u64 r, n, 1; }",
		       "cvt.u64.u32 y, id; call (z), f, (y);"),
		CORNER("", "mov.u32 b, 0xfffffff8; cvt.u64.u32 y, b;"
		       "ld.shared.u64 z, [y+1032];"),
		CORNER("", "{ .reg .b64 t; not.b64 t, z; st.volatile.u64 [mine], t;"
		       "not.b64 y, t; ld.u64 z, [mine]; }"),
		CORNER("", "{ .reg .b64 t; setp.gt.u32 p, id, 9; not.b64 t, z;"
		       "@p bra over; mov.u64 z, t; over: }"),
		/* Jumps and tables. */
		CORNER("", "setp.gt.u32 p, id, 3; @p bra next; middle: bra over;"
		       "next: add.u64 z, z, 1; setp.lt.u64 q, z, 5;"
		       "@q bra middle; over:"),
		CORNER("", "mov.u32 b, %ctaid.x; mad.wide.u32 y, b, 1, 1 << 32;"
		       "cvt.u32.u64 b, y;" CASE(u32, b, 1) CASE(u32, b, 2)
		       CASE(u64, y, 3) CASE(u32, b, 4) CASE(u32, b, 5)
		       CASE(u32, b, 6) CASE(u32, b, 7) "mov.u64 z, 2; found:"),
		/* Joins: one in each frame, and one that a whole warp nears. */
		CORNER(".func (.reg .b32 r) f(.reg .b32 n) { .reg .pred p;"
		       ".reg .b32 m; mov.u32 r, 1; setp.eq.u32 p, n, 0; @p bra out;"
		       "call (r), f, (0); out: activemask.b32 m;"
		       "mad.lo.u32 r, r, 3, m; }",
		       "and.b32 b, id, 1; call (b), f, (b); cvt.u64.u32 z, b;"),
		CORNER("", "setp.gt.u32 p, id, 9; setp.gt.u32 q, id, 99; @p bra meet;"
		       "@q bra over; meet: bar.warp.sync -1; @p bra over;"
		       "mov.u64 z, 2; over:"),
		/* Accesses by a whole warp. */
		CORNER("", "setp.eq.u32 p, id, 5; selp.u32 b, 4, id, p;"
		       "mad.wide.u32 y, b, 8, data;" TWICE("ld.u64 z, [y];")
		       "or.b64 z, z, 1;"),
		CORNER("", "shr.u32 b, id, 2; mad.wide.u32 y, b, 32, host;"
		       TWICE("st.u64 [y+4096], 7;")),
	};
	/* clang-format on */

	for (size_t i = 0; i < COUNT(kernels); i++)
		for (unsigned int threads = 1; threads <= 32; threads += 31)
			compare(&(struct job){ 3 * i, 8, threads,
					       strdup(kernels[i]) },
				"WORKERS=1");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DEVICE_TEST(
			a_lone_thread_computes_what_the_plain_interpreter_does),
		DEVICE_TEST(so_do_whole_and_partial_warps),
		DEVICE_TEST(so_do_blocks_on_several_workers),
		DEVICE_TEST(a_bad_access_gets_the_same_report),
		DEVICE_TEST(near_misses_of_the_shortcuts_agree_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

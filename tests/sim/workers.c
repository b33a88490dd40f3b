/* Blocks on several host threads. With "race", it runs a kernel that has one.
 */
#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "tests/sim/harness.h"

#define BLOCKS 64

/* Enough work that the simulator calls in its other workers. Uses c and q. */
#define BUSY(rounds)                                                        \
	"{ mov.u32 c, 0; busy: add.u32 c, c, 1; setp.lt.u32 q, c, " #rounds \
	"; @q bra busy; }"
#define BLOCK_IN_B "mov.u32 b, %ctaid.x;"
#define FIRST_THREAD_ONLY "setp.ne.u32 p, id, 0; @p exit;"

static int open_workers(STATE)
{
	restart("WORKERS=4");
	return 0;
}

#define WORKERS_TEST(test) \
	cmocka_unit_test_setup_teardown(test, open_workers, close_device)

static int host_threads(void)
{
	DIR *tasks = opendir("/proc/self/task");
	int count = 0;

	assert_non_null(tasks);
	while (readdir(tasks))
		count++;
	closedir(tasks);
	return count;
}

/* How many threads besides the context's own a run starts. */
static int helpers_with(const char *setting, const char *text,
			unsigned int blocks)
{
	int before;

	restart("WORKERS=3", setting);
	CHECK(run(HEADER KERNEL(""), 1, 1));
	before = host_threads();
	CHECK(run(text, blocks, 32));
	return host_threads() - before;
}

static void the_setting_and_the_grid_limit_the_workers(STATE)
{
	static const char busy[] = HEADER KERNEL(BUSY(20000));

	assert_int_equal(helpers_with(NULL, busy, 8), 2);
	assert_int_equal(helpers_with(NULL, busy, 2), 1);
	assert_int_equal(helpers_with(NULL, busy, 1), 0);
	assert_int_equal(helpers_with("WORKERS=1", busy, 8), 0);
	assert_int_equal(helpers_with(NULL, HEADER KERNEL(BUSY(10)), 8), 0);
}

static void a_run_that_must_repeat_has_one_worker(STATE)
{
	static const char *const settings[] = { "SEED=0", "SCHEDULE=lockstep",
						"MEMORY_MODEL=weak" };

	for (size_t i = 0; i < COUNT(settings); i++)
		assert_int_equal(
			helpers_with(settings[i], HEADER KERNEL(BUSY(5000)), 8),
			0);
}

static void bad_settings_are_named(STATE)
{
	static const char *const bad[][2] = {
		{ "WORKERS=0",
		  "PTXIO_SIM_WORKERS is '0', not a number from 1" },
		{ "INTERPRETER=jit", "not one of fastest|portable|plain" },
	};

	for (size_t i = 0; i < COUNT(bad); i++) {
		apply_settings((const char *[]){ bad[i][0], NULL });
		assert_int_equal(cuInit(0), CUDA_ERROR_INVALID_VALUE);
		fetch_log();
		expect_log(bad[i][1]);
	}
}

/* It has no effects, so each worker takes several blocks at a time. */
static void every_short_block_runs_once(STATE)
{
	enum {
		COUNT = 30011
	};
	static uint32_t runs[COUNT + 1];
	CUdeviceptr kept = device.data;

	CHECK(cuMemAlloc_v2(&device.data, sizeof(runs)));
	launch(load_kernel(HEADER KERNEL(
		       FIRST_THREAD_ONLY BLOCK_IN_B
		       "mad.wide.u32 x, b, 4, data; ld.u32 a, [x];"
		       "add.u32 a, a, 1; st.u32 [x], a;")),
	       COUNT, 40, NULL);
	CHECK(cuMemcpyDtoH_v2(runs, device.data, sizeof(runs)));
	for (int i = 0; i <= COUNT; i++)
		assert_int_equal(runs[i], i < COUNT);
	device.data = kept;
}

static void a_block_inherits_no_stack(STATE)
{
	CHECK(run(HEADER KERNEL(BLOCK_IN_B
				"alloca.u64 z, 16;"
				"mad.wide.u32 x, b, 8, data; st.u64 [x], z;"),
		  2, 2));
	assert_int_equal(device.words[1], device.words[0]);
}

static void no_atomic_update_is_lost(STATE)
{
	CHECK(run(
		HEADER KERNEL(
			"mov.u32 c, 0; again:"
			"red.add.u32 [data], 1; atom.add.u64 x, [data+8], 3;"
			"red.inc.u32 [data+16], -1; red.add.f32 [data+24], 1.0;"
			"add.u32 c, c, 1; setp.lt.u32 q, c, 100; @q bra "
			"again;"),
		BLOCKS, 32));
	assert_int_equal(device.words[0], BLOCKS * 3200);
	assert_int_equal(device.words[1], BLOCKS * 3200 * 3);
	assert_int_equal(device.words[2], BLOCKS * 3200);
	assert_memory_equal(&device.words[3], &(float){ BLOCKS * 3200 }, 4);
}

#define COUNT_UP \
	"ld.u64 x, [data+8];" BUSY(500) "add.u64 x, x, 1; st.u64 [data+8], x;"

static void a_lock_guards_plain_accesses(STATE)
{
	CHECK(run(
		HEADER KERNEL(FIRST_THREAD_ONLY BUSY(
			5000) "lock: atom.acquire.gpu.cas.b32 a, [data], 0, 1;"
			      "setp.ne.u32 p, a, 0; @p bra lock;" COUNT_UP
			      "st.release.gpu.u32 [data], 0;"),
		BLOCKS, 2));
	assert_int_equal(device.words[1], BLOCKS);
}

/* As in a scan. There are more blocks than can be resident. */
static void each_block_can_wait_for_the_one_before(STATE)
{
	CHECK(run(
		HEADER KERNEL(BUSY(20) FIRST_THREAD_ONLY BLOCK_IN_B
			      "wait: ld.acquire.gpu.u32 a, [data];"
			      "setp.ne.u32 p, a, b; @p bra wait;" COUNT_UP
			      "add.u32 b, b, 1; st.release.gpu.u32 [data], b;"),
		BLOCKS, 1024));
	assert_int_equal(device.words[1], BLOCKS);
}

static void resident_blocks_can_wait_for_the_last(STATE)
{
	CHECK(run(HEADER KERNEL(BUSY(5000) FIRST_THREAD_ONLY
				"red.add.u32 [data], 1;"
				"wait: ld.volatile.u32 a, [data];"
				"setp.lt.u32 p, a, 64; @p bra wait;"),
		  BLOCKS, 64));
	assert_int_equal(device.words[0], BLOCKS);
}

/* Block 0 writes pairs of like words, and the other counts those that differ.
 */
#define PAIRS(load, store)                                                   \
	HEADER KERNEL(BLOCK_IN_B                                             \
		      "mov.u64 z, 0; setp.eq.u32 p, b, 0; again:"            \
		      "add.u64 z, z, 1; @p " store ".v2.u64 [data], {z, z};" \
		      "@p bra next;" load ".v2.u64 {x, y}, [data];"          \
		      "setp.ne.u64 q, x, y; @q red.add.u32 [data+16], 1;"    \
		      "next: setp.lt.u64 q, z, 300000; @q bra again;")

/* CUB's scans pass a status and a sum so, and rely on it. */
static void sixteen_bytes_move_at_once(STATE)
{
	static const char *const kernels[] = {
		PAIRS("ld.relaxed.gpu", "st.relaxed.gpu"),
#ifndef __SANITIZE_THREAD__ /* to which it is a race */
		PAIRS("ld.cg", "st.cg"),
#endif
	};

	for (size_t i = 0; i < COUNT(kernels); i++) {
		for (unsigned int threads = 1; threads <= 2; threads++) {
			CHECK(run(kernels[i], 2, threads));
			assert_int_equal(device.words[2], 0);
		}
	}
}

static void the_host_is_heard_while_blocks_compute(STATE)
{
	launch(load_kernel(HEADER KERNEL(
		       BUSY(5000) "st.volatile.u32 [host+4], 1; again:" BUSY(
			       100) "ld.volatile.u32 a, [host]; setp.eq.u32 p, "
				    "a, 0; @p bra again;")),
	       BLOCKS, 32, NULL);
	while (!__atomic_load_n(&device.mapped[1], __ATOMIC_ACQUIRE))
		continue;
	__atomic_store_n(device.mapped, 1, __ATOMIC_RELEASE);
	CHECK(finish());
}

#define HEAP                                                      \
	".extern .func (.param .b64 r) malloc(.param .b64 size);" \
	".extern .func free(.param .b64 block);"
#define MALLOC "call (x), malloc, (64);"

/* Twenty times the heap's size is taken in all. */
static void threads_share_the_heap(STATE)
{
	CHECK(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 200 << 10));
	CHECK(run(HEADER HEAP KERNEL("mov.u32 b, 0; again:" MALLOC
				     "st.u32 [x+60], id;" BUSY(
					     20) "ld.u32 a, [x+60]; call free, "
						 "(x); red.add.u32 [data], a;"
						 "add.u32 b, b, 1; setp.lt.u32 "
						 "p, b, 25; @p bra again;"),
		  BLOCKS, 32));
	assert_int_equal(device.words[0], BLOCKS * 25 * (31 * 32 / 2));
}

#define IN_THREAD_7_OF_BLOCK_50 \
	BUSY(5000)              \
	BLOCK_IN_B "setp.eq.u32 p, b, 50; setp.eq.and.u32 p, id, 7, p;"

static void a_fault_names_its_thread(STATE)
{
	assert_int_equal(
		run(HEADER HEAP KERNEL(IN_THREAD_7_OF_BLOCK_50
				       "@!p exit;" MALLOC
				       "call free, (x); ld.u32 a, [x];"),
		    BLOCKS, 32),
		CUDA_ERROR_ILLEGAL_ADDRESS);
	expect_log("use after free");
	expect_log("in thread (7,0,0) of block (50,0,0)");
}

static void of_many_faults_one_is_reported(STATE)
{
	assert_int_equal(run(HEADER KERNEL(BUSY(50000) "trap;"), 8, 32),
			 CUDA_ERROR_LAUNCH_FAILED);
	expect_log("in thread");
	assert_null(strstr(strstr(device.log, "in thread") + 1, "in thread"));
}

static void a_deadlock_at_a_barrier_names_its_block(STATE)
{
	assert_int_equal(run(HEADER KERNEL(IN_THREAD_7_OF_BLOCK_50
					   "@p bar.warp.sync -1; bar.sync 0;"),
			     BLOCKS, 32),
			 CUDA_ERROR_LAUNCH_TIMEOUT);
	expect_log("thread (7,0,0) of block (50,0,0): bar.warp.sync");
}

static void so_does_one_at_a_lock_whose_takers_keep_busy(STATE)
{
	device.words[0] = 1;
	assert_int_equal(run(HEADER KERNEL("lock:" BUSY(
				     500) "atom.cas.b32 a, [data], 0, 1;"
					  "setp.ne.u32 p, a, 0; @p bra lock;"),
			     8, 32),
			 CUDA_ERROR_LAUNCH_TIMEOUT);
	expect_log("of block (7,0,0) and the next 31: spinning");
}

static void blocks_race(STATE)
{
	CHECK(run(HEADER KERNEL("mov.u32 b, 0; again:" COUNT_UP
				"add.u32 b, b, 1; setp.lt.u32 p, b, 200; @p "
				"bra again;"),
		  BLOCKS, 2));
}

int main(int argc, char **argv)
{
	const struct CMUnitTest race[] = { WORKERS_TEST(blocks_race) };
	const struct CMUnitTest tests[] = {
		WORKERS_TEST(the_setting_and_the_grid_limit_the_workers),
		WORKERS_TEST(a_run_that_must_repeat_has_one_worker),
		WORKERS_TEST(bad_settings_are_named),
		WORKERS_TEST(every_short_block_runs_once),
		WORKERS_TEST(a_block_inherits_no_stack),
		WORKERS_TEST(no_atomic_update_is_lost),
		WORKERS_TEST(a_lock_guards_plain_accesses),
		WORKERS_TEST(each_block_can_wait_for_the_one_before),
		WORKERS_TEST(resident_blocks_can_wait_for_the_last),
		WORKERS_TEST(sixteen_bytes_move_at_once),
		WORKERS_TEST(the_host_is_heard_while_blocks_compute),
		WORKERS_TEST(threads_share_the_heap),
		WORKERS_TEST(a_fault_names_its_thread),
		WORKERS_TEST(of_many_faults_one_is_reported),
		WORKERS_TEST(a_deadlock_at_a_barrier_names_its_block),
		WORKERS_TEST(so_does_one_at_a_lock_whose_takers_keep_busy),
	};

	if (argc > 1 && !strcmp(argv[1], "race"))
		return cmocka_run_group_tests(race, NULL, NULL);
	return cmocka_run_group_tests(tests, NULL, NULL);
}

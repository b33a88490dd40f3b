/* Memory that a context shares with the host, or with another context. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/sim/harness.h"

#define PAGE 4096

/* Gives the kernels' `host` a page of our own in place of the driver's. */
static void *register_page(void)
{
	void *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CUdeviceptr address;

	assert_ptr_not_equal(page, MAP_FAILED);
	CHECK(cuMemHostRegister_v2(page, PAGE, CU_MEMHOSTREGISTER_DEVICEMAP));
	CHECK(cuMemHostGetDevicePointer_v2(&address, page, 0));
	device.mapped = (uint32_t *)address;
	return page;
}

static int close_and_unmap(void *page)
{
	close_device(NULL);
	return munmap(page, PAGE);
}

static void registered_memory_takes_no_atomic(STATE)
{
	void *page = register_page();

	assert_int_equal(run(HEADER KERNEL("red.add.u32 [host], 1;"), 1, 1),
			 CUDA_ERROR_INVALID_ADDRESS_SPACE);
	expect_log("on mapped memory");
	assert_int_equal(*(uint32_t *)page, 0);
	close_and_unmap(page);
}

/* The first warp loads, and the second stores once the first has told it to. */
#define LOAD_THEN_STORE(fence)                                                 \
	HEADER KERNEL("setp.lt.u32 p, id, 32; @p ld.u32 a, [host];" fence      \
		      "@p st.volatile.u32 [data], 1; @p ret;"                  \
		      "wait: ld.volatile.u32 a, [data]; setp.eq.u32 p, a, 0; " \
		      "@p bra wait;"                                           \
		      "st.u32 [host], 1;")

static void registered_memory_needs_its_fences(STATE)
{
	void *page;

	restart("MEMORY_MODEL=weak");
	page = register_page();
	CHECK(run(LOAD_THEN_STORE("membar.sys;"), 1, 64));
	device.words[0] = 0;
	assert_int_equal(run(LOAD_THEN_STORE(""), 1, 64),
			 CUDA_ERROR_LAUNCH_FAILED);
	expect_log("missing fence");
	close_and_unmap(page);
}

/* An instruction remembers its last allocation, which here is then freed. */
static void accesses_to_registered_memory_are_counted(STATE)
{
	char setting[] = "STATS=/tmp/sim-counts-XXXXXX";
	char *path = strchr(setting, '/'), counts[256] = "";
	int file = mkstemp(path);
	CUdeviceptr managed;
	CUfunction kernel;
	void *page;

	restart(setting);
	kernel = load_kernel(HEADER KERNEL("ld.u32 a, [host]; st.u32 [host], "
					   "1; ld.volatile.u32 a, [host];"));
	CHECK(cuMemAllocManaged(&managed, PAGE, CU_MEM_ATTACH_GLOBAL));
	device.mapped = (uint32_t *)managed;
	launch(kernel, 1, 1, NULL);
	CHECK(cuMemFree_v2(managed));
	page = register_page();
	launch(kernel, 1, 3, NULL);
	CHECK(finish());
	assert_true(read(file, counts, sizeof(counts) - 1) > 0);
	close(file);
	unlink(path);
	assert_non_null(strstr(counts, "mapped_loads: 3\nmapped_stores: 3\n"
				       "mapped_polls: 3\n"));
	close_and_unmap(page);
}

static void a_range_has_its_own_alignment_after_another_is_dropped(STATE)
{
	CUfunction kernel = load_kernel(HEADER KERNEL("ld.u32 a, [host];"));
	char *page = register_page();

	launch(kernel, 1, 1, NULL);
	CHECK(cuMemHostUnregister(page));
	CHECK(cuMemHostRegister_v2(page + 1, 8, 0));
	device.mapped = (void *)(page + 1);
	launch(kernel, 1, 1, NULL);
	assert_int_equal(finish(), CUDA_ERROR_MISALIGNED_ADDRESS);
	close_and_unmap(page);
}

static CUresult ask_for_context(const void *pointer)
{
	CUcontext owner;

	return cuPointerGetAttribute((void *)&owner,
				     CU_POINTER_ATTRIBUTE_CONTEXT,
				     (uintptr_t)pointer);
}

static void destroy(CUcontext context)
{
	CHECK(cuCtxDestroy_v2(context));
}

static void release(CUcontext context __attribute__((unused)))
{
	CHECK(cuDevicePrimaryCtxRelease_v2(0));
}

static void reset(CUcontext context)
{
	CHECK(cuDevicePrimaryCtxRetain(&context, 0));
	CHECK(cuDevicePrimaryCtxReset_v2(0));
}

/* @context is the only current one, and @end ends it. */
static void expect_unregistered_by(void end(CUcontext), CUcontext context)
{
	uint32_t *page = register_page();
	CUdeviceptr address;

	launch(load_kernel(HEADER KERNEL("st.u32 [host], 7;")), 1, 1, NULL);
	CHECK(cuCtxPopCurrent_v2(NULL));
	CHECK(ask_for_context(page));
	end(context);
	assert_int_equal(*page, 7);
	assert_int_equal(ask_for_context(page), CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(cuMemHostGetDevicePointer_v2(&address, page, 0),
			 CUDA_ERROR_INVALID_CONTEXT);

	CHECK(cuCtxCreate_v2(&device.context, 0, 0));
	assert_int_equal(ask_for_context(page), CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(cuMemHostGetDevicePointer_v2(&address, page, 0),
			 CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(cuMemHostUnregister(page),
			 CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
	CHECK(cuMemHostRegister_v2(page, PAGE, 0));
	assert_int_equal(close_and_unmap(page), 0);
}

static CUcontext switch_to_primary(void)
{
	CUcontext primary;

	close_device(NULL);
	CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
	CHECK(cuCtxPushCurrent_v2(primary));
	return primary;
}

static void the_end_of_a_context_unregisters_and_leaves_the_pages(STATE)
{
	expect_unregistered_by(destroy, device.context);
	expect_unregistered_by(release, switch_to_primary());
	expect_unregistered_by(reset, switch_to_primary());
	release(NULL);
	release(NULL);
}

static void each_launch_has_its_own_grid_id(STATE)
{
	CUfunction kernel = load_kernel(
		HEADER KERNEL("atom.add.u32 a, [data], 1; mov.u64 x, %gridid;"
			      "mad.wide.u32 y, a, 8, data; st.u64 [y+8], x;"));
	const uint64_t *ids = device.words + 1;
	CUstream stream;

	CHECK(cuStreamCreate(&stream, 0));
	launch(kernel, 2, 1, NULL);
	launch(kernel, 1, 1, stream);
	launch(kernel, 1, 1, NULL);
	CHECK(finish());
	assert_int_equal(ids[0], ids[1]);
	assert_true(ids[1] != ids[2] && ids[2] != ids[3] && ids[1] != ids[3]);
}

#define ROUNDS 4000
#define TEXT(macro) QUOTE(macro)
#define QUOTE(token) #token

/*
 * Each thread waits for the other party at host+16, then repeats the %s
 * on the word at `host`. `own` is a bit of its own.
 */
static const char contest[] = HEADER KERNEL(
	".reg .b32 round, own; .reg .b64 wide; .reg .b16 g, h, i;"
	"atom.add.u32 a, [host+24], 1; shl.b32 own, 1, a; cvt.u64.u32 wide, "
	"own;"
	"setp.eq.u32 p, id, 0; @p red.add.u32 [host+16], 1;"
	"wait: ld.volatile.u32 a, [host+16]; setp.lt.u32 p, a, 2; @p bra wait;"
	"mov.u32 round, 0; mov.u64 z, 0;"
	"again: %s add.u32 round, round, 1;"
	"setp.lt.u32 p, round, " TEXT(ROUNDS) "; @p bra again;"
					      "red.add.u64 [host+8], z;");

/* Tries until it is this thread that takes the word from one value on. */
#define STEP(type, old, next, seen, step, atomic)                          \
	"ld.volatile." type " " old ", [host];"                            \
	"add." type " " next ", " old ", " step ";" atomic "setp.ne." type \
	" p, " seen ", " old "; @p bra again;"
/* Sets and clears the thread's own bit, which nobody else may change. */
#define FLIP(type, bit, old, mask, set, clear, clear_with)         \
	"atom." set "." type " " old ", [host], " bit ";"          \
	"and." type " " old ", " old ", " bit ";"                  \
	"setp.ne." type " p, " old ", 0; @p trap;"                 \
	"not." type " " mask ", " bit ";"                          \
	"atom." clear "." type " " old ", [host], " clear_with ";" \
	"and." type " " old ", " old ", " bit ";"                  \
	"setp.eq." type " p, " old ", 0; @p trap;"

enum outcome {
	UP16,
	UP,
	DOWN32,
	DOWN64,
	SINGLE,
	DOUBLE,
	ZERO
};

static const struct {
	const char *round;
	enum outcome outcome;
} contests[] = {
	{ "red.add.u32 [host], 1;", UP },
	{ "atom.sys.add.u64 x, [host], 1;", UP },
	{ "red.add.f32 [host], 1.0;", SINGLE },
	{ "atom.add.f64 x, [host], 1.0;", DOUBLE },
	{ "mov.b16 g, 0x3c00; red.add.noftz.f16 [host], g;"
	  "mov.b16 g, 0xbc00; red.add.noftz.f16 [host], g;",
	  ZERO },
	{ "mov.b32 b, 0x3f803f80; red.add.noftz.bf16x2 [host], b;"
	  "mov.b32 b, 0xbf80bf80; red.add.noftz.bf16x2 [host], b;",
	  ZERO },
	{ "red.inc.u32 [host], -1;", UP },
	{ "red.dec.u32 [host], -1;", DOWN32 },
	/* What the threads hold at the end is added to the second word. */
	{ "add.u64 z, z, 1; atom.exch.b64 z, [host], z;", UP },
	{ STEP("u16", "g", "h", "i", "1", "atom.cas.b16 i, [host], g, h;"),
	  UP16 },
	{ STEP("u32", "a", "b", "c", "1", "atom.cas.b32 c, [host], a, b;"),
	  UP },
	{ STEP("u64", "x", "y", "y", "1", "atom.cas.b64 y, [host], x, y;"),
	  UP },
	{ STEP("u32", "a", "b", "c", "1", "atom.max.u32 c, [host], b;"), UP },
	{ STEP("s64", "x", "y", "y", "-1", "atom.min.s64 y, [host], y;"),
	  DOWN64 },
	{ FLIP("b32", "own", "a", "b", "or", "and", "b"), ZERO },
	{ FLIP("b64", "wide", "x", "y", "xor", "xor", "wide"), ZERO },
};

static uint64_t bits_after(enum outcome outcome, uint32_t rounds)
{
	union {
		uint64_t bits;
		float single;
		double twice;
	} sum = { 0 };

	if (outcome == SINGLE)
		sum.single = rounds;
	if (outcome == DOUBLE)
		sum.twice = rounds;
	return outcome == UP	 ? rounds :
	       outcome == UP16	 ? (uint16_t)rounds :
	       outcome == DOWN32 ? -rounds :
	       outcome == DOWN64 ? -(uint64_t)rounds :
				   sum.bits;
}

static uint64_t *managed_words(void)
{
	CUdeviceptr address;

	CHECK(cuMemAllocManaged(&address, PAGE, CU_MEM_ATTACH_GLOBAL));
	device.mapped = (uint32_t *)address;
	return (uint64_t *)address;
}

static void enter_contest(const char *round, unsigned int threads)
{
	const char *gap = strstr(contest, "%s");
	char text[2048];

	snprintf(text, sizeof(text), "%.*s%s%s", (int)(gap - contest), contest,
		 round, gap + 2);
	launch(load_kernel(text), 1, threads, NULL);
}

/* One thread and several have an interpreter each. */
static void expect_no_lost_update(size_t which, unsigned int threads)
{
	uint64_t *words = managed_words();
	uint64_t wanted =
		bits_after(contests[which].outcome, 2 * threads * ROUNDS);
	CUresult ours, theirs;
	CUcontext other;

	enter_contest(contests[which].round, threads);
	CHECK(cuCtxCreate_v2(&other, 0, 0));
	enter_contest(contests[which].round, threads);
	theirs = cuCtxSynchronize();
	CHECK(cuCtxDestroy_v2(other));
	ours = cuCtxSynchronize();
	if (ours || theirs || words[0] + words[1] != wanted)
		fail_msg("%s gave %#lx, not %#lx, with errors %d and %d",
			 contests[which].round, words[0] + words[1], wanted,
			 ours, theirs);
}

static void two_contexts_lose_no_atomic_update(STATE)
{
	static const char *const models[] = { "MEMORY_MODEL=strong",
					      "MEMORY_MODEL=weak" };

	for (size_t model = 0; model < COUNT(models); model++) {
		restart(models[model]);
		for (size_t which = 0; which < COUNT(contests); which++) {
			expect_no_lost_update(which, 1);
			expect_no_lost_update(which, 3);
		}
	}
}

static void a_kernel_loses_none_of_the_hosts_atomic_updates(STATE)
{
	uint64_t *words = managed_words(), ours = 0;

	enter_contest("red.sys.add.u64 [host], 1;", 32);
	__atomic_fetch_add((uint32_t *)&words[2], 1, __ATOMIC_SEQ_CST);
	while (cuStreamQuery(NULL) == CUDA_ERROR_NOT_READY)
		for (int i = 0; i < 1000; i++, ours++)
			__atomic_fetch_add(words, 1, __ATOMIC_RELAXED);
	CHECK(finish());
	assert_int_equal(words[0], ours + 32 * ROUNDS);
}

/* This is how compilers update some bytes of a word, and leave the others. */
static void an_atomic_does_not_undo_a_copy_to_the_same_word(STATE)
{
	CUfunction kernel = load_kernel(
		HEADER KERNEL("st.volatile.u32 [host], 1; "
			      "again: ld.volatile.u32 a, [host]; mov.u32 c, 0;"
			      "more: red.add.u32 [data], 256; add.u32 c, c, 1;"
			      "setp.lt.u32 p, c, 100; @p bra more;"
			      "setp.eq.u32 p, a, 1; @p bra again;"));
	unsigned int undone = 0;
	CUstream stream;

	CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
	launch(kernel, 1, 1, stream);
	while (!*device.mapped)
		usleep(100);
	for (unsigned int i = 0; i < 25 * ROUNDS; i++) {
		uint8_t sent = i, found;

		CHECK(cuMemcpyHtoD_v2(device.data, &sent, 1));
		CHECK(cuMemcpyDtoH_v2(&found, device.data, 1));
		undone += found != sent;
	}
	*device.mapped = 2;
	CHECK(cuCtxSynchronize());
	assert_int_equal(undone, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DEVICE_TEST(registered_memory_takes_no_atomic),
		DEVICE_TEST(registered_memory_needs_its_fences),
		DEVICE_TEST(accesses_to_registered_memory_are_counted),
		DEVICE_TEST(
			a_range_has_its_own_alignment_after_another_is_dropped),
		DEVICE_TEST(
			the_end_of_a_context_unregisters_and_leaves_the_pages),
		DEVICE_TEST(each_launch_has_its_own_grid_id),
		DEVICE_TEST(two_contexts_lose_no_atomic_update),
		DEVICE_TEST(a_kernel_loses_none_of_the_hosts_atomic_updates),
		DEVICE_TEST(an_atomic_does_not_undo_a_copy_to_the_same_word),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Each allocation and thread of a load and a launch fails in turn. */
#include <errno.h>
#include <stdatomic.h>

#include "tests/sim/harness.h"

#define BLOCKS 6
#define THREADS 33

/* The call that takes it to 0 fails. */
static atomic_long countdown;

/* Each takes integers and pointers, four at most. */
#define WRAP(name, failure)                                                 \
	long __real_##name(long a, long b, long c, long d);                 \
	long __wrap_##name(long a, long b, long c, long d);                 \
	long __wrap_##name(long a, long b, long c, long d)                  \
	{                                                                   \
		return --countdown ? __real_##name(a, b, c, d) : (failure); \
	}

WRAP(malloc, 0)
WRAP(calloc, 0)
WRAP(realloc, 0)
WRAP(reallocarray, 0)
WRAP(aligned_alloc, 0)
WRAP(pthread_create, EAGAIN)

/* Lanes part, recurse with a stack, and run long enough to be shared. */
static const char text[] = HEADER
	".func (.reg .b32 r) down(.reg .b32 n) {"
	".local .b32 room[8]; .reg .pred p; mov.u32 r, 1; st.local.u32 [room], "
	"n;"
	"setp.eq.u32 p, n, 0; @p ret; sub.u32 r, n, 1; call (r), down, (r); "
	"}" KERNEL(
		"mov.u32 c, 0; busy: add.u32 c, c, 1; setp.lt.u32 q, c, 3000;"
		"@q bra busy; and.b32 a, id, 7; call (b), down, (a);"
		"red.add.u32 [data], b;");

static CUresult load_and_run(void)
{
	void *params[] = { &device.data, (void *)&device.mapped };
	CUfunction kernel;
	CUmodule module;
	CUresult status = cuModuleLoadData(&module, text);

	if (!status)
		status = cuModuleGetFunction(&kernel, module, "k");
	if (!status)
		status = cuLaunchKernel(kernel, BLOCKS, 1, 1, THREADS, 1, 1, 0,
					NULL, params, NULL);
	return status ? status : cuCtxSynchronize();
}

static void a_failure_gives_an_error_or_the_right_result(STATE)
{
	long failures = 0, at = 0;

	for (bool failed = true; failed; failures += failed) {
		CUresult status;

		restart("WORKERS=2");
		countdown = ++at;
		status = load_and_run();
		failed = atomic_exchange(&countdown, 0) <= 0;
		if (status) {
			assert_true(failed);
			assert_int_equal(status, CUDA_ERROR_OUT_OF_MEMORY);
			continue;
		}
		CHECK(finish());
		assert_int_equal(device.words[0], BLOCKS * THREADS);
	}
	assert_true(failures > 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DEVICE_TEST(a_failure_gives_an_error_or_the_right_result),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

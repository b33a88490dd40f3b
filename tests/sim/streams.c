/* The Driver API: what waits for what, among streams, events and the host. */
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "tests/sim/harness.h"

/* Waits for the host's word 0, then sets word 1 there and in the data. */
static const char gated[] = HEADER KERNEL(
	"l: ld.volatile.u32 a, [host]; setp.eq.u32 p, a, 0; @p bra l;"
	"st.u32 [data+8], 1; st.volatile.u32 [host+4], 1;");

static void open_gate(void)
{
	__atomic_store_n(&device.mapped[0], 1, __ATOMIC_RELEASE);
}

static void *open_gate_soon(void *unused)
{
	usleep(20000);
	open_gate();
	return unused;
}

static CUstream new_stream(unsigned int flags)
{
	CUstream stream;

	CHECK(cuStreamCreate(&stream, flags));
	return stream;
}

static void only_non_blocking_streams_pass_a_kernel(STATE)
{
	CUstream blocking = new_stream(0);
	CUstream free_running = new_stream(CU_STREAM_NON_BLOCKING);
	uint64_t word = 9;

	launch(load_kernel(gated), 1, 1, NULL);
	CHECK(cuMemcpyHtoDAsync_v2(device.data + 8, &word, 8, blocking));
	CHECK(cuMemcpyDtoHAsync_v2(&word, device.data + 8, 8, free_running));
	assert_int_equal(word, 0);
	assert_int_equal(cuStreamQuery(blocking), CUDA_ERROR_NOT_READY);
	CHECK(cuStreamDestroy_v2(blocking));
	open_gate();
	CHECK(finish());
	assert_int_equal(device.words[1], 9);
}

static void *query_own_stream(void *status)
{
	cuCtxSetCurrent(device.context);
	*(CUresult *)status = cuStreamQuery(CU_STREAM_PER_THREAD);
	return NULL;
}

static void each_thread_has_a_stream_that_the_legacy_one_waits_for(STATE)
{
	pthread_t other;
	CUresult status;

	launch(load_kernel(gated), 1, 1, CU_STREAM_PER_THREAD);
	CHECK(pthread_create(&other, NULL, query_own_stream, &status));
	pthread_join(other, NULL);
	assert_int_equal(cuStreamQuery(CU_STREAM_PER_THREAD),
			 CUDA_ERROR_NOT_READY);
	assert_int_equal(cuStreamQuery(NULL), CUDA_ERROR_NOT_READY);
	open_gate();
	CHECK(status);
}

static void copies_and_fills_queue_behind_their_streams_kernel(STATE)
{
	CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);

	launch(load_kernel(gated), 1, 1, stream);
	CHECK(cuMemsetD16Async(device.data + 10, 0x0302, 1, stream));
	CHECK(cuMemcpy2DAsync_v2(
		&(CUDA_MEMCPY2D){ .srcMemoryType = CU_MEMORYTYPE_DEVICE,
				  .srcDevice = device.data + 8,
				  .srcPitch = 2,
				  .dstMemoryType = CU_MEMORYTYPE_DEVICE,
				  .dstDevice = device.data,
				  .dstPitch = 1,
				  .WidthInBytes = 1,
				  .Height = 2 },
		stream));
	open_gate();
	CHECK(cuStreamSynchronize(stream));
	CHECK(finish());
	assert_int_equal(device.words[0], 0x0201);
}

static uint32_t seen_from(CUfunction reader, CUstream stream)
{
	launch(reader, 1, 1, stream);
	CHECK(cuStreamSynchronize(stream));
	return device.mapped[2];
}

static void under_weak_memory_a_plain_copy_or_fill_lands_late(STATE)
{
	CUstream blocking, free_running;
	CUfunction reader;
	uint32_t word = 1;

	restart("MEMORY_MODEL=weak");
	reader = load_kernel(
		HEADER KERNEL("ld.u32 a, [data]; st.u32 [host+8], a;"));
	blocking = new_stream(0);
	free_running = new_stream(CU_STREAM_NON_BLOCKING);

	CHECK(cuMemcpyHtoD_v2(device.data, &word, sizeof(word)));
	word = 0;
	assert_int_equal(seen_from(reader, free_running), 0);
	assert_int_equal(seen_from(reader, blocking), 1);
	CHECK(cuMemsetD32_v2(device.data, 2, 1));
	assert_int_equal(seen_from(reader, free_running), 1);
	CHECK(cuMemsetD32_v2(device.data, 3, 1));
	while (cuStreamQuery(NULL) == CUDA_ERROR_NOT_READY)
		sched_yield();
	assert_int_equal(seen_from(reader, free_running), 3);
}

static void a_late_fill_reaches_a_kernel_that_is_waiting_for_it(STATE)
{
	CUstream stream;

	restart("MEMORY_MODEL=weak");
	stream = new_stream(CU_STREAM_NON_BLOCKING);
	launch(load_kernel(HEADER KERNEL("l: ld.volatile.u32 a, [data];"
					 "setp.eq.u32 p, a, 0; @p bra l;")),
	       1, 1, stream);
	CHECK(cuMemsetD8_v2(device.data, 1, 1));
	CHECK(cuStreamSynchronize(stream));
}

static void kernels_of_two_streams_run_together(STATE)
{
	CUfunction waiter = load_kernel(gated);
	CUfunction opener = load_kernel(HEADER KERNEL("st.u32 [host], 1;"));

	launch(waiter, 1, 1, new_stream(0));
	launch(opener, 1, 1, new_stream(0));
	CHECK(finish());
	assert_int_equal(device.words[1], 1);
}

static void note_flag(CUstream stream __attribute__((unused)), CUresult status,
		      void *seen)
{
	*(uint32_t *)seen = status ? 0 : device.mapped[1];
}

static void events_order_streams_and_callbacks(STATE)
{
	CUstream first = new_stream(0), second = new_stream(0);
	uint32_t seen = 0;
	CUevent start, end;
	float elapsed;

	CHECK(cuEventCreate(&start, 0));
	CHECK(cuEventCreate(&end, 0));
	CHECK(cuEventRecord(start, first));
	launch(load_kernel(gated), 1, 1, first);
	CHECK(cuEventRecord(end, first));
	CHECK(cuStreamWaitEvent(second, end, 0));
	CHECK(cuStreamAddCallback(second, note_flag, &seen, 0));
	assert_int_equal(cuEventQuery(end), CUDA_ERROR_NOT_READY);
	open_gate_soon(NULL);
	CHECK(cuEventSynchronize(end));
	CHECK(cuEventElapsedTime_v2(&elapsed, start, end));
	assert_true(elapsed > 0);
	CHECK(cuEventDestroy_v2(end));
	CHECK(cuStreamSynchronize(second));
	assert_int_equal(seen, 1);
}

static void wait_in_callback(void *status)
{
	*(CUresult *)status = cuCtxSynchronize_v2(device.context);
}

static void a_callback_may_not_call_the_driver(STATE)
{
	CUresult status = CUDA_SUCCESS;

	CHECK(cuLaunchHostFunc(NULL, wait_in_callback, &status));
	CHECK(cuCtxSynchronize());
	assert_int_equal(status, CUDA_ERROR_NOT_PERMITTED);
}

static void only_the_first_use_of_a_kernel_waits(STATE)
{
	CUfunction waiter = load_kernel(gated), kernel;
	CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);
	CUmodule module;
	pthread_t opener;

	CHECK(cuModuleLoadData(&module, gated));
	launch(waiter, 1, 1, stream);
	CHECK(pthread_create(&opener, NULL, open_gate_soon, NULL));
	CHECK(cuModuleGetFunction(&kernel, module, "k"));
	assert_int_equal(device.mapped[1], 1);
	pthread_join(opener, NULL);

	device.mapped[0] = 0;
	launch(waiter, 1, 1, stream);
	CHECK(cuModuleGetFunction(&kernel, module, "k"));
	open_gate();
}

static void freeing_and_blocking_launches_wait(STATE)
{
	for (int blocking = 0; blocking < 2; blocking++) {
		CUdeviceptr spare;
		pthread_t opener;

		restart(blocking ? "CUDA_LAUNCH_BLOCKING=1" : NULL);
		CHECK(cuMemAlloc_v2(&spare, 1));
		assert_int_equal(
			pthread_create(&opener, NULL, open_gate_soon, NULL), 0);
		launch(load_kernel(gated), 1, 1,
		       new_stream(CU_STREAM_NON_BLOCKING));
		if (!blocking)
			CHECK(cuMemFree_v2(spare));
		assert_int_equal(device.mapped[1], 1);
		pthread_join(opener, NULL);
	}
}

static void a_context_can_ask_that_no_plain_copy_or_fill_be_late(STATE)
{
	CUdeviceptr data;
	CUcontext context;
	CUstream other;
	uint32_t word = 1;

	restart("MEMORY_MODEL=weak");
	CHECK(cuCtxCreate_v2(&context, CU_CTX_SYNC_MEMOPS, 0));
	CHECK(cuMemAlloc_v2(&data, sizeof(word)));
	other = new_stream(CU_STREAM_NON_BLOCKING);
	CHECK(cuMemcpyHtoD_v2(data, &word, sizeof(word)));
	CHECK(cuMemcpyDtoHAsync_v2(&word, data, sizeof(word), other));
	assert_int_equal(word, 1);
	CHECK(cuMemsetD32_v2(data, 2, 1));
	CHECK(cuMemcpyDtoHAsync_v2(&word, data, sizeof(word), other));
	assert_int_equal(word, 2);
	CHECK(cuCtxDestroy_v2(context));
}

struct attempt {
	CUevent event;
	CUmodule module;
	CUresult waiting, unloading;
};

static void wait_for_later_work(void *data)
{
	struct attempt *attempt = data;

	attempt->waiting = cuEventSynchronize(attempt->event);
	attempt->unloading = cuModuleUnload(attempt->module);
}

static void a_callback_that_would_wait_for_itself_is_refused(STATE)
{
	struct attempt attempt = { 0 };

	CHECK(cuEventCreate(&attempt.event, 0));
	CHECK(cuModuleLoadData(&attempt.module, gated));
	launch(load_kernel(gated), 1, 1, NULL);
	CHECK(cuLaunchHostFunc(NULL, wait_for_later_work, &attempt));
	CHECK(cuEventRecord(attempt.event, NULL));
	open_gate();
	CHECK(cuCtxSynchronize());
	assert_int_equal(attempt.waiting, CUDA_ERROR_NOT_PERMITTED);
	assert_int_equal(attempt.unloading, CUDA_ERROR_NOT_PERMITTED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DEVICE_TEST(only_non_blocking_streams_pass_a_kernel),
		DEVICE_TEST(
			each_thread_has_a_stream_that_the_legacy_one_waits_for),
		DEVICE_TEST(copies_and_fills_queue_behind_their_streams_kernel),
		DEVICE_TEST(under_weak_memory_a_plain_copy_or_fill_lands_late),
		DEVICE_TEST(
			a_late_fill_reaches_a_kernel_that_is_waiting_for_it),
		DEVICE_TEST(kernels_of_two_streams_run_together),
		DEVICE_TEST(events_order_streams_and_callbacks),
		DEVICE_TEST(a_callback_may_not_call_the_driver),
		DEVICE_TEST(only_the_first_use_of_a_kernel_waits),
		DEVICE_TEST(freeing_and_blocking_launches_wait),
		DEVICE_TEST(
			a_context_can_ask_that_no_plain_copy_or_fill_be_late),
		DEVICE_TEST(a_callback_that_would_wait_for_itself_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

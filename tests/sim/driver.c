/* The Driver API: settings, memory, contexts, streams and launches. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

static size_t free_memory(void)
{
	size_t available, total;

	CHECK(cuMemGetInfo_v2(&available, &total));
	return available;
}

static void bad_settings_fail_and_say_why(STATE)
{
	static const char *const cases[][2] = {
		{ "MEMORY=1X", "PTXIO_SIM_MEMORY is '1X'" },
		{ "SEED=-1", "PTXIO_SIM_SEED" },
		{ "DEVICES=17", "from 0 to 16" },
		{ "SCHEDULE=lock", "auto|lockstep|independent|adversarial" },
	};
	int count;

	for (size_t i = 0; i < COUNT(cases); i++) {
		apply_settings((const char *[]){ cases[i][0], NULL });
		assert_int_equal(cuInit(0), CUDA_ERROR_INVALID_VALUE);
		fetch_log();
		expect_log(cases[i][1]);
	}
	apply_settings((const char *[]){ "DEVICES=0", NULL });
	assert_int_equal(cuInit(0), CUDA_ERROR_NO_DEVICE);
	assert_int_equal(cuDeviceGetCount(&count), CUDA_ERROR_NOT_INITIALIZED);
}

static void devices_describe_themselves(STATE)
{
	int count, major, minor, atomics;
	const char *text;
	CUuuid first, second;
	CUdevice ordinal;
	size_t total;
	char name[6];

	restart("DEVICES=2", "ARCH=75", "MEMORY=1G");
	CHECK(cuDeviceGetCount(&count));
	CHECK(cuDeviceComputeCapability(&major, &minor, 1));
	CHECK(cuDeviceGetAttribute(
		&atomics, CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, 1));
	assert_true(count == 2 && major == 7 && minor == 5 && !atomics);
	CHECK(cuDeviceTotalMem_v2(&total, 0));
	assert_int_equal(total, 1 << 30);
	CHECK(cuDeviceGetName(name, sizeof(name), 0));
	assert_string_equal(name, "ptxio");
	CHECK(cuDeviceGetUuid_v2(&first, 0));
	CHECK(cuDeviceGetUuid_v2(&second, 1));
	assert_memory_not_equal(&first, &second, sizeof(first));
	assert_int_equal(cuDeviceGet(&ordinal, 2), CUDA_ERROR_INVALID_DEVICE);
	CHECK(cuGetErrorName(700, &text));
	assert_string_equal(text, "CUDA_ERROR_ILLEGAL_ADDRESS");
	// NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
	assert_int_equal(cuGetErrorString(12345, &text),
			 CUDA_ERROR_INVALID_VALUE);
}

static void limits_and_allocations_take_memory(STATE)
{
	size_t before, pitch, limit;
	CUdeviceptr address;

	restart("MEMORY=300M");
	before = free_memory();
	assert_int_equal(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 128 << 10),
			 CUDA_ERROR_OUT_OF_MEMORY);
	CHECK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 2048));
	CHECK(cuCtxGetLimit(&limit, CU_LIMIT_STACK_SIZE));
	assert_int_equal(limit, 2048);
	CHECK(cuMemAllocPitch_v2(&address, &pitch, 100, 2048, 4));
	assert_int_equal(before - free_memory(), (4096 << 10) + 2048 * pitch);
	CHECK(cuMemFree_v2(address));
	assert_int_equal(cuMemFree_v2(address), CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(cuMemAlloc_v2(&address, free_memory() + 1),
			 CUDA_ERROR_OUT_OF_MEMORY);
}

static void copies_stay_inside_allocations(STATE)
{
	CUdeviceptr base;
	size_t size;

	CHECK(cuMemsetD32_v2(device.data, 0x01020304, 2));
	CHECK(cuMemsetD16_v2(device.data, 0x0506, 1));
	CHECK(cuMemsetD8Async(device.data + 7, 7, 1, NULL));
	CHECK(cuMemcpyDtoDAsync_v2(device.data + 8, device.data, 8, NULL));
	CHECK(cuMemcpy((uintptr_t)device.words, device.data + 8, 8));
	assert_int_equal(device.words[0], 0x0702030401020506);
	CHECK(cuMemGetAddressRange_v2(&base, &size, device.data + 9));
	assert_true(base == device.data && size == sizeof(device.words));
	assert_int_equal(cuMemcpyHtoD_v2(base + 1, device.words, size),
			 CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(cuMemcpyDtoD_v2(base, (uintptr_t)device.words, 1),
			 CUDA_ERROR_INVALID_VALUE);
}

static void boxes_are_copied_row_by_row(STATE)
{
	char back[] = "......";

	CHECK(cuMemcpy3D_v2(&(CUDA_MEMCPY3D){
		.srcMemoryType = CU_MEMORYTYPE_HOST,
		.srcHost = "abcdefghijklmnopqr",
		.srcXInBytes = 1,
		.srcZ = 1,
		.srcPitch = 3,
		.srcHeight = 2,
		.dstMemoryType = CU_MEMORYTYPE_DEVICE,
		.dstDevice = device.data,
		.dstPitch = 2,
		.dstHeight = 2,
		.WidthInBytes = 2,
		.Height = 2,
		.Depth = 2,
	}));
	CHECK(cuMemcpy2DUnaligned_v2(&(CUDA_MEMCPY2D){
		.srcMemoryType = CU_MEMORYTYPE_DEVICE,
		.srcDevice = device.data,
		.srcY = 1,
		.srcPitch = 2,
		.dstMemoryType = CU_MEMORYTYPE_HOST,
		.dstHost = back,
		.dstPitch = 3,
		.WidthInBytes = 2,
		.Height = 2,
	}));
	assert_string_equal(back, "kl.no.");
}

static void registered_and_managed_memory_are_reachable(STATE)
{
	static const char text[] =
		HEADER KERNEL("ld.v2.u64 {x, y}, [data]; ld.u32 a, [x];"
			      "red.add.u32 [y], a;");
	static uint32_t own = 5;
	CUdeviceptr mapped, managed;
	unsigned int type;

	CHECK(cuMemHostRegister_v2(&own, sizeof(own), 0));
	assert_int_equal(cuMemHostRegister_v2(&own, 1, 0),
			 CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
	CHECK(cuMemHostGetDevicePointer_v2(&mapped, &own, 0));
	CHECK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
				    mapped));
	assert_int_equal(type, CU_MEMORYTYPE_HOST);
	CHECK(cuMemAllocManaged(&managed, 4, CU_MEM_ATTACH_GLOBAL));
	device.words[0] = mapped;
	device.words[1] = managed;
	CHECK(run(text, 1, 3));
	assert_int_equal(*(uint32_t *)managed, 15);
	CHECK(cuMemHostUnregister(&own));
	assert_int_equal(run(text, 1, 1), CUDA_ERROR_ILLEGAL_ADDRESS);
}

static void a_list_of_attributes_has_zeros_for_what_is_absent(STATE)
{
	CUpointer_attribute asked[] = { CU_POINTER_ATTRIBUTE_HOST_POINTER,
					CU_POINTER_ATTRIBUTE_MEMORY_TYPE };
	unsigned int types[] = { 9, 9 };
	void *host = types, *answers[] = { (void *)&host, types };

	CHECK(cuPointerGetAttributes(2, asked, answers, device.data));
	assert_true(!host && types[0] == CU_MEMORYTYPE_DEVICE);
	CHECK(cuPointerGetAttributes(2, asked, answers, (uintptr_t)asked));
	assert_true(types[0] == 0 && types[1] == 9);
}

static void contexts_stack_and_keep_their_memory_apart(STATE)
{
	CUcontext primary, again, top;
	CUfunction kernel;
	unsigned int flags;
	int active;

	CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
	CHECK(cuDevicePrimaryCtxRetain(&again, 0));
	assert_ptr_equal(primary, again);
	CHECK(cuCtxPushCurrent_v2(primary));
	kernel = load_kernel(HEADER KERNEL("st.u32 [data], 1;"));
	launch(kernel, 1, 1, NULL);
	assert_int_equal(finish(), CUDA_ERROR_ILLEGAL_ADDRESS);
	expect_log("another context");
	CHECK(cuCtxPopCurrent_v2(&top));
	assert_ptr_equal(top, primary);
	CHECK(cuCtxSynchronize());
	CHECK(cuDevicePrimaryCtxRelease_v2(0));
	CHECK(cuDevicePrimaryCtxRelease_v2(0));
	CHECK(cuDevicePrimaryCtxGetState(0, &flags, &active));
	assert_false(active);
	assert_int_equal(cuDevicePrimaryCtxRelease_v2(0),
			 CUDA_ERROR_INVALID_CONTEXT);
}

static void the_primary_context_keeps_its_handle_when_reset(STATE)
{
	CUcontext primary, again;
	CUdeviceptr address;
	unsigned int flags;
	int active;

	CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
	CHECK(cuDevicePrimaryCtxRelease_v2(0));
	CHECK(cuCtxPushCurrent_v2(primary));
	assert_int_equal(cuMemAlloc_v2(&address, 1),
			 CUDA_ERROR_CONTEXT_IS_DESTROYED);
	CHECK(cuDevicePrimaryCtxRetain(&again, 0));
	assert_ptr_equal(again, primary);
	CHECK(cuMemAlloc_v2(&address, 1));

	CHECK(cuDevicePrimaryCtxSetFlags_v2(0, 4));
	CHECK(cuDevicePrimaryCtxReset_v2(0));
	CHECK(cuDevicePrimaryCtxGetState(0, &flags, &active));
	assert_true(flags == 4 && !active);
	CHECK(cuCtxPopCurrent_v2(&again));
	assert_int_equal(cuMemFree_v2(address), CUDA_ERROR_INVALID_VALUE);
	CHECK(cuDevicePrimaryCtxRelease_v2(0));
}

static void releasing_the_primary_context_does_not_pop_it(STATE)
{
	CUcontext primary, top;

	CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
	CHECK(cuCtxPushCurrent_v2(primary));
	CHECK(cuDevicePrimaryCtxRelease_v2(0));
	assert_int_equal(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
	CHECK(cuCtxPopCurrent_v2(&top));
	assert_ptr_equal(top, primary);
	CHECK(cuCtxSynchronize());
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

#define REFUSED(call) assert_int_equal(call, CUDA_ERROR_INVALID_VALUE)

static void flags_and_kinds_are_checked(STATE)
{
	CUdeviceptr address;
	CUcontext context;
	CUevent event;

	REFUSED(cuCtxCreate_v2(&context, CU_CTX_SCHED_MASK, 0));
	REFUSED(cuCtxCreate_v2(&context, CU_CTX_FLAGS_MASK + 1, 0));
	REFUSED(cuEventCreate(&event, CU_EVENT_INTERPROCESS));
	REFUSED(cuEventCreate(&event, 8));
	REFUSED(cuMemAllocManaged(&address, 1, 4));
	REFUSED(cuMemcpy2D_v2(&(CUDA_MEMCPY2D){ 0 }));
	REFUSED(cuMemcpyHtoD_v2(device.data, (char *)device.mapped + 4095, 2));
	assert_int_equal(cuMemHostRegister_v2(&address, 1, 4),
			 CUDA_ERROR_NOT_SUPPORTED);
	assert_int_equal(cuLaunchKernelEx(&(CUlaunchConfig){ .numAttrs = 1 },
					  NULL, NULL, NULL),
			 CUDA_ERROR_NOT_SUPPORTED);
	fetch_log();
	expect_log("launch attributes");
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

static void launches_are_checked(STATE)
{
	CUfunction kernel = load_kernel(HEADER KERNEL("st.u64 [data], host;"));
	uint64_t packed[] = { device.data, 77 };
	size_t size = sizeof(packed);
	void *extra[] = { CU_LAUNCH_PARAM_BUFFER_POINTER, packed,
			  CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
			  CU_LAUNCH_PARAM_END };
	int blocks, threads;

#define LAUNCH(grid, block, shared)                                         \
	cuLaunchKernel(kernel, grid, 1, 1, block, 1, 1, shared, NULL, NULL, \
		       extra)
	assert_int_equal(LAUNCH(0, 1, 0), CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(LAUNCH(1, 1025, 0), CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(LAUNCH(1, 1, 65536), CUDA_ERROR_INVALID_VALUE);
	CHECK(cuFuncSetAttribute(
		kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
		65536));
	CHECK(cuLaunchKernelEx(
		&(CUlaunchConfig){ 1, 1, 1, 1, 1, 1, .sharedMemBytes = 65536 },
		kernel, NULL, extra));
	CHECK(finish());
	assert_int_equal(device.words[0], 77);
	CHECK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel, NULL,
					       0, 256));
	assert_int_equal(blocks * threads, 4096);
	CHECK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 33,
							  0));
	assert_int_equal(blocks, 16);
}

static void an_image_can_be_loaded_twice(STATE)
{
	static const char text[] = HEADER ".global .u32 v = 3;";
	CUdeviceptr addresses[2];
	CUmodule modules[2];
	CUlinkState link;
	void *image;

	CHECK(cuLinkCreate_v2(0, NULL, NULL, &link));
	CHECK(cuLinkAddData_v2(link, CU_JIT_INPUT_PTX, (void *)text,
			       sizeof(text), NULL, 0, NULL, NULL));
	CHECK(cuLinkComplete(link, &image, NULL));
	for (int i = 0; i < 2; i++) {
		CHECK(cuModuleLoadData(&modules[i], image));
		CHECK(cuModuleGetGlobal_v2(&addresses[i], NULL, modules[i],
					   "v"));
	}
	CHECK(cuLinkDestroy(link));
	CHECK(cuModuleUnload(modules[0]));
	assert_int_equal(cuMemcpyDtoH_v2(device.words, addresses[0], 4),
			 CUDA_ERROR_INVALID_VALUE);
	CHECK(cuMemcpyDtoH_v2(device.words, addresses[1], 4));
	assert_int_equal(device.words[0], 3);
}

/* 4 instructions of KERNEL, 6 before the loop, 10 times 4 in it, and 1 after */
static void instructions_and_bus_accesses_are_counted(STATE)
{
	static const char text[] = HEADER ".func f { ret; }" KERNEL(
		"ld.v2.u64 {x, y}, [host]; st.u8 [host], 0; st.u8 [data], 0;"
		"ld.volatile.u8 a, [host]; call f;"
		"l: add.u32 a, a, 1; st.u8 [host+1], a; setp.lt.u32 p, a, 10;"
		"@p bra l; ret;");
	char setting[] = "STATS=/tmp/sim-counts-XXXXXX";
	char *path = strchr(setting, '/'), counts[256] = "";
	int file = mkstemp(path);

	restart(setting);
	CHECK(run(text, 1, 1));
	CHECK(run(text, 1, 2));
	assert_true(read(file, counts, sizeof(counts) - 1) > 0);
	close(file);
	unlink(path);
	assert_string_equal(counts, "instructions: 51\nmapped_loads: 1\n"
				    "mapped_stores: 11\nmapped_polls: 1\n"
				    "instructions: 102\nmapped_loads: 2\n"
				    "mapped_stores: 22\nmapped_polls: 2\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DEVICE_TEST(bad_settings_fail_and_say_why),
		DEVICE_TEST(devices_describe_themselves),
		DEVICE_TEST(limits_and_allocations_take_memory),
		DEVICE_TEST(copies_stay_inside_allocations),
		DEVICE_TEST(boxes_are_copied_row_by_row),
		DEVICE_TEST(registered_and_managed_memory_are_reachable),
		DEVICE_TEST(a_list_of_attributes_has_zeros_for_what_is_absent),
		DEVICE_TEST(contexts_stack_and_keep_their_memory_apart),
		DEVICE_TEST(releasing_the_primary_context_does_not_pop_it),
		DEVICE_TEST(the_primary_context_keeps_its_handle_when_reset),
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
		DEVICE_TEST(flags_and_kinds_are_checked),
		DEVICE_TEST(freeing_and_blocking_launches_wait),
		DEVICE_TEST(launches_are_checked),
		DEVICE_TEST(an_image_can_be_loaded_twice),
		DEVICE_TEST(instructions_and_bus_accesses_are_counted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

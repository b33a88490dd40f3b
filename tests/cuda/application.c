/* A server in an application that drives CUDA itself. */
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include <ptxio/wire.h>

#include "host/core/server.h"
#include "host/cuda/driver.h"
#include "host/linker/program.h"
#include "tests/counters.h"
#include "tests/cuda/capture.h"

#define CHECK(call) assert_int_equal(call, 0)

/* A module, with a stream to run it on and a place for a kernel's result. */
struct place {
	CUcontext context;
	CUmodule module;
	CUstream stream;
	CUdeviceptr result;
};

struct fixture {
	struct ptxio_server *server;
	struct place first, second;
	struct capture capture;
};

static struct ptxio_driver cuda;
static char *kernels;
static int first_device;

static int start_cuda(void **state PTXIO_UNUSED)
{
	const char *device = getenv("PTXIO_DEVICE");
	bool on_gpu = device && strncmp(device, "gpu", 3) == 0;
	char path[PATH_MAX];
	struct ptxio_error error;
	size_t size;

	if (on_gpu && device[3] == ':')
		first_device = (int)strtol(device + 4, NULL, 10);
	CHECK(ptxio_driver_load(
		&cuda,
		on_gpu ? PTXIO_DRIVER_LIBRARY :
			 in_build_tree(path, "lib/ptxio/libcuda.so.1"),
		&error));
	CHECK(ptxio_read_program(in_build_tree(path, "tests/cuda/kernels.ptx"),
				 &kernels, &size, &error));
	kernels[size] = '\0';
	return cuda.cuInit(0);
}

static int stop_cuda(void **state PTXIO_UNUSED)
{
	free(kernels);
	return 0;
}

static void furnish(struct place *place)
{
	CHECK(cuda.cuModuleLoadData(&place->module, kernels));
	CHECK(cuda.cuStreamCreate(&place->stream, CU_STREAM_NON_BLOCKING));
	CHECK(cuda.cuMemAlloc_v2(&place->result, sizeof(long)));
}

/* Leaves the new context current. */
static void create(struct place *place, int ordinal)
{
	CUdevice device;

	CHECK(cuda.cuDeviceGet(&device, ordinal));
	CHECK(cuda.cuCtxCreate_v2(&place->context, 0, device));
	furnish(place);
}

static int set_up(void **state)
{
	struct fixture *fx = *state = calloc(1, sizeof(*fx));

	create(&fx->first, first_device);
	CHECK(ptxio_server_new(&fx->server));
	CHECK(ptxio_server_on_output(fx->server, capture_output, &fx->capture));
	return ptxio_server_attach(fx->server, fx->first.module);
}

static int tear_down(void **state)
{
	struct fixture *fx = *state;

	ptxio_server_free(fx->server);
	if (fx->second.context)
		CHECK(cuda.cuCtxDestroy_v2(fx->second.context));
	CHECK(cuda.cuCtxDestroy_v2(fx->first.context));
	free(fx);
	return 0;
}

static CUfunction find(const struct place *place, const char *name)
{
	CUfunction kernel;

	CHECK(cuda.cuModuleGetFunction(&kernel, place->module, name));
	return kernel;
}

/* A kernel takes as many of the result, @fd and @number as it needs. */
static void launch(struct place *place, const char *name, unsigned int threads,
		   int fd, int number)
{
	void *arguments[] = { &place->result, &fd, &number };

	CHECK(cuda.cuLaunchKernel(find(place, name), 1, 1, 1, threads, 1, 1, 0,
				  place->stream, arguments, NULL));
}

static long result_of(const struct place *place)
{
	long result;

	CHECK(cuda.cuStreamSynchronize(place->stream));
	CHECK(cuda.cuMemcpyDtoH_v2(&result, place->result, sizeof(result)));
	return result;
}

static long finish(struct ptxio_server *server, const struct place *place)
{
	CHECK(ptxio_server_wait(server, place->stream, PATIENCE_MS));
	return result_of(place);
}

static long say(struct ptxio_server *server, struct place *place, int fd,
		int number)
{
	launch(place, "say", 1, fd, number);
	return finish(server, place);
}

/* Makes device descriptors 3 and 4 the two ends of a pipe. */
static void bind_pipe(struct ptxio_server *server)
{
	int ends[2];

	CHECK(pipe(ends));
	for (int i = 0; i < 2; i++) {
		CHECK(ptxio_server_bind(server, 3 + i, ends[i]));
		close(ends[i]);
	}
}

static void
calls_fail_before_an_attach_and_after_the_server_is_gone(void **state)
{
	struct fixture *fx = *state;

	furnish(&fx->second);
	launch(&fx->second, "say", 64, 1, 7);
	assert_int_equal(result_of(&fx->second), -PTXIO_ENOSYS);

	ptxio_server_free(fx->server);
	fx->server = NULL;
	launch(&fx->first, "say", 64, 1, 7);
	assert_int_equal(result_of(&fx->first), -PTXIO_ENOSYS);
}

static void a_non_blocking_stream_sees_an_attach_at_once(void **state)
{
	struct fixture *fx = *state;

	furnish(&fx->second);
	/* A first use after the attach would wait for its copies. */
	find(&fx->second, "say");
	CHECK(ptxio_server_attach(fx->server, fx->second.module));
	assert_int_equal(say(fx->server, &fx->second, 1, 7), 2);
}

static void a_module_without_the_library_is_refused(void **state)
{
	struct fixture *fx = *state;
	CUmodule module;

	CHECK(cuda.cuModuleLoadData(&module,
				    ".version 6.0\n.target sm_30\n"
				    ".address_size 64\n"
				    ".visible .entry plain() { ret; }\n"));
	assert_int_equal(ptxio_server_attach(fx->server, module), -ENOENT);
	assert_non_null(
		strstr(ptxio_server_error(fx->server), "does not use ptxio"));
	assert_null(ptxio_serve(module));
	assert_int_equal(errno, ENOENT);
}

static void the_applications_own_loop_can_serve(void **state)
{
	struct fixture *fx = *state;
	int served = 0;

	launch(&fx->first, "say", 3, 1, 7);
	while (cuda.cuStreamQuery(fx->first.stream) == CUDA_ERROR_NOT_READY)
		served += ptxio_server_poll(fx->server);
	assert_int_equal(served, 3);
	assert_string_equal(fx->capture.text[1], "7\n7\n7\n");
}

static void the_service_thread_serves_and_can_be_restarted(void **state)
{
	struct fixture *fx = *state;

	for (int i = 0; i < 2; i++) {
		CHECK(ptxio_server_start(fx->server));
		launch(&fx->first, "say", 1, 1, i);
		assert_int_equal(result_of(&fx->first), 2);
		ptxio_server_stop(fx->server);
	}
	assert_string_equal(fx->capture.text[1], "0\n1\n");
}

static void a_callback_gets_each_stream_and_the_terminal_none(void **state)
{
	struct fixture *fx = *state;
	int terminal = memfd_create("terminal", 0);

	CHECK(ptxio_server_bind(fx->server, 1, terminal));
	CHECK(ptxio_server_bind(fx->server, 2, terminal));
	assert_int_equal(say(fx->server, &fx->first, 1, 0), 2);
	CHECK(ptxio_server_on_output(fx->server, capture_output, &fx->capture));
	assert_int_equal(say(fx->server, &fx->first, 1, 11), 3);
	assert_int_equal(say(fx->server, &fx->first, 2, 222), 4);

	assert_string_equal(fx->capture.text[1], "11\n");
	assert_string_equal(fx->capture.text[2], "222\n");
	assert_int_equal(lseek(terminal, 0, SEEK_END), strlen("0\n"));
	close(terminal);
}

static void a_callbacks_failure_reaches_the_device(void **state)
{
	struct fixture *fx = *state;

	memset(fx->capture.text[1], 'x', sizeof(fx->capture.text[1]) - 1);
	assert_int_equal(say(fx->server, &fx->first, 1, 0), -PTXIO_ENOSPC);
}

static void only_bound_descriptors_can_be_reached(void **state)
{
	struct fixture *fx = *state;
	int file = memfd_create("bound", 0);
	char text[8] = "";

	assert_int_equal(say(fx->server, &fx->first, file, 1), -PTXIO_EBADF);
	CHECK(ptxio_server_bind(fx->server, 500, file));
	assert_int_equal(say(fx->server, &fx->first, 500, 2), 2);
	CHECK(ptxio_server_bind(fx->server, 500, -1));
	assert_int_equal(say(fx->server, &fx->first, 500, 3), -PTXIO_EBADF);

	assert_int_equal(pread(file, text, sizeof(text) - 1, 0), 2);
	assert_string_equal(text, "2\n");
	close(file);
}

static void modules_on_two_streams_talk_through_one_servers_pipe(void **state)
{
	struct fixture *fx = *state;

	furnish(&fx->second);
	CHECK(ptxio_server_attach(fx->server, fx->second.module));
	bind_pipe(fx->server);
	/* A first use loads the kernel, which would wait for the reader. */
	find(&fx->second, "say");

	launch(&fx->first, "read_text", 1, 3, 0);
	assert_int_equal(ptxio_server_wait(fx->server, fx->first.stream, 20),
			 -ETIMEDOUT);
	launch(&fx->second, "say", 1, 4, 5);
	assert_int_equal(finish(fx->server, &fx->first), '5' | '\n' << 8);
	assert_int_equal(finish(fx->server, &fx->second), 2);
}

static void two_devices_talk_through_one_servers_pipe(void **state)
{
	struct fixture *fx = *state;
	CUcontext popped;
	int count;

	CHECK(cuda.cuDeviceGetCount(&count));
	if (count < 2)
		skip();
	bind_pipe(fx->server);
	launch(&fx->first, "read_text", 1, 3, 0);

	create(&fx->second, (first_device + 1) % count);
	CHECK(ptxio_server_attach(fx->server, fx->second.module));
	assert_int_equal(say(fx->server, &fx->second, 4, 5), 2);
	CHECK(cuda.cuCtxPopCurrent_v2(&popped));
	assert_int_equal(finish(fx->server, &fx->first), '5' | '\n' << 8);
}

static void two_servers_share_nothing(void **state)
{
	struct fixture *fx = *state;
	struct ptxio_server *other;

	furnish(&fx->second);
	other = ptxio_serve(fx->second.module);
	assert_non_null(other);
	launch(&fx->first, "open_file", 1, 0, 0);
	assert_int_equal(finish(fx->server, &fx->first), 3);
	ptxio_server_cancel(fx->server);

	launch(&fx->second, "open_file", 1, 0, 0);
	assert_int_equal(result_of(&fx->second), 3);
	ptxio_server_free(other);
}

/* Another host thread, whose driver call waits for the running kernel. */
struct meddler {
	struct fixture *fx;
	int (*act)(struct fixture *fx);
	int status;
};

static void *meddle(void *data)
{
	struct meddler *meddler = data;

	cuda.cuCtxPushCurrent_v2(meddler->fx->first.context);
	meddler->status = meddler->act(meddler->fx);
	return NULL;
}

static void say_during(struct fixture *fx, int (*act)(struct fixture *fx),
		       bool service_thread)
{
	struct meddler meddler = { fx, act, -1 };
	pthread_t thread;

	furnish(&fx->second);
	/* Every blocking copy waits for the default stream. */
	fx->first.stream = NULL;
	launch(&fx->first, "say", 64, 2, 1);
	CHECK(pthread_create(&thread, NULL, meddle, &meddler));
	usleep(50000);
	if (service_thread)
		CHECK(ptxio_server_start(fx->server));
	else
		CHECK(ptxio_server_wait(fx->server, NULL, PATIENCE_MS));
	assert_int_equal(result_of(&fx->first), 2);
	pthread_join(thread, NULL);
	ptxio_server_stop(fx->server);
	CHECK(meddler.status);
	assert_int_equal(strlen(fx->capture.text[2]), 64 * 2);
}

static int free_memory(struct fixture *fx)
{
	return cuda.cuMemFree_v2(fx->second.result);
}

static int attach_second(struct fixture *fx)
{
	return ptxio_server_attach(fx->server, fx->second.module);
}

static void the_service_thread_serves_while_memory_is_freed(void **state)
{
	say_during(*state, free_memory, true);
}

static void a_wait_serves_while_memory_is_freed(void **state)
{
	say_during(*state, free_memory, false);
}

static void a_wait_serves_while_another_module_is_attached(void **state)
{
	say_during(*state, attach_second, false);
}

static void cancelling_ends_busy_and_blocked_threads_until_resumed(void **state)
{
	static const char *const endless[] = { "chatter", "read_text" };
	struct fixture *fx = *state;
	CUstream stream = fx->first.stream;

	bind_pipe(fx->server);
	for (int i = 0; i < 2; i++) {
		launch(&fx->first, endless[i], 128, 3, 0);
		assert_int_equal(ptxio_server_wait(fx->server, stream, 20),
				 -ETIMEDOUT);
		ptxio_server_cancel(fx->server);
		finish(fx->server, &fx->first);
		say(fx->server, &fx->first, 1, 0);
		assert_null(ptxio_server_ending(fx->server));

		ptxio_server_resume(fx->server);
		assert_int_equal(say(fx->server, &fx->first, 1, 1), 2);
	}
	assert_string_equal(fx->capture.text[1], "1\n1\n");
}

static void exit_ends_the_kernel_and_not_the_application(void **state)
{
	struct fixture *fx = *state;

	launch(&fx->first, "quit", 96, 42, 0);
	finish(fx->server, &fx->first);
	assert_int_equal(ptxio_server_ending(fx->server)->status, 42);
	assert_null(ptxio_server_ending(fx->server)->cause);

	ptxio_server_resume(fx->server);
	assert_null(ptxio_server_ending(fx->server));
	assert_int_equal(say(fx->server, &fx->first, 1, 1), 2);
}

static void freeing_right_after_a_launch_serves_the_kernel(void **state)
{
	struct fixture *fx = *state;

	launch(&fx->first, "say", 64, 1, 7);
	ptxio_server_free(fx->server);
	fx->server = NULL;
	assert_int_equal(result_of(&fx->first), 2);
	assert_int_equal(strlen(fx->capture.text[1]), 64 * 2);
}

/* The new context may get the old one's handle and addresses. */
static void the_context_may_be_destroyed_first(void **state)
{
	struct fixture *fx = *state;

	CHECK(ptxio_server_start(fx->server));
	for (int i = 0; i < 2; i++) {
		CHECK(cuda.cuCtxDestroy_v2(fx->first.context));
		assert_int_equal(ptxio_server_poll(fx->server), 0);
		create(&fx->first, first_device);
		if (i == 0) {
			CHECK(ptxio_server_attach(fx->server,
						  fx->first.module));
			assert_int_equal(say(fx->server, &fx->first, 1, 7), 2);
		}
	}
	ptxio_server_free(fx->server);
	fx->server = NULL;
	launch(&fx->first, "say", 1, 1, 7);
	assert_int_equal(result_of(&fx->first), -PTXIO_ENOSYS);
}

/* Both threads have the same coordinates, descriptor and count. */
static void a_blocked_call_is_told_from_another_kernels(void **state)
{
	struct fixture *fx = *state;
	int file = memfd_create("file", 0);

	furnish(&fx->second);
	CHECK(ptxio_server_attach(fx->server, fx->second.module));
	bind_pipe(fx->server);
	find(&fx->second, "read_text");
	launch(&fx->first, "read_text", 1, 3, 0);
	while (!server_counter(fx->server, "retries"))
		ptxio_server_wait(fx->server, fx->first.stream, 1);

	assert_int_equal(pwrite(file, "f", 1, 0), 1);
	CHECK(ptxio_server_bind(fx->server, 3, file));
	launch(&fx->second, "read_text", 1, 3, 0);
	CHECK(ptxio_server_wait(fx->server, fx->second.stream, PATIENCE_MS));
	CHECK(ptxio_server_bind(fx->server, 4, -1));
	assert_int_equal(finish(fx->server, &fx->first), 0);
	assert_int_equal(result_of(&fx->second), 'f');
	close(file);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(calls_fail_before_an_attach_and_after_the_server_is_gone),
		TEST(a_non_blocking_stream_sees_an_attach_at_once),
		TEST(a_module_without_the_library_is_refused),
		TEST(the_applications_own_loop_can_serve),
		TEST(the_service_thread_serves_and_can_be_restarted),
		TEST(a_callback_gets_each_stream_and_the_terminal_none),
		TEST(a_callbacks_failure_reaches_the_device),
		TEST(only_bound_descriptors_can_be_reached),
		TEST(modules_on_two_streams_talk_through_one_servers_pipe),
		TEST(two_devices_talk_through_one_servers_pipe),
		TEST(two_servers_share_nothing),
		TEST(the_service_thread_serves_while_memory_is_freed),
		TEST(a_wait_serves_while_memory_is_freed),
		TEST(a_wait_serves_while_another_module_is_attached),
		TEST(cancelling_ends_busy_and_blocked_threads_until_resumed),
		TEST(exit_ends_the_kernel_and_not_the_application),
		TEST(freeing_right_after_a_launch_serves_the_kernel),
		TEST(the_context_may_be_destroyed_first),
		TEST(a_blocked_call_is_told_from_another_kernels),
	};

	setenv("PTXIO_SIM_DEVICES", "2", true);
	/* A copy that an attach did not wait for then misses the kernel. */
	setenv("PTXIO_SIM_MEMORY_MODEL", "weak", true);
	return cmocka_run_group_tests(tests, start_cuda, stop_cuda);
}

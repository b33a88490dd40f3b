/* Pinned buffers used in place and device buffers moved by DMA, from PTX. */
#include <dlfcn.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include <ptxio/wire.h>

#include "host/cuda/dma.h"
#include "host/cuda/session/context.h"
#include "tests/counters.h"

#define DEVICE_FD 3
#define SMALL 20001
#define PIECES (3 * PTXIO_DMA_PIECE + 77)
#define SIZE (PTXIO_REGION_CHUNK + 4096)
#define POSITION (-1)
#define OK(call) assert_int_equal(call, 0)

static struct {
	struct ptxio_session *session;
	struct ptxio_server *server;
	const struct ptxio_driver *driver;
	struct ptxio_module *module;
	struct ptxio_buffer *result;
	char *pattern, *found, *pinned, *on_device;
	int fd;
} fx;

enum direction {
	READ,
	WRITE
};

static int open_session(void **state PTXIO_UNUSED)
{
	const char *device = getenv("PTXIO_DEVICE");
	CUdeviceptr address;

	OK(chdir(getenv("PTXIO_BUILD") ?: "."));
	/* A program in this folder would not find the simulator by itself. */
	if (!device || strcmp(device, "sim") == 0) {
		assert_non_null(dlopen("lib/ptxio/libcuda.so.1", RTLD_NOW));
		device = "gpu";
	}
	OK(ptxio_session_new(&fx.session));
	OK(ptxio_session_open(fx.session, device));
	OK(ptxio_session_load_file(fx.session, "tests/cuda/mover.ptx",
				   &fx.module));
	OK(ptxio_buffer_new(fx.session, NULL, sizeof(long), &fx.result));
	OK(ptxio_session_enter(fx.session, false));
	fx.server = fx.session->server;
	fx.driver = fx.session->driver;
	OK(fx.driver->cuMemHostAlloc((void **)&fx.pinned, SIZE,
				     CU_MEMHOSTALLOC_DEVICEMAP));
	OK(fx.driver->cuMemAlloc_v2(&address, SIZE));
	fx.on_device = (char *)(uintptr_t)address;
	fx.pattern = malloc(SIZE);
	fx.found = malloc(SIZE);
	for (size_t i = 0; fx.pattern && i < SIZE; i++)
		fx.pattern[i] = (char)(i ^ i >> 8 ^ i >> 20);
	return !fx.pattern || !fx.found;
}

static int close_session(void **state PTXIO_UNUSED)
{
	if (!fx.pinned)
		return -1;
	fx.driver->cuMemFreeHost(fx.pinned);
	ptxio_session_leave(fx.session, 0);
	ptxio_session_free(fx.session);
	free(fx.pattern);
	free(fx.found);
	return 0;
}

static int set_up(void **state PTXIO_UNUSED)
{
	memcpy(fx.pinned, fx.pattern, SIZE);
	OK(fx.driver->cuMemcpyHtoD_v2((uintptr_t)fx.on_device, fx.pattern,
				      SIZE));
	fx.fd = memfd_create("data", 0);
	return ptxio_server_bind(fx.server, DEVICE_FD, fx.fd);
}

static int tear_down(void **state PTXIO_UNUSED)
{
	ptxio_server_stop(fx.server);
	ptxio_server_unregister(fx.server, fx.pinned);
	ptxio_server_unregister(fx.server, fx.on_device);
	return close(fx.fd);
}

static void launch(unsigned int threads, int direction, char *data, size_t size,
		   long offset)
{
	uint64_t result = ptxio_buffer_address(fx.result);
	const struct ptxio_argument arguments[] = {
		{ &direction, sizeof(direction) }, { &data, sizeof(data) },
		{ &size, sizeof(size) },	   { &offset, sizeof(offset) },
		{ &result, sizeof(result) },
	};

	ptxio_server_lock(fx.server)->counters = (struct ptxio_counters){ 0 };
	fx.session->cuda->regions->messages = 0;
	ptxio_server_unlock(fx.server, 0, NULL);
	OK(ptxio_module_launch(fx.module, "mover",
			       &(struct ptxio_shape){ .block = { threads } },
			       arguments, 5));
}

static long move(unsigned int threads, int direction, char *data, size_t size,
		 long offset)
{
	long result;

	launch(threads, direction, data, size, offset);
	OK(ptxio_buffer_read(fx.result, 0, &result, sizeof(result)));
	return result;
}

static void expect_messages(uint64_t all, uint64_t by_address)
{
	ptxio_server_stop(fx.server);
	assert_int_equal(server_counter(fx.server, "messages"), all);
	assert_int_equal(server_counter(fx.server, "messages_by_address"),
			 by_address);
}

static void expect_file(long offset, const char *bytes, size_t size)
{
	assert_int_equal(pread(fx.fd, fx.found, SIZE, offset), size);
	assert_true(memcmp(fx.found, bytes, size) == 0);
}

static void fetch(const char *buffer)
{
	if (buffer == fx.pinned)
		memcpy(fx.found, buffer, SIZE);
	else
		OK(fx.driver->cuMemcpyDtoH_v2(fx.found, (uintptr_t)buffer,
					      SIZE));
}

/* Writes from byte 3, then reads the shorter file to byte 1. */
static void round_trip(unsigned int threads, char *buffer, size_t size,
		       long offset, uint64_t messages)
{
	assert_int_equal(move(threads, WRITE, buffer + 3, size, offset), size);
	expect_messages(messages, messages);
	expect_file(MAX(offset, 0), fx.pattern + 3, size);
	assert_int_equal(lseek(fx.fd, 0, SEEK_CUR), offset < 0 ? size : 0);
	lseek(fx.fd, 0, SEEK_SET);
	assert_int_equal(move(threads, READ, buffer + 1, size + 99, offset),
			 size);
	expect_messages(messages, messages);
	fetch(buffer);
	assert_int_equal(fx.found[0], fx.pattern[0]);
	assert_true(memcmp(fx.found + 1, fx.pattern + 3, size) == 0);
	assert_memory_equal(fx.found + 1 + size, fx.pattern + 1 + size, 99);
}

static void pinned_bytes_move_in_place(void **state PTXIO_UNUSED)
{
	OK(ptxio_server_register_pinned(fx.server, fx.pinned, SIZE));
	round_trip(1, fx.pinned, PTXIO_REGION_CHUNK + 5, 7, 2);
}

static void a_block_sees_pinned_bytes_move(void **state PTXIO_UNUSED)
{
	const struct ptxio_argument data = { &fx.pinned, sizeof(fx.pinned) };
	char stamps[70];

	OK(ptxio_server_register_pinned(fx.server, fx.pinned, SIZE));
	round_trip(sizeof(stamps), fx.pinned, 50, POSITION, 1);
	OK(ptxio_module_launch(
		fx.module, "stamper",
		&(struct ptxio_shape){ .block = { sizeof(stamps) } }, &data,
		1));
	OK(ptxio_session_wait(fx.session, -1));
	expect_file(0, memset(stamps, 's', sizeof(stamps)), sizeof(stamps));
}

static void a_range_that_leaves_the_buffer_is_copied(void **state PTXIO_UNUSED)
{
	OK(ptxio_server_register_pinned(fx.server, fx.pinned, 100));
	assert_int_equal(move(1, WRITE, fx.pinned + 1, 99, 0), 99);
	expect_messages(1, 1);
	assert_int_equal(move(1, WRITE, fx.pinned + 1, 100, 0), 100);
	expect_messages(1, 0);
	expect_file(0, fx.pattern + 1, 100);
	OK(ptxio_server_unregister(fx.server, fx.pinned));
	assert_int_equal(move(1, WRITE, fx.pinned, 1, 0), 1);
	expect_messages(1, 0);
}

static void dma_moves_several_pieces_at_an_offset(void **state PTXIO_UNUSED)
{
	OK(ptxio_server_register_dma(fx.server, fx.on_device, SIZE));
	round_trip(1, fx.on_device, PIECES, 7, 1);
}

static void dma_moves_several_messages_for_a_block(void **state PTXIO_UNUSED)
{
	OK(ptxio_server_register_dma(fx.server, fx.on_device, SIZE));
	round_trip(40, fx.on_device, PTXIO_REGION_CHUNK + 5, POSITION, 2);
}

static void dma_reports_the_count_then_the_error(void **state PTXIO_UNUSED)
{
	int fd = memfd_create("full", MFD_ALLOW_SEALING);

	OK(ftruncate(fd, PTXIO_DMA_PIECE));
	OK(fcntl(fd, F_ADD_SEALS, F_SEAL_GROW));
	OK(ptxio_server_bind(fx.server, DEVICE_FD, fd));
	close(fd);
	OK(ptxio_server_register_dma(fx.server, fx.on_device, SIZE));
	assert_int_equal(move(1, WRITE, fx.on_device, PIECES, POSITION),
			 PTXIO_DMA_PIECE);
	assert_int_equal(move(1, WRITE, fx.on_device, PIECES, POSITION),
			 -PTXIO_EPERM);
}

static void dma_is_opt_in_and_for_large_transfers(void **state PTXIO_UNUSED)
{
	assert_int_equal(move(1, WRITE, fx.on_device, SMALL, 0), SMALL);
	expect_messages(1, 0);
	OK(ptxio_server_register_dma(fx.server, fx.on_device, SIZE));
	assert_int_equal(move(1, WRITE, fx.on_device, 100, 0), 100);
	expect_messages(1, 0);
}

static void dma_is_off_with_a_service_thread(void **state PTXIO_UNUSED)
{
	OK(ptxio_server_register_dma(fx.server, fx.on_device, SIZE));
	OK(ptxio_server_start(fx.server));
	assert_int_equal(move(40, WRITE, fx.on_device, SMALL, POSITION), SMALL);
	expect_messages(2, 0);
	expect_file(0, fx.pattern, SMALL);
}

static void dma_is_off_for_a_pipe(void **state PTXIO_UNUSED)
{
	int ends[2];

	OK(pipe(ends));
	OK(ptxio_server_bind(fx.server, DEVICE_FD, ends[1]));
	OK(ptxio_server_register_dma(fx.server, fx.on_device, SIZE));
	assert_int_equal(move(1, WRITE, fx.on_device, SMALL, POSITION), SMALL);
	expect_messages(2, 0);
	assert_int_equal(read(ends[0], fx.found, SIZE), SMALL);
	assert_memory_equal(fx.found, fx.pattern, SMALL);
	close(ends[0]);
	close(ends[1]);
}

static void cancelling_ends_a_whole_blocked_block(void **state PTXIO_UNUSED)
{
	char *buffers[] = { fx.pinned, fx.on_device };
	int ends[2];

	OK(pipe(ends));
	OK(ptxio_server_bind(fx.server, DEVICE_FD, ends[0]));
	OK(ptxio_server_register_pinned(fx.server, fx.pinned, SIZE));
	for (size_t i = 0; i < 2; i++) {
		launch(70, READ, buffers[i], 1, POSITION);
		while (!server_counter(fx.server, "retries"))
			assert_int_equal(ptxio_session_wait(fx.session, 1),
					 -ETIMEDOUT);
		ptxio_server_cancel(fx.server);
		OK(ptxio_session_wait(fx.session, -1));
	}
	close(ends[0]);
	close(ends[1]);
}

static void registering_checks_the_buffer(void **state PTXIO_UNUSED)
{
	struct ptxio_server *server = fx.server;

	assert_int_equal(ptxio_server_register_pinned(server, fx.pattern, 1),
			 -EINVAL);
	assert_non_null(strstr(ptxio_server_error(server), "not pinned"));
	assert_int_equal(ptxio_server_register_pinned(server, fx.pinned, 0),
			 -EINVAL);
	assert_int_equal(
		ptxio_server_register_pinned(server, fx.pinned, 2UL * SIZE),
		-EINVAL);
	assert_int_equal(ptxio_server_register_dma(server, fx.pinned, 1),
			 -EINVAL);
	assert_int_equal(
		ptxio_server_register_dma(server, fx.on_device + 1, SIZE),
		-EINVAL);
	assert_int_equal(ptxio_server_unregister(server, fx.pinned), -ENOENT);
	for (int i = 0; i < PTXIO_MAX_REGIONS; i++)
		OK(ptxio_server_register_pinned(server, fx.pinned + i, 1));
	assert_int_equal(ptxio_server_register_pinned(server, fx.pinned, 1),
			 -EEXIST);
	assert_int_equal(ptxio_server_register_dma(server, fx.on_device, 1),
			 -ENOSPC);
	for (int i = 0; i < PTXIO_MAX_REGIONS; i++)
		OK(ptxio_server_unregister(server, fx.pinned + i));
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(pinned_bytes_move_in_place),
		TEST(a_block_sees_pinned_bytes_move),
		TEST(a_range_that_leaves_the_buffer_is_copied),
		TEST(dma_moves_several_pieces_at_an_offset),
		TEST(dma_moves_several_messages_for_a_block),
		TEST(dma_reports_the_count_then_the_error),
		TEST(dma_is_opt_in_and_for_large_transfers),
		TEST(dma_is_off_with_a_service_thread),
		TEST(dma_is_off_for_a_pipe),
		TEST(cancelling_ends_a_whole_blocked_block),
		TEST(registering_checks_the_buffer),
	};

	return cmocka_run_group_tests(tests, open_session, close_session);
}

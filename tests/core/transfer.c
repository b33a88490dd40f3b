/* Chunks, partial transfers and calls that would block. */
#include <sys/socket.h>

#include "tests/core/fixture.h"

#define BOUND_FD 9
#define LARGE 123456

static _Alignas(PTXIO_VECTOR_SIZE) unsigned char pattern[300000],
	received[sizeof(pattern)];

/*
 * The linker sends the server's read and write here. Each step of the script
 * is a negated errno to fail with, or the most bytes to move; 0 ends it.
 */
static const int *_Atomic script;

ssize_t __real_read(int fd, void *bytes, size_t size);
ssize_t __real_write(int fd, const void *bytes, size_t size);
ssize_t __wrap_read(int fd, void *bytes, size_t size);
ssize_t __wrap_write(int fd, const void *bytes, size_t size);

static bool follow_script(size_t *size)
{
	int step = script && *script ? *script++ : INT_MAX;

	if (step < 0)
		errno = -step;
	else
		*size = MIN(*size, (size_t)step);
	return step > 0;
}

ssize_t __wrap_read(int fd, void *bytes, size_t size)
{
	return follow_script(&size) ? __real_read(fd, bytes, size) : -1;
}

ssize_t __wrap_write(int fd, const void *bytes, size_t size)
{
	return follow_script(&size) ? __real_write(fd, bytes, size) : -1;
}

#define SCRIPT(...)                                            \
	do {                                                   \
		static const int steps[] = { __VA_ARGS__, 0 }; \
		script = steps;                                \
	} while (0)

/* Gives the device one end of a pipe, and returns the other. */
static int bind_pipe(struct fixture *fx, int device_end, int flags)
{
	int ends[2];

	assert_int_equal(pipe(ends), 0);
	assert_int_equal(fcntl(ends[device_end], F_SETFL, flags), 0);
	assert_int_equal(
		ptxio_server_bind(fx->server, BOUND_FD, ends[device_end]), 0);
	close(ends[device_end]);
	return ends[!device_end];
}

static void a_write_takes_one_message_per_chunk(void **state)
{
	int fd = fixture_open_with("");

	assert_int_equal(ptxio_write(fd, pattern + 5, LARGE), LARGE);
	assert_int_equal(fixture_counters(*state).data_messages, 121);
	fixture_expect_file("data", pattern + 5, LARGE);
}

static void short_io_moves_one_chunk(void **state)
{
	int fd;

	fixture_restart(*state, FIXTURE_CHUNK, true);
	fd = fixture_open_with("");
	assert_int_equal(ptxio_write(fd, pattern, LARGE), FIXTURE_CHUNK);
	assert_int_equal(ptxio_pwrite(fd, pattern, LARGE, 1024), FIXTURE_CHUNK);
	assert_int_equal(ptxio_pread(fd, received, LARGE, 0), FIXTURE_CHUNK);
	assert_int_equal(fixture_counters(*state).data_messages, 3);
}

static void round_trip(int fd, size_t from, size_t to, size_t size)
{
	memset(received, 0xee, 256);
	assert_int_equal(ptxio_pwrite(fd, pattern + from, size, 0), size);
	assert_int_equal(ptxio_pread(fd, received + to, size, 0), size);
	assert_memory_equal(received + to, pattern + from, size);
	for (size_t i = 0; i < 256; i++)
		if (i < to || i >= to + size)
			assert_int_equal(received[i], 0xee);
}

static void any_alignment_moves_exactly_its_bytes(void **state)
{
	uint64_t seed = 1;
	int fd;

	fixture_restart(*state, 100, false);
	fd = fixture_open_with("");
	for (size_t skew = 0; skew < PTXIO_VECTOR_SIZE; skew++)
		for (size_t size = 0; size < 200; size += size < 34 ? 1 : 41)
			round_trip(fd, skew, next_random(&seed) % 32, size);
}

static void
a_failure_after_progress_waits_for_the_next_call(void **state PTXIO_UNUSED)
{
	int fd = fixture_open_with("");

	SCRIPT(1024, 1024, -ENOSPC, -ENOSPC);
	assert_int_equal(ptxio_write(fd, pattern, LARGE), 2048);
	assert_int_equal(ptxio_write(fd, pattern + 2048, 5), -PTXIO_ENOSPC);
	SCRIPT(1024, -EIO, -EIO);
	assert_int_equal(ptxio_lseek(fd, 0, PTXIO_SEEK_SET), 0);
	assert_int_equal(ptxio_read(fd, received, LARGE), 1024);
	assert_int_equal(ptxio_read(fd, received, LARGE), -PTXIO_EIO);
	fixture_expect_file("data", pattern, 2048);
}

static void a_short_host_write_ends_the_call(void **state PTXIO_UNUSED)
{
	int fd = fixture_open_with("");

	SCRIPT(1024, 100);
	assert_int_equal(ptxio_write(fd, pattern, LARGE), 1124);
	fixture_expect_file("data", pattern, 1124);
}

static void printf_finishes_a_short_write_or_fails(void **state PTXIO_UNUSED)
{
	int fd = fixture_open_with("");

	SCRIPT(2, 1, 9, 1, -ENOSPC);
	assert_int_equal(ptxio_vdprintf(fd, "hello", NULL), 5);
	assert_int_equal(ptxio_vdprintf(fd, "!?", NULL), -PTXIO_ENOSPC);
	fixture_expect_file("data", "hello!", 6);
}

static void interrupted_system_calls_are_repeated(void **state PTXIO_UNUSED)
{
	int fd = fixture_open_with("abc");

	SCRIPT(-EINTR, -EINTR, 9, -EINTR, 1024, -EINTR);
	assert_int_equal(ptxio_read(fd, received, 9), 3);
	assert_int_equal(ptxio_write(fd, pattern, 2000), 2000);
	assert_int_equal(*script, 0);
}

static void a_full_disk_gives_enospc(void **state PTXIO_UNUSED)
{
	int fd = ptxio_open("/dev/full", PTXIO_O_WRONLY, 0);

	assert_int_equal(ptxio_write(fd, pattern, LARGE), -PTXIO_ENOSPC);
}

static void empty_transfers_succeed_and_never_wait(void **state)
{
	int writer = bind_pipe(*state, 0, 0), fd = fixture_open_with("abc");

	assert_int_equal(ptxio_read(BOUND_FD, NULL, 0), 0);
	assert_int_equal(ptxio_write(fd, NULL, 0), 0);
	assert_int_equal(ptxio_write(BOUND_FD, NULL, 0), -PTXIO_EBADF);
	fixture_expect_file("data", "abc", 3);
	close(writer);
}

static void a_file_is_read_across_chunks_to_its_end(void **state PTXIO_UNUSED)
{
	int fd = fixture_open_with("");

	assert_int_equal(ptxio_pwrite(fd, pattern, 3072, 0), 3072);
	assert_int_equal(ptxio_read(fd, received, LARGE), 3072);
	assert_memory_equal(received, pattern, 3072);
	assert_int_equal(ptxio_read(fd, received, LARGE), 0);
}

static void a_pipe_gives_what_is_there(void **state)
{
	int writer = bind_pipe(*state, 0, 0);

	assert_int_equal(write(writer, pattern, 1024), 1024);
	assert_int_equal(ptxio_read(BOUND_FD, received, LARGE), 1024);
	assert_int_equal(ptxio_pread(BOUND_FD, received, 1, 0), -PTXIO_ESPIPE);
	close(writer);
	assert_int_equal(ptxio_read(BOUND_FD, received, LARGE), 0);
}

static void reading_a_pipes_write_end_fails_at_once(void **state)
{
	int reader = bind_pipe(*state, 1, 0);

	assert_int_equal(ptxio_read(BOUND_FD, received, 1), -PTXIO_EBADF);
	close(reader);
}

static void nonblocking_pipes_give_eagain(void **state)
{
	int other = bind_pipe(*state, 0, O_NONBLOCK), room;

	assert_int_equal(ptxio_read(BOUND_FD, received, 1), -PTXIO_EAGAIN);
	close(other);
	other = bind_pipe(*state, 1, O_NONBLOCK);
	room = fcntl(other, F_GETPIPE_SZ);
	assert_int_equal(ptxio_write(BOUND_FD, pattern, sizeof(pattern)), room);
	assert_int_equal(ptxio_write(BOUND_FD, pattern, 1), -PTXIO_EAGAIN);
	assert_int_equal(ptxio_vdprintf(BOUND_FD, "x", NULL), -PTXIO_EAGAIN);
	close(other);
}

/* The other party of a blocked call, which acts once the call has had to wait.
 */
struct peer {
	pthread_t thread;
	struct fixture *fx;
	uint64_t retries;
	int fd;
	size_t size;
};

static void await_retry(const struct peer *peer)
{
	while (fixture_counters(peer->fx).retries == peer->retries)
		usleep(200);
}

static void *read_then_close(void *data)
{
	struct peer *peer = data;
	size_t done = 0;
	ssize_t size = 1;

	await_retry(peer);
	if (peer->fd < 0)
		peer->fd = open("fifo", O_RDONLY);
	for (; done < peer->size && size > 0; done += size)
		size = __real_read(peer->fd, received + done,
				   peer->size - done);
	close(peer->fd);
	return NULL;
}

static void *write_then_close(void *data)
{
	struct peer *peer = data;

	await_retry(peer);
	peer->fd = open("fifo", O_WRONLY);
	peer->size = __real_write(peer->fd, pattern, peer->size);
	close(peer->fd);
	return NULL;
}

static void start_peer(struct peer *peer, void *act(void *))
{
	peer->retries = fixture_counters(peer->fx).retries;
	assert_int_equal(pthread_create(&peer->thread, NULL, act, peer), 0);
}

static void expect_whole_write(struct fixture *fx, int reader)
{
	struct peer peer = { .fx = fx, .fd = reader, .size = sizeof(pattern) };

	memset(received, 0, sizeof(received));
	start_peer(&peer, read_then_close);
	assert_int_equal(ptxio_write(BOUND_FD, pattern, sizeof(pattern)),
			 sizeof(pattern));
	pthread_join(peer.thread, NULL);
	assert_memory_equal(received, pattern, sizeof(pattern));
}

static void a_write_waits_for_a_full_pipe(void **state)
{
	expect_whole_write(*state, bind_pipe(*state, 1, 0));
	fixture_restart(*state, 200000, false);
	expect_whole_write(*state, bind_pipe(*state, 1, 0));
}

static void a_write_waits_for_a_full_socket(void **state)
{
	struct fixture *fx = *state;
	int ends[2], small = 4096;

	fixture_restart(fx, 200000, false);
	assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
	setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &small, sizeof(small));
	assert_int_equal(ptxio_server_bind(fx->server, BOUND_FD, ends[0]), 0);
	close(ends[0]);
	expect_whole_write(fx, ends[1]);
}

static void binding_leaves_the_hosts_flags_alone(void **state)
{
	struct fixture *fx = *state;
	int ends[2];

	assert_int_equal(pipe(ends), 0);
	assert_int_equal(ptxio_server_bind(fx->server, BOUND_FD, ends[1]), 0);
	assert_int_equal(ptxio_fcntl(BOUND_FD, PTXIO_F_SETFL, PTXIO_O_NONBLOCK),
			 0);
	assert_int_equal(ptxio_write(BOUND_FD, "x", 1), 1);
	assert_int_equal(fcntl(ends[1], F_GETFL) & O_NONBLOCK, 0);
	close(ends[0]);
	close(ends[1]);
}

static void a_pipe_closed_midway_gives_the_count_then_epipe(void **state)
{
	struct peer peer = { .fx = *state };
	int room;

	fixture_restart(*state, 200000, false);
	peer.fd = bind_pipe(*state, 1, 0);
	room = fcntl(peer.fd, F_GETPIPE_SZ);
	start_peer(&peer, read_then_close);
	assert_int_equal(ptxio_write(BOUND_FD, pattern, sizeof(pattern)), room);
	pthread_join(peer.thread, NULL);
	assert_int_equal(ptxio_write(BOUND_FD, pattern, 1), -PTXIO_EPIPE);
}

static void opening_a_fifo_waits_for_its_reader(void **state)
{
	struct peer peer = { .fx = *state, .fd = -1, .size = 3 };
	int fd;

	assert_int_equal(mkfifo("fifo", 0600), 0);
	assert_int_equal(
		ptxio_open("fifo", PTXIO_O_WRONLY | PTXIO_O_NONBLOCK, 0),
		-PTXIO_ENXIO);
	start_peer(&peer, read_then_close);
	fd = ptxio_open("fifo", PTXIO_O_WRONLY, 0);
	assert_int_equal(ptxio_write(fd, "abc", 3), 3);
	pthread_join(peer.thread, NULL);
	assert_memory_equal(received, "abc", 3);
}

static void reading_a_fifo_waits_for_its_writer(void **state)
{
	struct peer peer = { .fx = *state, .size = 3 };
	int fd;

	assert_int_equal(mkfifo("fifo", 0600), 0);
	start_peer(&peer, write_then_close);
	fd = ptxio_open("fifo", PTXIO_O_RDONLY, 0);
	assert_int_equal(ptxio_read(fd, received, 9), 3);
	pthread_join(peer.thread, NULL);
	assert_int_equal(ptxio_read(fd, received, 9), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(a_write_takes_one_message_per_chunk),
		FIXTURE_TEST(short_io_moves_one_chunk),
		FIXTURE_TEST(any_alignment_moves_exactly_its_bytes),
		FIXTURE_TEST(a_failure_after_progress_waits_for_the_next_call),
		FIXTURE_TEST(a_short_host_write_ends_the_call),
		FIXTURE_TEST(printf_finishes_a_short_write_or_fails),
		FIXTURE_TEST(interrupted_system_calls_are_repeated),
		FIXTURE_TEST(a_full_disk_gives_enospc),
		FIXTURE_TEST(empty_transfers_succeed_and_never_wait),
		FIXTURE_TEST(a_file_is_read_across_chunks_to_its_end),
		FIXTURE_TEST(a_pipe_gives_what_is_there),
		FIXTURE_TEST(reading_a_pipes_write_end_fails_at_once),
		FIXTURE_TEST(nonblocking_pipes_give_eagain),
		FIXTURE_TEST(a_write_waits_for_a_full_pipe),
		FIXTURE_TEST(a_write_waits_for_a_full_socket),
		FIXTURE_TEST(binding_leaves_the_hosts_flags_alone),
		FIXTURE_TEST(a_pipe_closed_midway_gives_the_count_then_epipe),
		FIXTURE_TEST(opening_a_fifo_waits_for_its_reader),
		FIXTURE_TEST(reading_a_fifo_waits_for_its_writer),
	};
	uint64_t seed = 7;

	for (size_t i = 0; i < sizeof(pattern); i++)
		pattern[i] = (unsigned char)next_random(&seed);
	return cmocka_run_group_tests_name("transfer", tests, NULL, NULL);
}

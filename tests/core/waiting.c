/*
 * A call that waits stays with its file, and holds up no other. The test's own
 * thread is the other device thread.
 */
#include <semaphore.h>
#include <sys/file.h>

#include "tests/core/fixture.h"

#define LONG_TEXT 100000

/* The linker sends the server's calls here, where they wait for the test. */
static sem_t entered, may_leave;

int __wrap_fsync(int fd);
void __wrap_sync(void);
int __real_linkat(int from_dir, const char *from, int to_dir, const char *to,
		  int flags);
int __wrap_linkat(int from_dir, const char *from, int to_dir, const char *to,
		  int flags);

void __wrap_sync(void)
{
	sem_post(&entered);
	TEMP_FAILURE_RETRY(sem_wait(&may_leave));
}

int __wrap_fsync(int fd)
{
	__wrap_sync();
	return fcntl(fd, F_GETFD) < 0 ? -1 : 0;
}

int __wrap_linkat(int from_dir, const char *from, int to_dir, const char *to,
		  int flags)
{
	__wrap_sync();
	return __real_linkat(from_dir, from, to_dir, to, flags);
}

static char text[LONG_TEXT + 1], received[2 * LONG_TEXT];

static struct {
	pthread_t thread;
	long (*call)(int fd);
	int fd;
	long result;
} waiter;

static void *run_waiter(void *unused)
{
	waiter.result = waiter.call(waiter.fd);
	return unused;
}

/* Returns once the call has had to wait. */
static void start_waiter(struct fixture *fx, long (*call)(int fd), int fd)
{
	uint64_t retries = fixture_counters(fx).retries;

	waiter.call = call;
	waiter.fd = fd;
	assert_int_equal(pthread_create(&waiter.thread, NULL, run_waiter, NULL),
			 0);
	while (fixture_counters(fx).retries == retries)
		usleep(200);
}

static long waiters_result(void)
{
	pthread_join(waiter.thread, NULL);
	return waiter.result;
}

/* Has @fd name the file "data", in one of the two ways. */
static void reuse(int fd, bool by_dup2)
{
	if (by_dup2) {
		assert_int_equal(ptxio_dup2(fixture_open_with("data"), fd), fd);
		return;
	}
	assert_int_equal(ptxio_close(fd), 0);
	assert_int_equal(fixture_open_with("data"), fd);
}

static long small_write(int fd)
{
	return ptxio_write(fd, text, 12);
}

static long long_write(int fd)
{
	return ptxio_write(fd, text, LONG_TEXT);
}

static long long_writev(int fd)
{
	struct ptxio_iovec segments[] = { { text, 7 },
					  { text + 7, LONG_TEXT - 7 } };

	return ptxio_writev(fd, segments, 2);
}

static long long_print(int fd)
{
	int count;
	const void *arguments[] = { text, &count };

	return ptxio_vdprintf(fd, "%s%n", arguments);
}

/* The pipe's end shows that the host has let go of the file, too. */
static void expect_write_to_stay(struct fixture *fx, long (*call)(int fd),
				 long size, bool by_dup2)
{
	long done = 0, filling = 0, got;
	int ends[2];

	assert_int_equal(ptxio_pipe(ends), 0);
	ptxio_fcntl(ends[1], PTXIO_F_SETFL, PTXIO_O_NONBLOCK);
	while ((got = ptxio_write(ends[1], text, FIXTURE_CHUNK)) > 0)
		filling += got;
	ptxio_fcntl(ends[1], PTXIO_F_SETFL, 0);
	start_waiter(fx, call, ends[1]);
	reuse(ends[1], by_dup2);
	while ((got = ptxio_read(ends[0], received + done,
				 sizeof(received) - done)) > 0)
		done += got;
	assert_int_equal(waiters_result(), size);
	assert_int_equal(done, filling + size);
	assert_memory_equal(received + filling, text, size);
	fixture_expect_file("data", "data", 4);
}

static void a_blocked_write_stays_with_its_pipe(void **state)
{
	static const size_t chunks[] = { FIXTURE_CHUNK, 20000 };

	for (int i = 0; i < 4; i++) {
		fixture_restart(*state, chunks[i / 2], false);
		expect_write_to_stay(*state, small_write, 12, i % 2);
		expect_write_to_stay(*state, long_write, LONG_TEXT, i % 2);
		expect_write_to_stay(*state, long_writev, LONG_TEXT, i % 2);
		expect_write_to_stay(*state, long_print, LONG_TEXT, i % 2);
	}
}

static long small_read(int fd)
{
	return ptxio_read(fd, received, 9);
}

static long poll_for_input(int fd)
{
	struct ptxio_pollfd entry = { fd, PTXIO_POLLIN | PTXIO_POLLOUT, 0 };

	return ptxio_poll(&entry, 1, -1) == 1 ? entry.revents : -1;
}

static void expect_to_stay_with_pipe(struct fixture *fx, long (*call)(int fd),
				     long result)
{
	int ends[2];

	assert_int_equal(ptxio_pipe(ends), 0);
	start_waiter(fx, call, ends[0]);
	reuse(ends[0], false);
	assert_int_equal(ptxio_write(ends[1], "xy", 2), 2);
	assert_int_equal(waiters_result(), result);
}

static void a_blocked_read_or_poll_stays_with_its_pipe(void **state)
{
	expect_to_stay_with_pipe(*state, small_read, 2);
	expect_to_stay_with_pipe(*state, poll_for_input, PTXIO_POLLIN);
}

static long lock(int fd)
{
	return ptxio_flock(fd, PTXIO_LOCK_EX);
}

static void a_blocked_lock_stays_with_its_file(void **state)
{
	int holder = open("locked", O_RDWR | O_CREAT, 0600);
	int fd = ptxio_open("locked", PTXIO_O_RDWR, 0);

	assert_int_equal(flock(holder, LOCK_EX), 0);
	assert_true(ptxio_dup(fd) > fd);
	start_waiter(*state, lock, fd);
	reuse(fd, false);
	assert_int_equal(flock(holder, LOCK_UN), 0);
	assert_int_equal(waiters_result(), 0);
	assert_int_equal(flock(holder, LOCK_EX | LOCK_NB), -1);
	close(holder);
}

static long open_fifo(int flags)
{
	return ptxio_open("fifo", flags, 0);
}

static void a_blocked_open_stays_with_its_fifo(void **state)
{
	int reader;

	fixture_open_with("data");
	assert_int_equal(mkfifo("fifo", 0600), 0);
	start_waiter(*state, open_fifo, PTXIO_O_WRONLY | PTXIO_O_TRUNC);
	assert_int_equal(rename("fifo", "moved"), 0);
	assert_int_equal(link("data", "fifo"), 0);
	reader = open("moved", O_RDONLY | O_NONBLOCK);
	assert_int_equal(ptxio_write((int)waiters_result(), "x", 1), 1);
	assert_int_equal(read(reader, received, 9), 1);
	fixture_expect_file("data", "data", 4);
	close(reader);
}

static long flush_file(int fd)
{
	return ptxio_fsync(fd);
}

static long flush_all(int fd PTXIO_UNUSED)
{
	return ptxio_sync();
}

static long large_dump(int fd PTXIO_UNUSED)
{
	return ptxio_dump_csv("large.csv", text, "u1", 1, LONG_TEXT, 0);
}

static void slow_calls_hold_up_no_other(void **state)
{
	long (*const calls[])(int) = { flush_file, flush_all, large_dump };

	for (size_t i = 0; i < sizeof(calls) / sizeof(*calls); i++) {
		start_waiter(*state, calls[i], fixture_open_with(""));
		assert_int_equal(TEMP_FAILURE_RETRY(sem_wait(&entered)), 0);
		assert_int_equal(ptxio_close(waiter.fd), 0);
		sem_post(&may_leave);
		assert_int_equal(waiters_result(), 0);
	}
}

/* The application holds its stream, with bytes in it that must come first. */
static void a_flush_of_the_hosts_stream_holds_up_no_other(void **state)
{
	struct fixture *fx = *state;
	int fd = fixture_open_with("");
	FILE *stream = fopen("data", "a");

	assert_int_equal(ptxio_fcntl(fd, PTXIO_F_SETFL, PTXIO_O_APPEND), 0);
	ptxio_file_at(&ptxio_server_lock(fx->server)->process->descriptors, fd)
		->host_stream = stream;
	ptxio_server_unlock(fx->server, 0, NULL);
	flockfile(stream);
	assert_true(fputs("host ", stream) >= 0);
	start_waiter(fx, small_write, fd);
	assert_int_equal(ptxio_access("data", PTXIO_F_OK), 0);
	funlockfile(stream);
	assert_int_equal(waiters_result(), 12);
	fixture_expect_file("data", "host abcdefghijkl", 17);
	assert_int_equal(fclose(stream), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(a_blocked_write_stays_with_its_pipe),
		FIXTURE_TEST(a_blocked_read_or_poll_stays_with_its_pipe),
		FIXTURE_TEST(a_blocked_lock_stays_with_its_file),
		FIXTURE_TEST(a_blocked_open_stays_with_its_fifo),
		FIXTURE_TEST(slow_calls_hold_up_no_other),
		FIXTURE_TEST(a_flush_of_the_hosts_stream_holds_up_no_other),
	};

	for (size_t i = 0; i < LONG_TEXT; i++)
		text[i] = (char)('a' + i % 23);
	sem_init(&entered, 0, 0);
	sem_init(&may_leave, 0, 0);
	/* A server that is held up would hang a test. */
	alarm(600);
	return cmocka_run_group_tests_name("waiting", tests, NULL, NULL);
}

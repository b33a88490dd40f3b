/* The fast paths' edges, with the client compiled for the CPU. */
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>

#include "tests/core/fixture.h"

#define SIZE (10 * FIXTURE_CHUNK + 100)

static char pattern[SIZE + PTXIO_VECTOR_SIZE];

static void expect_all_slots_free(const struct fixture *fx)
{
	for (uint32_t i = 0; i < fx->link.port.slot_count; i++)
		assert_false(ptxio_lock_at(i)->held);
}

static uint32_t slots_used(const struct fixture *fx)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < fx->link.port.slot_count; i++)
		count += ptxio_lock_at(i)->sequence != 0;
	return count;
}

static void write_and_read_back(int fd, size_t skew)
{
	char found[2 * SIZE] = "";

	assert_int_equal(ptxio_pwrite(fd, pattern + skew, SIZE, 0), SIZE);
	fixture_expect_file("data", pattern + skew, SIZE);
	assert_int_equal(ptxio_pread(fd, found + skew, SIZE + 5000, 0), SIZE);
	assert_memory_equal(found + skew, pattern + skew, SIZE);
	assert_int_equal(found[skew + SIZE], 0);
}

static void a_long_transfer_alternates_between_two_slots(void **state)
{
	int fd = fixture_open_with("");

	for (size_t skew = 0; skew < PTXIO_VECTOR_SIZE; skew++)
		write_and_read_back(fd, skew);
	assert_int_equal(slots_used(*state), 2);
	assert_int_equal(fixture_counters(*state).data_messages,
			 PTXIO_VECTOR_SIZE * 2 * 11);
	expect_all_slots_free(*state);
}

static void it_does_without_a_second_slot_that_is_taken(void **state)
{
	struct fixture *fx = *state;
	int fd = fixture_open_with("");

	for (uint32_t i = 1; i < fx->link.port.slot_count; i++)
		assert_true(ptxio_claim(i));
	write_and_read_back(fd, 3);
	assert_int_equal(slots_used(fx), 1);
}

static void the_chunk_after_a_short_one_is_never_sent(void **state)
{
	const size_t room = 5 * FIXTURE_CHUNK + 9;
	int fd = fixture_open_with("");
	struct rlimit before;
	long written;

	(void)signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_FSIZE, &before);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ room, before.rlim_max });
	written = ptxio_write(fd, pattern, SIZE);
	setrlimit(RLIMIT_FSIZE, &before);
	assert_int_equal(written, room);
	assert_int_equal(fixture_counters(*state).data_messages, 6);
	expect_all_slots_free(*state);
}

static void reading_takes_no_more_than_was_asked(void **state PTXIO_UNUSED)
{
	int fd = fixture_open_with("");
	char found[3 * FIXTURE_CHUNK];

	assert_int_equal(ptxio_pwrite(fd, pattern, SIZE, 0), SIZE);
	assert_int_equal(ptxio_read(fd, found, sizeof(found)), sizeof(found));
	assert_int_equal(ptxio_lseek(fd, 0, PTXIO_SEEK_CUR), sizeof(found));
}

static void *write_pattern(void *fd)
{
	return ptxio_write(*(int *)fd, pattern, SIZE) == SIZE ? fd : NULL;
}

static void a_large_write_to_a_full_pipe_is_sent_once(void **state)
{
	struct fixture *fx = *state;
	int ends[2], fd = 5, size;
	char bytes[SIZE];
	pthread_t writer;
	void *written;

	fixture_restart(fx, SIZE, false);
	assert_int_equal(pipe(ends), 0);
	size = fcntl(ends[1], F_SETPIPE_SZ, 1);
	for (int left = size; left > 0; left -= 512)
		assert_int_equal(write(ends[1], pattern, 512), 512);
	assert_int_equal(ptxio_server_bind(fx->server, fd, ends[1]), 0);
	assert_int_equal(pthread_create(&writer, NULL, write_pattern, &fd), 0);
	while (!fixture_counters(fx).retries)
		poll(NULL, 0, 1);
	assert_int_equal(fixture_counters(fx).data_messages, 1);
	for (ssize_t left = size + SIZE; left > 0;)
		left -= read(ends[0], bytes, sizeof(bytes));
	pthread_join(writer, &written);
	assert_non_null(written);
	close(ends[0]);
	close(ends[1]);
}

/* The device can write to its port, and so claim any address. */
static void the_host_checks_addresses_against_its_own_table(void **state)
{
	struct fixture *fx = *state;
	int fd = fixture_open_with("");

	native_register(&fx->link, fx->server, pattern + 100, 100);
	fx->link.port.regions[0] = (struct ptxio_region){ 1, ~0ULL - 1, 1 };
	assert_int_equal(ptxio_write(fd, pattern, 100), 100);
	assert_int_equal(ptxio_write(fd, pattern + 100, 101), 101);
	assert_int_equal(ptxio_pwrite(fd, pattern + 99, 2, 99), 2);
	assert_int_equal(server_counter(fx->server, "messages_by_address"), 0);
	assert_int_equal(ptxio_pwrite(fd, pattern + 100, 100, 100), 100);
	assert_int_equal(server_counter(fx->server, "messages_by_address"), 1);
	fixture_expect_file("data", pattern, 201);
}

static void short_io_holds_for_a_registered_buffer(void **state)
{
	struct fixture *fx = *state;

	fixture_restart(fx, FIXTURE_CHUNK, true);
	native_register(&fx->link, fx->server, pattern, SIZE);
	assert_int_equal(ptxio_write(fixture_open_with(""), pattern, SIZE),
			 FIXTURE_CHUNK);
	assert_int_equal(server_counter(fx->server, "messages_by_address"), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(a_long_transfer_alternates_between_two_slots),
		FIXTURE_TEST(it_does_without_a_second_slot_that_is_taken),
		FIXTURE_TEST(the_chunk_after_a_short_one_is_never_sent),
		FIXTURE_TEST(reading_takes_no_more_than_was_asked),
		FIXTURE_TEST(a_large_write_to_a_full_pipe_is_sent_once),
		FIXTURE_TEST(the_host_checks_addresses_against_its_own_table),
		FIXTURE_TEST(short_io_holds_for_a_registered_buffer),
	};
	uint64_t seed = 1;

	for (size_t i = 0; i < sizeof(pattern); i++)
		pattern[i] = (char)next_random(&seed);
	return cmocka_run_group_tests(tests, NULL, NULL);
}

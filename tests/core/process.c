/* The state that a server keeps as a process, with the core alone. */
#define CORE_ALONE
#include "tests/core/fixture.h"

#define CREATE (PTXIO_O_WRONLY | PTXIO_O_CREAT)

static int mode_of(const char *path)
{
	struct stat status;

	assert_int_equal(stat(path, &status), 0);
	return (int)(status.st_mode & ALLPERMS);
}

static void the_working_folder_is_the_servers_own(void **state)
{
	struct fixture *fx = *state;
	char text[PATH_MAX], own[PATH_MAX];

	assert_int_equal(mkdir("sub", 0700), 0);
	assert_int_equal(ptxio_chdir("sub"), 0);
	assert_int_equal(ptxio_mkdir("made", 0700), 0);
	assert_int_equal(access("sub/made", F_OK), 0);

	assert_int_equal(rename("sub", "moved"), 0);
	assert_non_null(realpath("moved", own));
	assert_int_equal(chdir("/"), 0);
	assert_int_equal(ptxio_getcwd(text, sizeof(text)), strlen(own));
	assert_string_equal(text, own);
	assert_int_equal(ptxio_rmdir("made"), 0);
	assert_int_equal(rmdir(own), 0);
	assert_int_equal(ptxio_getcwd(text, sizeof(text)), -PTXIO_ENOENT);

	fixture_restart(fx, FIXTURE_CHUNK, false);
	assert_int_equal(ptxio_getcwd(text, sizeof(text)), 1);
}

static void the_mask_is_the_servers_own(void **state PTXIO_UNUSED)
{
	mode_t usual = umask(077);

	assert_int_equal(symlink("target", "dangling"), 0);
	assert_true(ptxio_open("before", CREATE, 0666) >= 0);
	assert_int_equal(ptxio_umask(002), 077);
	assert_true(ptxio_open("file", CREATE, 0666) >= 0);
	assert_true(ptxio_open("before", CREATE, 0666) >= 0);
	assert_true(ptxio_open("dangling", CREATE, 0666) >= 0);
	assert_int_equal(ptxio_mkdir("folder", 01777), 0);
	assert_int_equal(ptxio_mkfifo("fifo", 0666), 0);
	assert_int_equal(ptxio_umask(0277), 002);
	assert_true(ptxio_open("narrow", CREATE, 0666) >= 0);
	assert_int_equal(umask(usual), 077);

	assert_int_equal(mode_of("before"), 0600);
	assert_int_equal(mode_of("file"), 0664);
	assert_int_equal(mode_of("target"), 0664);
	assert_int_equal(mode_of("folder"), 01775);
	assert_int_equal(mode_of("fifo"), 0664);
	assert_int_equal(mode_of("narrow"), 0400);
}

static void the_environment_comes_whole_or_as_far_as_it_fits(void **state)
{
	static char value[30000], seen[sizeof(value) + 16];
	char *variables[] = { "A=1", memset(value, 'v', sizeof(value) - 1),
			      "B=", NULL };
	char **usual = environ;

	fixture_stop(*state);
	environ = variables;
	fixture_start(*state, FIXTURE_CHUNK, false);
	assert_int_equal(ptxio_environment(seen, 2), sizeof(value) + 7);
	assert_string_equal(seen, "A=");
	assert_int_equal(ptxio_environment(seen, sizeof(seen)),
			 sizeof(value) + 7);
	environ = usual;
	assert_string_equal(seen + 4, value);
	assert_string_equal(seen + 4 + sizeof(value), "B=");
}

static void bind_data(struct fixture *fx, int device_fd, int flags)
{
	int fd = open("data", flags);

	assert_int_equal(ptxio_server_bind(fx->server, device_fd, fd), 0);
	close(fd);
}

static void dev_stderr_is_the_devices_and_loses_nothing(void **state)
{
	struct ptxio_stat status = { 0 };
	int fd;

	fixture_open_with("old ");
	bind_data(*state, 2, O_WRONLY | O_APPEND);
	fd = ptxio_open("/dev/stderr", CREATE | PTXIO_O_TRUNC, 0600);
	assert_int_equal(ptxio_fcntl(fd, PTXIO_F_SETFL, PTXIO_O_NONBLOCK), 0);
	assert_int_equal(ptxio_write(fd, "a", 1), 1);
	assert_int_equal(ptxio_write(2, "b", 1), 1);

	bind_data(*state, 1, O_RDWR);
	fd = ptxio_open("/dev/fd/1", PTXIO_O_WRONLY | PTXIO_O_APPEND, 0);
	assert_int_equal(ptxio_write(fd, "c", 1), 1);
	assert_int_equal(ptxio_write(1, "d", 1), 1);
	assert_int_equal(ptxio_write(fd, "e", 1), 1);
	fixture_expect_file("data", "old abcde", 9);
	assert_int_equal(ptxio_stat("/dev/stdout", &status), 0);
	assert_int_equal(status.size, 9);

	assert_int_equal(ptxio_close(2), 0);
	assert_int_equal(ptxio_open("/dev/stderr", PTXIO_O_WRONLY, 0),
			 -PTXIO_ENOENT);
}

static void a_file_on_stdin_can_be_opened_and_read_twice(void **state)
{
	char text[9];

	fixture_open_with("abc");
	bind_data(*state, 0, O_RDONLY);
	for (int i = 0; i < 2; i++)
		assert_int_equal(
			ptxio_read(ptxio_open("/dev/stdin", PTXIO_O_RDONLY, 0),
				   text, sizeof(text)),
			3);
}

static int note_stream(void *data, int stream, const void *bytes PTXIO_UNUSED,
		       size_t size PTXIO_UNUSED)
{
	*(int *)data = stream;
	return 0;
}

static void dev_stderr_reaches_the_output_callback(void **state)
{
	struct fixture *fx = *state;
	int stream = 0;

	assert_int_equal(
		ptxio_server_on_output(fx->server, note_stream, &stream), 0);
	assert_int_equal(
		ptxio_write(ptxio_open("/dev/stderr", PTXIO_O_WRONLY, 0), "x",
			    1),
		1);
	assert_int_equal(stream, 2);
}

static void a_pipe_past_the_limit_leaves_no_descriptor(void **state)
{
	struct fixture *fx = *state;
	int ends[2];

	ptxio_server_lock(fx->server)->process->descriptors.limit = 4;
	ptxio_server_unlock(fx->server, 0, NULL);
	assert_int_equal(ptxio_pipe(ends), -PTXIO_EMFILE);
	assert_int_equal(ptxio_dup(1), 3);
}

static void segments_of_any_alignment_move_exactly_their_bytes(void **state)
{
	static unsigned char from[4096], to[4096], wanted[4096], joined[4096];
	uint64_t seed = 1;
	int fd;

	fixture_restart(*state, 100, false);
	fd = fixture_open_with("");
	for (int round = 0; round < 200; round++) {
		struct ptxio_iovec out[6], in[6];
		size_t total = 0, step = round % 2 ? 1 : PTXIO_VECTOR_SIZE;

		memset(to, 0, sizeof(to));
		memset(wanted, 0, sizeof(wanted));
		for (size_t i = 0; i < 6; i++) {
			size_t at = 512 * i + next_random(&seed) % 4 * step;
			size_t size = next_random(&seed) % (160 / step) * step;

			for (size_t j = 0; j < size; j++)
				joined[total++] = wanted[at + j] =
					from[at + j] = next_random(&seed);
			out[i] = (struct ptxio_iovec){ from + at, size };
			in[i] = (struct ptxio_iovec){ to + at, size };
		}
		assert_int_equal(
			ptxio_ftruncate(fd, ptxio_lseek(fd, 0, PTXIO_SEEK_SET)),
			0);
		assert_int_equal(ptxio_writev(fd, out, 6), total);
		fixture_expect_file("data", joined, total);
		assert_int_equal(ptxio_lseek(fd, 0, PTXIO_SEEK_SET), 0);
		assert_int_equal(ptxio_readv(fd, in, 6), total);
		assert_memory_equal(to, wanted, sizeof(to));
	}
}

static void bad_arguments_are_refused(void **state PTXIO_UNUSED)
{
	const struct ptxio_iovec huge[] = { { "", LONG_MAX }, { "", 1 } };
	const struct ptxio_iovec null = { NULL, 1 };
	struct ptxio_stat status;

	assert_int_equal(ptxio_writev(1, huge, 2), -PTXIO_EINVAL);
	assert_int_equal(ptxio_writev(1, huge, -1), -PTXIO_EINVAL);
	assert_int_equal(ptxio_writev(1, huge, PTXIO_IOV_MAX + 1),
			 -PTXIO_EINVAL);
	assert_int_equal(ptxio_readv(0, &null, 1), -PTXIO_EFAULT);
	assert_int_equal(ptxio_poll(NULL, PTXIO_POLL_MAX + 1, 0),
			 -PTXIO_EINVAL);
	assert_int_equal(ptxio_poll(NULL, 1, 0), -PTXIO_EFAULT);
	assert_int_equal(ptxio_pipe(NULL), -PTXIO_EFAULT);
	assert_int_equal(ptxio_flock(1, 16), -PTXIO_EINVAL);
	assert_int_equal(ptxio_getrandom(&status, 1, 64), -PTXIO_EINVAL);
	assert_int_equal(ptxio_fstatat(PTXIO_AT_FDCWD, ".", &status, 1),
			 -PTXIO_EINVAL);
	assert_int_equal(ptxio_unlinkat(PTXIO_AT_FDCWD, "x", 1), -PTXIO_EINVAL);
}

static void
random_bytes_fill_a_buffer_of_many_payloads(void **state PTXIO_UNUSED)
{
	static unsigned char bytes[50001], zeros[32];

	assert_int_equal(ptxio_getrandom(bytes + 1, sizeof(bytes) - 1, 0),
			 sizeof(bytes) - 1);
	assert_int_equal(bytes[0], 0);
	assert_null(memmem(bytes, sizeof(bytes), zeros, sizeof(zeros)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(the_working_folder_is_the_servers_own),
		FIXTURE_TEST(the_mask_is_the_servers_own),
		FIXTURE_TEST(the_environment_comes_whole_or_as_far_as_it_fits),
		FIXTURE_TEST(dev_stderr_is_the_devices_and_loses_nothing),
		FIXTURE_TEST(a_file_on_stdin_can_be_opened_and_read_twice),
		FIXTURE_TEST(dev_stderr_reaches_the_output_callback),
		FIXTURE_TEST(a_pipe_past_the_limit_leaves_no_descriptor),
		FIXTURE_TEST(
			segments_of_any_alignment_move_exactly_their_bytes),
		FIXTURE_TEST(bad_arguments_are_refused),
		FIXTURE_TEST(random_bytes_fill_a_buffer_of_many_payloads),
	};

	return cmocka_run_group_tests_name("process", tests, NULL, NULL);
}

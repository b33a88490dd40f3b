/* The handlers of the calls that move no data. */
#include "tests/core/fixture.h"

#define CREATE (PTXIO_O_WRONLY | PTXIO_O_CREAT | PTXIO_O_EXCL)
#define FIVE_GIB (5L << 30)

static void descriptors_take_the_lowest_free_number(void **state PTXIO_UNUSED)
{
	assert_int_equal(fixture_open_with(""), 3);
	assert_int_equal(ptxio_dup(3), 4);
	assert_int_equal(ptxio_fcntl(3, PTXIO_F_DUPFD, 10), 10);
	assert_int_equal(ptxio_close(3), 0);
	assert_int_equal(ptxio_close(1), 0);
	assert_int_equal(ptxio_dup(4), 1);
	assert_int_equal(ptxio_dup(4), 3);
	assert_int_equal(ptxio_dup(4), 5);
}

static void expect_ebadf_from_every_call(int fd)
{
	struct ptxio_stat status;
	char byte = 0;
	const long results[] = {
		ptxio_close(fd),
		ptxio_dup(fd),
		ptxio_dup2(fd, 9),
		ptxio_fcntl(fd, PTXIO_F_GETFL, 0),
		ptxio_read(fd, &byte, 1),
		ptxio_read(fd, &byte, 0),
		ptxio_write(fd, &byte, 1),
		ptxio_write(fd, &byte, 0),
		ptxio_pread(fd, &byte, 1, 0),
		ptxio_pwrite(fd, &byte, 1, 0),
		ptxio_lseek(fd, 0, PTXIO_SEEK_SET),
		ptxio_fstat(fd, &status),
		ptxio_ftruncate(fd, 0),
		ptxio_fsync(fd),
		ptxio_isatty(fd),
		ptxio_vdprintf(fd, "x", NULL),
	};

	for (size_t i = 0; i < sizeof(results) / sizeof(*results); i++)
		assert_int_equal(results[i], -PTXIO_EBADF);
}

static void the_hosts_descriptors_are_out_of_reach(void **state PTXIO_UNUSED)
{
	int own = open("private", O_RDWR | O_CREAT, 0600);

	expect_ebadf_from_every_call(own);
	expect_ebadf_from_every_call(-1);
	expect_ebadf_from_every_call(INT_MIN);
	expect_ebadf_from_every_call(INT_MAX);
	assert_int_equal(close(own), 0);
}

static void
duplicates_share_an_offset_and_outlive_close(void **state PTXIO_UNUSED)
{
	int fd = fixture_open_with("abc");
	char byte = 0;

	assert_int_equal(ptxio_dup2(fd, 700), 700);
	assert_int_equal(ptxio_dup2(700, 700), 700);
	assert_int_equal(ptxio_lseek(fd, 1, PTXIO_SEEK_SET), 1);
	assert_int_equal(ptxio_close(fd), 0);
	assert_int_equal(ptxio_read(700, &byte, 1), 1);
	assert_int_equal(byte, 'b');
	assert_int_equal(ptxio_dup2(700, -1), -PTXIO_EBADF);
	assert_int_equal(ptxio_dup2(700, INT_MAX), -PTXIO_EBADF);
}

static void an_open_past_the_limit_creates_nothing(void **state)
{
	struct fixture *fx = *state;

	ptxio_server_lock(fx->server)->process->descriptors.limit = 3;
	ptxio_server_unlock(fx->server, 0, NULL);
	assert_int_equal(ptxio_open("new", CREATE, 0600), -PTXIO_EMFILE);
	assert_int_equal(ptxio_dup(1), -PTXIO_EMFILE);
	assert_int_equal(access("new", F_OK), -1);
}

static void fcntl_reports_the_devices_flags(void **state PTXIO_UNUSED)
{
	int fd = ptxio_open("new", CREATE | PTXIO_O_CLOEXEC, 0600);
	int both = PTXIO_O_APPEND | PTXIO_O_NONBLOCK;

	assert_int_equal(ptxio_fcntl(fd, PTXIO_F_GETFL, 0), PTXIO_O_WRONLY);
	assert_int_equal(ptxio_fcntl(fd, PTXIO_F_SETFL, both), 0);
	assert_int_equal(ptxio_fcntl(fd, PTXIO_F_GETFL, 0),
			 PTXIO_O_WRONLY | both);
	assert_int_equal(ptxio_fcntl(fd, PTXIO_F_GETFD, 0), PTXIO_FD_CLOEXEC);
	assert_int_equal(ptxio_fcntl(ptxio_dup(fd), PTXIO_F_GETFD, 0), 0);
	assert_int_equal(ptxio_fcntl(fd, 999, 0), -PTXIO_EINVAL);
}

static void offsets_have_64_bits(void **state PTXIO_UNUSED)
{
	int fd = fixture_open_with("");
	struct ptxio_stat status = { 0 };
	char byte = 0;

	assert_int_equal(ptxio_pwrite(fd, "x", 1, FIVE_GIB), 1);
	assert_int_equal(ptxio_lseek(fd, -1, PTXIO_SEEK_END), FIVE_GIB);
	assert_int_equal(ptxio_pread(fd, &byte, 1, FIVE_GIB), 1);
	assert_int_equal(byte, 'x');
	assert_int_equal(ptxio_ftruncate(fd, FIVE_GIB + 9), 0);
	assert_int_equal(ptxio_fstat(fd, &status), 0);
	assert_int_equal(status.size, FIVE_GIB + 9);
}

static void stat_agrees_with_the_host(void **state PTXIO_UNUSED)
{
	struct ptxio_stat seen = { 0 };
	struct stat real;

	fixture_open_with("abc");
	assert_int_equal(ptxio_symlink("data", "link"), 0);
	assert_int_equal(stat("data", &real), 0);
	assert_int_equal(ptxio_stat("link", &seen), 0);
	assert_int_equal(seen.ino, real.st_ino);
	assert_int_equal(seen.dev, real.st_dev);
	assert_int_equal(seen.mode, real.st_mode);
	assert_int_equal(seen.uid, real.st_uid);
	assert_int_equal(seen.mtim.nsec, real.st_mtim.tv_nsec);
	assert_int_equal(ptxio_lstat("link", &seen), 0);
	assert_int_equal(seen.mode & PTXIO_S_IFMT, PTXIO_S_IFLNK);
}

/* "././.../NAME", of @length bytes. */
static char *long_path(char *path, size_t length, char name)
{
	for (size_t i = 0; i < length - 1; i++)
		path[i] = i ? '/' : '.';
	path[length - 1] = name;
	path[length] = '\0';
	return path;
}

static void paths_reach_path_max_at_any_chunk_size(void **state)
{
	char from[PATH_MAX + 1], to[PATH_MAX + 1];

	fixture_restart(*state, 1, false);
	assert_int_equal(ptxio_mkdir(long_path(from, PATH_MAX - 1, 'a'), 0700),
			 0);
	assert_int_equal(ptxio_rename(from, long_path(to, PATH_MAX - 1, 'b')),
			 0);
	assert_int_equal(access("b", F_OK), 0);
	assert_int_equal(ptxio_rmdir(long_path(to, PATH_MAX, 'b')),
			 -PTXIO_ENAMETOOLONG);
	assert_int_equal(ptxio_rename("b", to), -PTXIO_ENAMETOOLONG);
	assert_int_equal(ptxio_rename(to, "c"), -PTXIO_ENAMETOOLONG);
}

static void null_pointers_give_efault(void **state PTXIO_UNUSED)
{
	assert_int_equal(ptxio_open(NULL, 0, 0), -PTXIO_EFAULT);
	assert_int_equal(ptxio_rename("a", NULL), -PTXIO_EFAULT);
	assert_int_equal(ptxio_stat(".", NULL), -PTXIO_EFAULT);
	assert_int_equal(ptxio_write(2, NULL, 1), -PTXIO_EFAULT);
	assert_int_equal(ptxio_getcwd(NULL, 1), -PTXIO_EFAULT);
	assert_int_equal(ptxio_getenv("PATH", NULL, 1), -PTXIO_EFAULT);
}

static void getcwd_needs_room_for_the_nul(void **state PTXIO_UNUSED)
{
	char real[PATH_MAX], seen[PATH_MAX];
	size_t length = strlen(getcwd(real, sizeof(real)) ? real : "");

	assert_int_equal(ptxio_getcwd(seen, length), -PTXIO_ERANGE);
	assert_int_equal(ptxio_getcwd(seen, length + 1), length);
	assert_string_equal(seen, real);
}

static void getenv_fetches_values_longer_than_a_payload(void **state)
{
	static char value[50001], seen[sizeof(value)];
	struct fixture *fx = *state;

	for (size_t i = 0; i < sizeof(value) - 1; i++)
		value[i] = (char)('a' + i % 23);
	fixture_stop(fx);
	setenv("PTXIO_TEST_VALUE", value, 1);
	fixture_start(fx, FIXTURE_CHUNK, false);
	assert_int_equal(ptxio_getenv("PTXIO_TEST_VALUE", seen, sizeof(seen)),
			 50000);
	assert_string_equal(seen, value);
	assert_int_equal(ptxio_getenv("PTXIO_TEST_VALUE", seen, 4), 50000);
	assert_string_equal(seen, "abc");
	assert_int_equal(ptxio_getenv("PTXIO_TEST_UNSET", seen, 4),
			 -PTXIO_ENOENT);
}

static void clocks_and_ids_are_the_hosts(void **state PTXIO_UNUSED)
{
	struct ptxio_timespec seen = { 0 };
	struct timespec before, after;

	clock_gettime(CLOCK_MONOTONIC, &before);
	assert_int_equal(ptxio_clock_gettime(PTXIO_CLOCK_MONOTONIC, &seen), 0);
	clock_gettime(CLOCK_MONOTONIC, &after);
	assert_in_range(seen.sec * 1000000000 + seen.nsec,
			before.tv_sec * 1000000000 + before.tv_nsec,
			after.tv_sec * 1000000000 + after.tv_nsec);
	assert_int_equal(ptxio_clock_gettime(77, &seen), -PTXIO_EINVAL);
	assert_int_equal(ptxio_getid(PTXIO_ID_PROCESS), getpid());
	assert_int_equal(ptxio_getid(PTXIO_ID_GROUP), getgid());
	assert_int_equal(ptxio_getid(77), -PTXIO_EINVAL);
}

static void isatty_knows_a_terminal(void **state)
{
	struct fixture *fx = *state;
	int master = posix_openpt(O_RDWR | O_NOCTTY);

	assert_int_equal(ptxio_server_bind(fx->server, 9, master), 0);
	assert_int_equal(ptxio_isatty(9), 1);
	assert_int_equal(ptxio_isatty(fixture_open_with("")), -PTXIO_ENOTTY);
	close(master);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(descriptors_take_the_lowest_free_number),
		FIXTURE_TEST(the_hosts_descriptors_are_out_of_reach),
		FIXTURE_TEST(duplicates_share_an_offset_and_outlive_close),
		FIXTURE_TEST(an_open_past_the_limit_creates_nothing),
		FIXTURE_TEST(fcntl_reports_the_devices_flags),
		FIXTURE_TEST(offsets_have_64_bits),
		FIXTURE_TEST(stat_agrees_with_the_host),
		FIXTURE_TEST(paths_reach_path_max_at_any_chunk_size),
		FIXTURE_TEST(null_pointers_give_efault),
		FIXTURE_TEST(getcwd_needs_room_for_the_nul),
		FIXTURE_TEST(getenv_fetches_values_longer_than_a_payload),
		FIXTURE_TEST(clocks_and_ids_are_the_hosts),
		FIXTURE_TEST(isatty_knows_a_terminal),
	};

	return cmocka_run_group_tests_name("calls", tests, NULL, NULL);
}

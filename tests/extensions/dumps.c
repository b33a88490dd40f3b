/* Dumps, from the device library to the bytes of the file. */
#include <dirent.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>

#include "host/extensions/staging.h"
#include "tests/core/fixture.h"

#define EXPECT_FILE(path, literal) \
	fixture_expect_file(path, literal, sizeof(literal) - 1)
#define NPY_HEADER_SIZE 128
#define RIVALS 4
#define RIVAL_SIZE (3 * FIXTURE_CHUNK)

static const size_t four[] = { 4 };

static int count_files(void)
{
	DIR *folder = opendir(".");
	int count = -2;

	while (folder && readdir(folder))
		count++;
	if (folder)
		closedir(folder);
	return count;
}

static void expect_nothing_staged(struct fixture *fx)
{
	const struct ptxio_stagings *stagings =
		ptxio_server_find(fx->server, &ptxio_staging_extension);

	ptxio_server_stop(fx->server);
	for (uint32_t i = 1; i <= stagings->count; i++)
		assert_null(ptxio_stagings_at(stagings, i));
	assert_int_equal(stagings->size, 0);
}

static void read_elements(const char *path, void *bytes, size_t size)
{
	int fd = open(path, O_RDONLY);

	assert_int_equal(pread(fd, bytes, size + 1, NPY_HEADER_SIZE), size);
	close(fd);
}

static void npy_has_the_header_that_numpy_writes(void **state)
{
	assert_int_equal(ptxio_dump_npy("a", "wxyz", "u1", 1, four), 0);
	EXPECT_FILE("a",
		    "\x93NUMPY\x01\x00\x76\x00"
		    "{'descr': '|u1', 'fortran_order': False, 'shape': (4,), }"
		    "                              "
		    "                              \nwxyz");
	assert_int_equal(count_files(), 1);
	expect_nothing_staged(*state);
}

static void any_alignment_and_chunk_size_gives_the_same_bytes(void **state)
{
	unsigned char data[300], found[300];
	uint64_t seed = 1;

	for (size_t i = 0; i < sizeof(data); i++)
		data[i] = next_random(&seed);
	for (size_t chunk = 7; chunk < 400; chunk *= 7) {
		fixture_restart(*state, chunk, chunk == 49);
		for (size_t skew = 0; skew < PTXIO_VECTOR_SIZE; skew += 3) {
			size_t size = 200 + skew;

			assert_int_equal(ptxio_dump_npy("a", data + skew, "u1",
							1, &size),
					 0);
			read_elements("a", found, size);
			assert_memory_equal(found, data + skew, size);
		}
	}
}

static void a_pitch_skips_the_gaps(void **state PTXIO_UNUSED)
{
	char found[7];

	assert_int_equal(ptxio_dump_npy_2d("a", "ab..cd..ef", "u1", 3, 2, 4),
			 0);
	read_elements("a", found, 6);
	assert_memory_equal(found, "abcdef", 6);
}

static void bad_arguments_make_no_file(void **state)
{
	static const char *const types[] = { "",     "<",     "f",  "f1",
					     "f16",  "f32",   "i3", "i16",
					     "u260", "c4",    "b2", ">f4",
					     "f4 ",  "float", "S4" };
	static const size_t huge[] = { 0, (size_t)1 << 58, (size_t)1 << 40 };
	static const size_t many[PTXIO_DUMP_MAX_RANK + 1];
	static char long_name[2 * PTXIO_PATH_MAX];
	const double data[4] = { 0 };

	for (size_t i = 0; i < sizeof(types) / sizeof(*types); i++)
		assert_int_equal(ptxio_dump_npy("a", data, types[i], 1, four),
				 -EINVAL);
	assert_int_equal(ptxio_dump_npy("a", data, "f4", -1, four), -EINVAL);
	assert_int_equal(
		ptxio_dump_npy("a", data, "f4", PTXIO_DUMP_MAX_RANK + 1, many),
		-EINVAL);
	assert_int_equal(ptxio_dump_npy("a", data, "f4", 3, huge), -EOVERFLOW);
	assert_int_equal(ptxio_dump_npy("a", data, "c16", 1, huge + 1),
			 -ENOSPC);
	assert_int_equal(ptxio_dump_npy(NULL, data, "f4", 1, four), -EFAULT);
	assert_int_equal(ptxio_dump_npy("a", NULL, "f4", 1, four), -EFAULT);
	assert_int_equal(ptxio_dump_npy("a", data, NULL, 1, four), -EFAULT);
	assert_int_equal(ptxio_dump_npy("a", data, "f4", 1, NULL), -EFAULT);
	assert_int_equal(ptxio_dump_npy_2d("a", data, "f4", 2, 2, 7), -EINVAL);
	assert_int_equal(ptxio_dump_pgm("a", data, "c8", 1, 1, 0, 0, 0),
			 -EINVAL);
	assert_int_equal(ptxio_dump_pgm("a", data, "f4", 0, 1, 0, 0, 0),
			 -EINVAL);
	assert_int_equal(ptxio_dump_ppm("a", data, "f4", 1, 1, 0, 0, NAN),
			 -EINVAL);
	assert_int_equal(ptxio_dump_npy("", data, "f4", 1, four), -ENOENT);
	assert_int_equal(ptxio_dump_npy("no/a", data, "f4", 1, four), -ENOENT);
	assert_int_equal(ptxio_dump_npy(".", data, "f4", 1, four), -EISDIR);
	memset(long_name, 'x', sizeof(long_name) - 1);
	assert_int_equal(ptxio_dump_npy(long_name, data, "f4", 1, four),
			 -ENAMETOOLONG);
	assert_int_equal(count_files(), 0);
	expect_nothing_staged(*state);
}

static void a_buffer_that_is_not_full_makes_no_file(void **state PTXIO_UNUSED)
{
	struct ptxio_dump dump;
	long parcel = ptxio_staging_new(4);

	ptxio_dump_describe(&dump, "a", "wxyz", 1, four);
	assert_int_equal(ptxio_dump_measure(&dump, "u1"), 0);
	assert_int_equal(
		ptxio_staging_move(PTXIO_OP_parcel_put, parcel, 0, "wxy", 3),
		0);
	assert_int_equal(
		ptxio_staging_move(PTXIO_OP_parcel_put, parcel, 3, "z!", 2),
		-EINVAL);
	assert_int_equal(ptxio_dump_finish(&dump, parcel), -EIO);
	assert_int_equal(count_files(), 0);
}

static void a_failed_write_leaves_the_old_file(void **state PTXIO_UNUSED)
{
	static const char data[20000];
	struct rlimit usual, small;
	int status;

	assert_int_equal(ptxio_dump_csv("a", "\7", "u1", 1, 1, 0), 0);
	getrlimit(RLIMIT_FSIZE, &usual);
	small = (struct rlimit){ 5000, usual.rlim_max };
	(void)signal(SIGXFSZ, SIG_IGN);
	setrlimit(RLIMIT_FSIZE, &small);
	status = ptxio_dump_npy_2d("a", data, "u1", 1, sizeof(data), 0);
	setrlimit(RLIMIT_FSIZE, &usual);

	assert_int_equal(status, -EFBIG);
	EXPECT_FILE("a", "7\n");
	assert_int_equal(count_files(), 1);
}

static void *dump_own_letter(void *letter)
{
	char data[RIVAL_SIZE];
	int status = 0;

	memset(data, *(char *)letter, sizeof(data));
	for (int i = 0; i < 10; i++)
		status |=
			ptxio_dump_npy_2d("a", data, "u1", 1, sizeof(data), 0);
	return status ? letter : NULL;
}

static void rivals_for_one_name_never_mix(void **state PTXIO_UNUSED)
{
	static char letters[] = "abcd";
	char found[RIVAL_SIZE + 1];
	pthread_t threads[RIVALS];
	void *failed;

	assert_null(dump_own_letter(letters));
	for (int i = 0; i < RIVALS; i++)
		pthread_create(&threads[i], NULL, dump_own_letter, &letters[i]);
	for (int i = 0; i < RIVALS; i++) {
		pthread_join(threads[i], &failed);
		assert_null(failed);
		read_elements("a", found, RIVAL_SIZE);
		assert_memory_equal(found, found + 1, RIVAL_SIZE - 1);
	}
	assert_int_equal(count_files(), 1);
}

static void links_and_modes_survive(void **state PTXIO_UNUSED)
{
	struct stat status;

	assert_int_equal(mkdir("sub", 0700), 0);
	assert_int_equal(symlink("sub/next", "link"), 0);
	assert_int_equal(symlink("real", "sub/next"), 0);
	assert_int_equal(symlink("loop", "loop"), 0);
	assert_int_equal(ptxio_dump_csv("loop", "", "u1", 1, 1, 0), -ELOOP);
	assert_int_equal(ptxio_dump_csv("link", "\1", "u1", 1, 1, 0), 0);
	assert_int_equal(chmod("sub/real", 0640), 0);
	assert_int_equal(ptxio_dump_csv("link", "\2", "u1", 1, 1, 0), 0);
	EXPECT_FILE("sub/real", "2\n");
	assert_int_equal(stat("sub/real", &status), 0);
	assert_int_equal(status.st_mode & 0777, 0640);
}

static void streams_are_not_replaced(void **state PTXIO_UNUSED)
{
	int fd = open("log", O_WRONLY | O_CREAT, 0600);
	char path[64];

	assert_int_equal(mkfifo("fifo", 0600), 0);
	assert_int_equal(ptxio_dump_csv("fifo", "\1", "u1", 1, 1, 0), -ENOTSUP);
	(void)sprintf(path, "/dev/fd/%d", fd);
	assert_int_equal(ptxio_dump_csv(path, "\1", "u1", 1, 1, 0), -ENOTSUP);
	close(fd);
	EXPECT_FILE("log", "");
}

static void csv_spells_every_kind_of_value(void **state PTXIO_UNUSED)
{
	const float floats[] = {
		0.1F, -0.0F, NAN, -INFINITY, 16777216, FLT_MAX
	};
	const double doubles[] = { 0.1 + 0.2, 1, -2, NAN };
	const uint16_t halves[] = { 0x3c00, 0xc100, 0x0001, 0x7bff, 0x7c00 };
	const int64_t longs[] = { INT64_MIN, -1 };

	assert_int_equal(ptxio_dump_csv("a", floats, "f4", 2, 3, 0), 0);
	EXPECT_FILE("a", "0.1,-0,nan\n-inf,16777216,3.4028235e+38\n");
	assert_int_equal(ptxio_dump_csv("a", doubles, "c16", 1, 2, 0), 0);
	EXPECT_FILE("a", "0.30000000000000004+1j,-2+nanj\n");
	assert_int_equal(ptxio_dump_csv("a", halves, "f2", 1, 5, 0), 0);
	EXPECT_FILE("a", "1,-2.5,5.96046e-08,65504,inf\n");
	assert_int_equal(ptxio_dump_csv("a", longs, "i8", 1, 2, 0), 0);
	EXPECT_FILE("a", "-9223372036854775808,-1\n");
	assert_int_equal(ptxio_dump_csv("a", longs + 1, "u8", 1, 1, 0), 0);
	EXPECT_FILE("a", "18446744073709551615\n");
	assert_int_equal(ptxio_dump_csv("a", "\0\2", "b1", 2, 1, 0), 0);
	EXPECT_FILE("a", "0\n1\n");
}

static void pictures_span_their_range(void **state PTXIO_UNUSED)
{
	const double field[] = { -1, 0, 3, NAN, INFINITY, -INFINITY };
	const double wide[] = { -DBL_MAX, 0, DBL_MAX };

	assert_int_equal(ptxio_dump_pgm("a", field, "f8", 2, 3, 0, 0, 0), 0);
	EXPECT_FILE("a", "P5\n3 2\n255\n\0\x40\xff\0\xff\0");
	assert_int_equal(ptxio_dump_pgm("a", field, "f8", 1, 3, 0, 1, -1), 0);
	EXPECT_FILE("a", "P5\n3 1\n255\n\xff\x80\0");
	assert_int_equal(ptxio_dump_pgm("a", wide, "f8", 1, 3, 0, 0, 0), 0);
	EXPECT_FILE("a", "P5\n3 1\n255\n\0\x80\xff");
	assert_int_equal(ptxio_dump_pgm("a", "\5\5", "i1", 1, 2, 0, 0, 0), 0);
	EXPECT_FILE("a", "P5\n2 1\n255\n\0\0");
	assert_int_equal(ptxio_dump_ppm("a", field, "f8", 1, 4, 0, 0, 0), 0);
	EXPECT_FILE("a", "P6\n4 1\n255\n\0\0\0\x40\0\xa0\xff\xff\xff\0\xff\0");
}

/* The limit stands for the host's memory. */
static void a_large_dump_takes_no_memory_and_gives_the_same_bytes(void **state)
{
	static unsigned char data[3 * PTXIO_DUMP_SMALL],
		found[sizeof(data) + 1];
	static char text[4 * sizeof(data) + 1];
	struct fixture *fx = *state;
	struct ptxio_stagings *stagings =
		ptxio_server_find(fx->server, &ptxio_staging_extension);
	const size_t size = sizeof(data);
	size_t length = 0;
	uint64_t seed = 1;

	for (size_t i = 0; i < size; i++) {
		data[i] = next_random(&seed);
		length += sprintf(text + length, "%d\n", data[i]);
	}
	ptxio_server_lock(fx->server);
	stagings->limit = 0;
	ptxio_server_unlock(fx->server, 0, NULL);
	assert_int_equal(ptxio_dump_npy("a", data, "u1", 1, four), -ENOMEM);
	assert_int_equal(ptxio_dump_npy("a", data, "u1", 1, &size), 0);
	read_elements("a", found, size);
	assert_memory_equal(found, data, size);
	assert_int_equal(ptxio_dump_csv("a", data, "u1", size, 1, 0), 0);
	fixture_expect_file("a", text, length);
	assert_int_equal(ptxio_dump_pgm("a", data, "u1", 1, size, 0, 0, 0), 0);
	length = sprintf(text, "P5\n%zu 1\n255\n", size);
	memcpy(text + length, data, size);
	fixture_expect_file("a", text, length + size);
	assert_int_equal(count_files(), 1);
	expect_nothing_staged(fx);
}

/* The last are beyond the number that go to disk as they arrive. */
static void many_large_dumps_can_be_under_way(void **state)
{
	static const char data[PTXIO_DUMP_SMALL + 1];
	const size_t size = sizeof(data);
	struct ptxio_dump dump;
	long buffers[70];

	fixture_restart(*state, size, false);
	ptxio_dump_describe(&dump, "a", data, 1, &size);
	for (int i = 0; i < 70; i++)
		buffers[i] = ptxio_dump_begin(&dump, "u1");
	for (int i = 1; i < 70; i++) {
		assert_int_equal(ptxio_staging_move(PTXIO_OP_parcel_put,
						    buffers[i], 0, data, size),
				 0);
		assert_int_equal(ptxio_dump_finish(&dump, buffers[i]), 0);
	}
	fixture_restart(*state, size, false);
	assert_int_equal(count_files(), 1);
}

static void
a_dump_follows_the_devices_folder_and_mask(void **state PTXIO_UNUSED)
{
	struct stat status;

	assert_int_equal(mkdir("sub", 0700), 0);
	assert_int_equal(ptxio_chdir("sub"), 0);
	ptxio_umask(0004);
	assert_int_equal(ptxio_dump_csv("a", "\1", "u1", 1, 1, 0), 0);
	assert_int_equal(stat("sub/a", &status), 0);
	assert_int_equal(status.st_mode & 0777, 0662);
}

static void names_carry_numbers(void **state PTXIO_UNUSED)
{
	char name[16];

	assert_string_equal(ptxio_dump_name(name, 16, "u{step}%n{x}", 42),
			    "u000042%n{x}");
	assert_string_equal(ptxio_dump_name(name, 16, "{step}", 123456789),
			    "123456789");
	assert_string_equal(ptxio_dump_name(name, 7, "{step}", 0), "000000");
	assert_null(ptxio_dump_name(name, 6, "{step}", 0));
	assert_null(ptxio_dump_name(name, 0, "", 0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(npy_has_the_header_that_numpy_writes),
		FIXTURE_TEST(any_alignment_and_chunk_size_gives_the_same_bytes),
		FIXTURE_TEST(a_pitch_skips_the_gaps),
		FIXTURE_TEST(bad_arguments_make_no_file),
		FIXTURE_TEST(a_buffer_that_is_not_full_makes_no_file),
		FIXTURE_TEST(a_failed_write_leaves_the_old_file),
		FIXTURE_TEST(rivals_for_one_name_never_mix),
		FIXTURE_TEST(links_and_modes_survive),
		FIXTURE_TEST(streams_are_not_replaced),
		FIXTURE_TEST(csv_spells_every_kind_of_value),
		FIXTURE_TEST(pictures_span_their_range),
		FIXTURE_TEST(
			a_large_dump_takes_no_memory_and_gives_the_same_bytes),
		FIXTURE_TEST(many_large_dumps_can_be_under_way),
		FIXTURE_TEST(a_dump_follows_the_devices_folder_and_mask),
		FIXTURE_TEST(names_carry_numbers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

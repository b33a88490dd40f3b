/* A server on its own thread, the native client, and an empty folder. */
#ifndef PTXIO_TESTS_FIXTURE_H
#define PTXIO_TESTS_FIXTURE_H

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

#include "tests/core/native.h"

#define FIXTURE_CHUNK 1024
#define FIXTURE_TEST(test) \
	cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

struct fixture {
	struct ptxio_server *server;
	struct native_link link;
	char folder[PATH_MAX];
};

static inline void fixture_start(struct fixture *fx, size_t chunk,
				 bool short_io)
{
	assert_int_equal(ptxio_server_new(&fx->server), 0);
	*ptxio_server_settings(fx->server) = (struct ptxio_settings){
		.chunk_size = chunk, .slot_count = 4, .short_io = short_io
	};
	assert_true(native_connect(&fx->link, fx->server));
	assert_int_equal(ptxio_server_start(fx->server), 0);
}

static inline void fixture_stop(struct fixture *fx)
{
	ptxio_server_free(fx->server);
	native_disconnect(&fx->link);
}

static inline void fixture_restart(struct fixture *fx, size_t chunk,
				   bool short_io)
{
	fixture_stop(fx);
	fixture_start(fx, chunk, short_io);
}

static inline int fixture_set_up(void **state)
{
	static struct fixture fx;
	const char *temporary = getenv("TMPDIR");

	(void)snprintf(fx.folder, sizeof(fx.folder), "%s/ptxio-XXXXXX",
		       temporary ? temporary : "/tmp");
	if (!mkdtemp(fx.folder) || chdir(fx.folder) < 0)
		return -1;
	fixture_start(&fx, FIXTURE_CHUNK, false);
	*state = &fx;
	return 0;
}

static inline int fixture_remove(const char *path,
				 const struct stat *status PTXIO_UNUSED,
				 int kind PTXIO_UNUSED,
				 struct FTW *place PTXIO_UNUSED)
{
	return remove(path);
}

static inline int fixture_tear_down(void **state)
{
	struct fixture *fx = *state;

	fixture_stop(fx);
	return chdir("/") ||
	       nftw(fx->folder, fixture_remove, 16, FTW_DEPTH | FTW_PHYS);
}

/* Creates the file "data" with @text, and opens it on the device. */
static inline int fixture_open_with(const char *text)
{
	FILE *file = fopen("data", "w");
	int fd;

	assert_non_null(file);
	assert_true(fputs(text, file) >= 0);
	assert_int_equal(fclose(file), 0);
	fd = ptxio_open("data", PTXIO_O_RDWR, 0);
	assert_true(fd >= 0);
	return fd;
}

static inline void fixture_expect_file(const char *path, const void *bytes,
				       size_t size)
{
	char *found = test_malloc(size + 1);
	int fd = open(path, O_RDONLY);

	assert_int_equal(read(fd, found, size + 1), size);
	assert_memory_equal(found, bytes, size);
	close(fd);
	test_free(found);
}

/* A counter, once the server has finished what it is doing. */
static inline struct ptxio_counters fixture_counters(struct fixture *fx)
{
	struct ptxio_counters counters =
		ptxio_server_lock(fx->server)->counters;

	ptxio_server_unlock(fx->server, 0, NULL);
	return counters;
}

static inline uint64_t next_random(uint64_t *seed)
{
	*seed = *seed * 6364136223846793005u + 1442695040888963407u;
	return *seed >> 24;
}

#endif

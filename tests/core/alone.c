/*
 * The core's client and server in a program that links nothing but the C
 * library. It writes the file "data" in one small call and one of three chunks.
 * Built for gcov, it counts only what those two calls execute.
 */
#include <pthread.h>
#include <stdatomic.h>

#define CORE_ALONE
#include "tests/core/native.h"

void __gcov_reset(void);
void __gcov_dump(void);

static atomic_bool finished;

static void *serve(void *server)
{
	while (!finished)
		ptxio_server_poll(server);
	return NULL;
}

int main(void)
{
	static char bytes[600000];
	static struct native_link link;
	struct ptxio_server *server;
	pthread_t thread;
	long written;
	int fd;

	if (ptxio_server_new(&server) < 0 || !native_connect(&link, server) ||
	    ptxio_server_start(server) < 0)
		return 1;
	fd = ptxio_open("data", PTXIO_O_WRONLY | PTXIO_O_CREAT, 0600);
	memset(bytes, 'x', sizeof(bytes));
	ptxio_server_stop(server);
#ifdef FOR_GCOV
	__gcov_reset();
#endif
	if (pthread_create(&thread, NULL, serve, server) != 0)
		return 1;
	written = ptxio_write(fd, "small\n", 6);
	written += ptxio_write(fd, bytes + 1, sizeof(bytes) - 1);
	finished = true;
	pthread_join(thread, NULL);
#ifdef FOR_GCOV
	__gcov_dump();
#endif
	ptxio_server_free(server);
	native_disconnect(&link);
	return written != sizeof(bytes) + 5;
}

/*
 * between PTX KERNEL THREADS: prints A, runs a kernel that takes no arguments,
 * and prints C. It uses the public header alone, and never flushes.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include <ptxio/host.h>

int main(int argc, char **argv)
{
	struct ptxio_shape shape = { .shared_bytes = 0 };
	struct ptxio_session *session;
	struct ptxio_module *module;

	if (argc != 4 || ptxio_session_new(&session) < 0)
		errx(EXIT_FAILURE, "usage: between PTX KERNEL THREADS");
	shape.block[0] = strtoul(argv[3], NULL, 10);
	puts("A");
	if (ptxio_session_open(session, NULL) < 0 ||
	    ptxio_session_load_file(session, argv[1], &module) < 0 ||
	    ptxio_module_launch(module, argv[2], &shape, NULL, 0) < 0 ||
	    ptxio_session_wait(session, 60000) < 0)
		errx(EXIT_FAILURE, "%s", ptxio_session_error(session));
	puts("C");
	ptxio_session_free(session);
	return EXIT_SUCCESS;
}

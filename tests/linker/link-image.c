/*
 * link-image PROGRAM FOLDER [PROTOTYPE...]: saves, as FOLDER/N.ptx, the modules
 * that the launcher would hand to the driver, given those host calls, so that
 * NVIDIA's tools can judge them.
 */
#include <err.h>
#include <limits.h>
#include <stdlib.h>

#include "host/extensions/ffi/host_call.h"
#include "host/linker/image.h"

static void save(const char *folder, size_t number,
		 const struct ptxio_input_module *module)
{
	char path[PATH_MAX];
	FILE *file;

	(void)snprintf(path, sizeof(path), "%s/%zu.ptx", folder, number);
	file = fopen(path, "w");
	if (!file || fputs(module->text, file) < 0 || fclose(file) != 0)
		err(EXIT_FAILURE, "%s", path);
}

int main(int argc, char **argv)
{
	static struct ptxio_error error;
	struct ptxio_program program;
	struct ptxio_image image;
	struct ptxio_server *server;
	size_t size;
	char *text;

	if (argc < 3)
		errx(EXIT_FAILURE,
		     "usage: link-image PROGRAM FOLDER [PROTOTYPE...]");
	if (ptxio_server_new(&server) < 0)
		errx(EXIT_FAILURE, "cannot create a server");
	for (int i = 3; i < argc; i++)
		if (ptxio_server_add_function(server, argv[i], abort) < 0)
			errx(EXIT_FAILURE, "%s", ptxio_server_error(server));
	if (ptxio_read_program(argv[1], &text, &size, &error) < 0 ||
	    ptxio_program_parse(&program, argv[1], text, size, &error) < 0)
		errx(EXIT_FAILURE, "%s", error.text);
	program.functions = ptxio_server_functions(server);
	if (ptxio_image_build(&image, &program, &error) < 0)
		errx(EXIT_FAILURE, "%s", error.text);
	for (size_t i = 0; i < image.count; i++)
		save(argv[2], i, &image.modules[i]);
	ptxio_image_release(&image);
	ptxio_program_release(&program);
	ptxio_server_free(server);
	free(text);
	return EXIT_SUCCESS;
}

/*
 * link-image PROGRAM FOLDER: saves, as FOLDER/N.ptx, the modules that the
 * launcher would hand to the driver, so that NVIDIA's tools can judge them.
 */
#include <err.h>
#include <limits.h>
#include <stdlib.h>

#include "host/load/image.h"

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
	size_t size;
	char *text;

	if (argc != 3)
		errx(EXIT_FAILURE, "usage: link-image PROGRAM FOLDER");
	if (ptxio_read_program(argv[1], &text, &size, &error) < 0 ||
	    ptxio_program_parse(&program, argv[1], text, size, &error) < 0 ||
	    ptxio_image_build(&image, &program, &error) < 0)
		errx(EXIT_FAILURE, "%s", error.text);
	for (size_t i = 0; i < image.count; i++)
		save(argv[2], i, &image.modules[i]);
	ptxio_image_release(&image);
	ptxio_program_release(&program);
	free(text);
	return EXIT_SUCCESS;
}

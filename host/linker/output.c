#include "host/linker/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>

#include "src/ptx/table.h"

FILE *ptxio_image_open(struct ptxio_image *image, const char *name, ...)
{
	struct ptxio_input_module *module =
		PTX_APPEND(image->modules, image->count);
	va_list arguments;
	int length;

	if (!module)
		return NULL;
	va_start(arguments, name);
	length = vasprintf(&module->name, name, arguments);
	va_end(arguments);
	if (length < 0) {
		module->name = NULL;
		return NULL;
	}
	return open_memstream(&module->text, &module->size);
}

int ptxio_image_close(FILE *stream)
{
	bool failed = ferror(stream);

	return fclose(stream) != 0 || failed ? -ENOMEM : 0;
}

void ptxio_image_release(struct ptxio_image *image)
{
	for (size_t i = 0; i < image->count; i++) {
		free(image->modules[i].name);
		free(image->modules[i].text);
	}
	free(image->modules);
}

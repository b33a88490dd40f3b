#include "host/linker/image.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "host/linker/host_calls.h"
#include "host/linker/lanes.h"
#include "host/linker/newlib.h"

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

/*
 * NVIDIA's assembler refuses any byte above 127, even in a comment. The reader
 * lets them stand only in comments and strings, where an escape does no harm.
 */
static void write_ascii(FILE *stream, const char *text, size_t size)
{
	const char *end = text + size;

	if (size >= 3 && memcmp(text, PTX_BYTE_ORDER_MARK, 3) == 0)
		text += 3;
	while (text < end) {
		const char *plain = text;

		while (text < end && !(*text & 0x80))
			text++;
		(void)fwrite(plain, 1, text - plain, stream);
		if (text < end)
			(void)fprintf(stream, "\\%03o", (unsigned char)*text++);
	}
	(void)fputc('\n', stream);
}

/* The JIT counts each module's lines from 1. */
static int add_part(struct ptxio_image *image,
		    const struct ptxio_program *program,
		    const struct ptxio_part *part)
{
	FILE *stream;

	if (part->module.text == program->start_up)
		stream = ptxio_image_open(image, "ptxio/call-main.ptx");
	else if (part->module.text == program->host_calls)
		stream = ptxio_image_open(image, "ptxio/host-calls.ptx");
	else if (part->first_line == 1)
		stream = ptxio_image_open(image, "%s", program->name);
	else
		stream = ptxio_image_open(image, "%s (module at line %u)",
					  program->name, part->first_line);
	if (!stream)
		return -ENOMEM;
	write_ascii(stream, part->module.text, part->module.size);
	return ptxio_image_close(stream);
}

int ptxio_image_build(struct ptxio_image *image, struct ptxio_program *program,
		      struct ptxio_error *error)
{
	int status = ptxio_program_adapt_newlib(program, error);

	*image = (struct ptxio_image){ 0 };
	if (status == 0)
		status = ptxio_program_add_host_calls(program, error);
	if (status == 0)
		status = ptxio_program_add_start_up(program, error);
	if (status < 0)
		return status;
	for (size_t i = 0; i < program->part_count; i++)
		if (add_part(image, program, &program->parts[i]) < 0)
			return ptxio_fail_memory(error);
	status = ptxio_image_add_library(image, program, error);
	if (status < 0 || !program->uniform)
		return status;
	return ptxio_image_elect_lanes(image, program->part_count, program,
				       error);
}

void ptxio_image_release(struct ptxio_image *image)
{
	for (size_t i = 0; i < image->count; i++) {
		free(image->modules[i].name);
		free(image->modules[i].text);
	}
	free(image->modules);
}

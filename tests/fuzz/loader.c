/* Program files: the reader and the loader. What they accept must read again.
 */
#include "host/linker/image.h"
#include "tests/fuzz/fuzz.h"

static void read_again(const struct ptxio_input_module *input)
{
	struct ptx_diagnostic fault;
	struct ptx_module module;

	REQUIRE(ptx_parse(&module, input->text, input->size, 1, &fault) == 0);
	ptx_release(&module);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct ptxio_error error;
	struct ptxio_image image = { 0 };
	struct ptxio_program program;
	int status;

	error.text[0] = '\0';
	status = ptxio_program_parse(&program, "input", (const char *)data,
				     size, &error);
	if (status == 0)
		status = ptxio_image_build(&image, &program, &error);
	REQUIRE(status == 0 || error.text[0]);
	for (size_t i = 0; status == 0 && i < image.count; i++)
		read_again(&image.modules[i]);
	ptxio_image_release(&image);
	ptxio_program_release(&program);
	return 0;
}

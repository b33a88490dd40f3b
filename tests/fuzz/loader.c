/* Program files: the reader and each pass. What they accept must read again. */
#include "host/extensions/ffi/functions.h"
#include "host/linker/archive.h"
#include "host/linker/debug_names.h"
#include "host/linker/image.h"
#include "host/linker/offload/errors.h"
#include "host/linker/offload/flushes.h"
#include "host/linker/offload/fortran_units.h"
#include "host/linker/offload/glibc.h"
#include "host/linker/offload/stack_note.h"
#include "host/linker/offload/statements.h"
#include "host/linker/offload/variable_order.h"
#include "host/linker/registers.h"
#include "host/linker/stack.h"
#include "host/linker/version.h"
#include "tests/fuzz/fuzz.h"

static struct ptxio_error error;

/* The linker's --wrap makes this the list of host functions. */
const struct ptxio_function *
__wrap_ptxio_function_named(const struct ptxio_functions *functions,
			    const char *name);

const struct ptxio_function *
__wrap_ptxio_function_named(const struct ptxio_functions *functions,
			    const char *name)
{
	static struct ptxio_function listed;

	(void)functions;
	if (!listed.prototype.count)
		REQUIRE(ptxio_prototype_parse(&listed.prototype,
					      "double ldexp(double, int)",
					      &error) == 0);
	return strcmp(name, listed.prototype.name) == 0 ? &listed : NULL;
}

static void read_again(const struct ptxio_input_module *input)
{
	struct ptx_diagnostic fault;
	struct ptx_module module;

	REQUIRE(ptx_parse(&module, input->text, input->size, 1, &fault) == 0);
	ptx_release(&module);
}

/* What a session does with an image. */
static void fit(struct ptxio_image *image)
{
	struct ptxio_register_budget budget = { .file = 65536 };
	struct ptxio_image fitted;
	struct ptxio_graph graph;

	REQUIRE(ptxio_graph_build(&graph, image) == 0);
	ptxio_stack_need_of(&graph);
	REQUIRE(ptxio_fit_registers(&fitted, image, &graph, budget) == 0);
	ptxio_lower_version(&fitted, 60);
	ptxio_image_release(&fitted);
	ptxio_graph_release(&graph);
}

static int load(struct ptxio_program *program)
{
	static const struct ptxio_functions functions;
	struct ptxio_image image;
	int status;

	program->functions = &functions;
	status = ptxio_image_build(&image, program, &error);
	for (size_t i = 0; status == 0 && i < image.count; i++)
		read_again(&image.modules[i]);
	if (status == 0)
		fit(&image);
	ptxio_image_release(&image);
	return status;
}

/* What ptxio-link does to objects. */
static int rework(struct ptxio_program *program)
{
	static const char source[] = "//:VAR_MAP \"a\"\n//:VAR_MAP \"b\"\n";
	int status = ptxio_mend_debug_names(program, &error);

	if (status == 0)
		status = ptxio_unbuffer_fortran_units(program, &error);
	if (status == 0)
		status = ptxio_restore_variable_order(program, source,
						      strlen(source), &error);
	if (status == 0)
		status = ptxio_lock_statements(program, &error);
	return status < 0 ? status : ptxio_rename_for_glibc(program, &error);
}

/* What it then does to an offload image. Making its units takes long. */
static int offload(struct ptxio_program *program)
{
	static struct ptxio_glibc glibc;
	struct ptxio_image image = { 0 };
	int status = rework(program);

	if (!glibc.units)
		REQUIRE(ptxio_glibc_make(&glibc, &error) == 0);
	program->more_units = glibc.units;
	if (status == 0)
		status = ptxio_redirect_errors(program, &glibc, &error);
	if (status == 0)
		status = ptxio_flush_at_kernels_ends(program, &error);
	if (status == 0)
		status = ptxio_image_build(&image, program, &error);
	if (status == 0)
		REQUIRE(ptxio_note_stack(&image) == 0);
	for (size_t i = 0; status == 0 && i < image.count; i++)
		read_again(&image.modules[i]);
	ptxio_image_release(&image);
	return status;
}

static void run(int (*passes)(struct ptxio_program *program), const char *text,
		size_t size)
{
	struct ptxio_program program;
	int status;

	error.text[0] = '\0';
	status = ptxio_program_parse(&program, "input", text, size, &error);
	if (status == 0)
		status = passes(&program);
	REQUIRE(status == 0 || error.text[0]);
	ptxio_program_release(&program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *text = (const char *)data;
	struct ptx_table defined = { 0 };

	run(load, text, size);
	run(offload, text, size);
	REQUIRE(ptxio_archive_index(text, size, &defined) == 0);
	ptx_table_release(&defined);
	return 0;
}

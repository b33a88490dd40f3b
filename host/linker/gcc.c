#include "host/linker/gcc.h"

static bool names_results_as_gcc(const struct ptx_module *module)
{
	for (size_t i = 0; i < module->item_count; i++) {
		const struct ptx_signature *signature =
			&module->items[i].signature;

		if (signature->result_count)
			return strcmp(signature->results->name, "%value_out") ==
			       0;
	}
	return false;
}

/* The other signs are for PTX that has lost its comments. */
static bool is_from_gcc(const struct ptx_module *module)
{
	return ptx_heading_says(module, "BEGIN PREAMBLE") ||
	       names_results_as_gcc(module) ||
	       ptx_defines(module, "__exitval_ptr") ||
	       ptx_defines(module, "_impure_ptr");
}

void ptxio_recognise_gcc(struct ptxio_program *program)
{
	bool uniform = false;

	for (size_t i = 0; i < program->part_count; i++) {
		const struct ptx_module *module = &program->parts[i].module;

		program->newlib = program->newlib || is_from_gcc(module);
		uniform |= ptx_imports(module, PTXIO_LANE_MASKS) ||
			   ptx_imports(module, PTXIO_SOFT_STACKS);
	}
	program->uniform = program->newlib && uniform;
}

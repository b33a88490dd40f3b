#include "host/linker/offload/fortran_units.h"

#include "host/linker/gcc.h"

#define SETTING "GFORTRAN_UNBUFFERED_ALL=y"

static void add_environment(struct ptx_edits *edits,
			    const struct ptx_module *module,
			    const void *context)
{
	(void)context;
	if (!ptx_named(module, "_gfortran_st_write"))
		return;
	ptx_add_text(edits, module, ".global .u8 $ptxio_setting[] = { ");
	for (const char *at = SETTING; *at; at++)
		ptx_add_text(edits, module, "%d, ", *at);
	ptx_add_text(edits, module,
		     "0 };\n"
		     ".global .u64 $ptxio_settings[2] = { "
		     "generic($ptxio_setting), 0 };\n"
		     "// " PTXIO_DEFINES_VARIABLE " environ\n"
		     ".visible .global .u64 environ[1] = { "
		     "generic($ptxio_settings) };\n");
}

int ptxio_unbuffer_fortran_units(struct ptxio_program *object,
				 struct ptxio_error *error)
{
	return ptxio_program_edit(object, add_environment, NULL, error);
}

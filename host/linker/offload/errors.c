#include "host/linker/offload/errors.h"

#include <stdio.h>

#define LONGEST_NAME 64

struct redirection {
	const struct ptx_module *module, *errors;
};

static struct ptx_new_name new_name(const struct ptx_item *item,
				    const void *context)
{
	const struct redirection *redirection = context;
	struct ptx_new_name new = { PTXIO_GLIBC_PREFIX, NULL };
	char name[LONGEST_NAME];

	if (item->defined)
		return new;
	(void)snprintf(name, sizeof(name), PTXIO_GLIBC_PREFIX "%s", item->name);
	if (ptx_defines(redirection->errors, name))
		new.name = item->name;
	if (strcmp(item->name, "write") == 0 && item->signature.result_count &&
	    ptx_defines(redirection->module, "gomp_print_string"))
		new.name = item->signature.results->size == sizeof(int) ?
				   "ptxio_write_int_to_stderr" :
				   "ptxio_write_to_stderr";
	return new;
}

static void edit_module(struct ptx_edits *edits,
			const struct ptx_module *module, const void *errors)
{
	ptx_rename(edits, module, new_name,
		   &(struct redirection){ module, errors });
}

int ptxio_redirect_errors(struct ptxio_program *program,
			  const struct ptxio_glibc *glibc,
			  struct ptxio_error *error)
{
	const struct ptxio_part *unit = glibc->modules.parts;

	while (!ptx_defines(&unit->module, PTXIO_GLIBC_PREFIX "gomp_fatal"))
		unit++;
	return ptxio_program_edit(program, edit_module, &unit->module, error);
}

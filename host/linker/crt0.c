#include "host/linker/crt0.h"

struct demotion {
	const struct ptx_module *crt0;
	bool uniform;
};

static bool is_crt0(const struct ptx_module *module)
{
	return ptx_defines(module, "__main") &&
	       ptx_defines(module, "__exitval_ptr") &&
	       ptx_imports(module, "main");
}

static struct ptx_new_name new_name(const struct ptx_item *item,
				    const void *context)
{
	const struct demotion *demotion = context;
	struct ptx_new_name new = { .prefix = "ptxio_newlib_" };

	if (strcmp(item->name, "__main") == 0)
		new.name = "crt0";
	if (strcmp(item->name, "main") == 0)
		new.name = demotion->uniform ? "uniform_main" : "main";
	/*
	 * The library runs the constructors, once for all threads. crt0 is left
	 * calling the empty, weak definition that it has itself.
	 */
	if (strcmp(item->name, "__gbl_ctors") == 0)
		new.name = "no_constructors";
	return new;
}

static void make_function(struct ptx_edits *edits,
			  const struct ptx_module *module,
			  const struct ptx_item *kernel)
{
	struct ptx_token token;
	struct ptx_walk walk;

	ptx_walk_item(&walk, module, kernel);
	while (ptx_next_token(&walk, &token) && token.kind == PTX_DOTTED)
		if (ptx_token_is(&token, "entry"))
			ptx_replace(edits, ptx_token_span(&token), ".func");
}

static void demote(struct ptx_edits *edits, const struct ptx_module *module,
		   const void *context)
{
	const struct demotion *demotion = context;

	if (module != demotion->crt0)
		return;
	for (size_t i = 0; i < module->item_count; i++)
		if (strcmp(module->items[i].name, "__main") == 0)
			make_function(edits, module, &module->items[i]);
	ptx_rename(edits, module, new_name, demotion);
}

int ptxio_demote_crt0(struct ptxio_program *program, struct ptxio_error *error)
{
	if (!program->newlib || !ptxio_program_find(program, "main"))
		return 0;
	for (size_t i = 0; i < program->part_count; i++) {
		struct demotion demotion = { &program->parts[i].module,
					     program->uniform };

		if (is_crt0(demotion.crt0))
			return ptxio_program_edit(program, demote, &demotion,
						  error);
	}
	return 0;
}

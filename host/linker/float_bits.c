#include "host/linker/float_bits.h"

#define LIBRARY_PREFIX "ptxio_"

static bool is_the_librarys(const struct ptxio_program *program,
			    const struct ptx_item *item)
{
	return item->kind == PTX_FUNC && item->linkage == PTX_EXTERN &&
	       strncmp(item->name, LIBRARY_PREFIX, strlen(LIBRARY_PREFIX)) ==
		       0 &&
	       !ptxio_program_find(program, item->name);
}

static void edit_declaration(struct ptx_edits *edits,
			     const struct ptx_module *module,
			     const struct ptx_item *item)
{
	struct ptx_token token;
	struct ptx_walk walk;

	ptx_walk_item(&walk, module, item);
	while (ptx_next_token(&walk, &token)) {
		enum ptx_type type = ptx_token_type(&token);

		if (type == PTX_F32 || type == PTX_F64)
			ptx_replace(edits, ptx_token_span(&token), ".b%d",
				    8 * ptx_types[type].size);
	}
}

static void edit_module(struct ptx_edits *edits,
			const struct ptx_module *module, const void *program)
{
	for (size_t i = 0; i < module->item_count; i++)
		if (is_the_librarys(program, &module->items[i]))
			edit_declaration(edits, module, &module->items[i]);
}

int ptxio_declare_floats_as_bits(struct ptxio_program *program,
				 struct ptxio_error *error)
{
	if (!program->newlib)
		return 0;
	return ptxio_program_edit(program, edit_module, program, error);
}

#include "host/linker/offload/variable_order.h"

#define VARIABLE_MAP ":VAR_MAP"

static bool next_variable(struct ptx_walk *walk, struct ptx_token *name)
{
	struct ptx_token comment;

	while (ptx_next_comment(walk, &comment))
		if (ptx_comment_says(&comment, VARIABLE_MAP, name))
			return true;
	return false;
}

static void reorder(struct ptx_edits *edits, const struct ptx_module *module,
		    const void *context)
{
	const struct ptx_span *source = context;
	struct ptx_walk wanted, found;
	struct ptx_token right, present;

	ptx_walk_comments(&wanted, source->start, source->end - source->start);
	ptx_walk_comments(&found, module->text, module->size);
	for (;;) {
		bool more = next_variable(&wanted, &right);

		if (more != next_variable(&found, &present))
			ptx_refuse(edits, module->version_line,
				   "the assembler's input lists another number "
				   "of offloaded variables");
		if (!more || edits->status)
			return;
		ptx_replace(edits, ptx_token_span(&present), "%.*s",
			    (int)right.length, right.text);
	}
}

int ptxio_restore_variable_order(struct ptxio_program *object,
				 const char *source, size_t size,
				 struct ptxio_error *error)
{
	struct ptx_span text = { source, source + size };

	return ptxio_program_edit(object, reorder, &text, error);
}

#include "host/linker/offload/flushes.h"

#include <errno.h>
#include <stdlib.h>

#include "host/linker/offload/flow.h"
#include "host/linker/offload/glibc.h"

#define FLUSH PTXIO_GLIBC_PREFIX "ptxio_flush_buffers"

static bool asks_for_buffers(const struct ptx_module *module)
{
	return ptx_imports(module, PTXIO_GLIBC_PREFIX "setvbuf") ||
	       ptx_imports(module, PTXIO_GLIBC_PREFIX "setbuf") ||
	       ptx_imports(module, PTXIO_GLIBC_PREFIX "setbuffer") ||
	       ptx_imports(module, PTXIO_GLIBC_PREFIX "setlinebuf");
}

/* GCC gives no return a predicate. */
static void edit_kernel(struct ptx_edits *edits,
			const struct ptx_module *module,
			const struct ptx_item *kernel)
{
	struct ptxio_flow flow;

	if (ptxio_flow_of(module, kernel, &flow) < 0)
		edits->status = -ENOMEM;
	for (size_t i = 0; i < flow.count; i++)
		if (flow.steps[i].kind == PTXIO_STEP_RETURN &&
		    !flow.steps[i].guarded)
			ptx_replace(edits, ptx_at(flow.steps[i].text.start),
				    "call " FLUSH ", (); ");
	free(flow.steps);
}

static void edit_module(struct ptx_edits *edits,
			const struct ptx_module *module, const void *context)
{
	(void)context;
	for (size_t i = 0; i < module->item_count; i++)
		if (module->items[i].kind == PTX_ENTRY &&
		    module->items[i].body.end)
			edit_kernel(edits, module, &module->items[i]);
	if (edits->count)
		ptx_replace(edits,
			    ptx_at(module->text + module->items->text.start),
			    ".extern .func " FLUSH "(); ");
}

int ptxio_flush_at_kernels_ends(struct ptxio_program *program,
				struct ptxio_error *error)
{
	for (size_t i = 0; i < program->part_count; i++)
		if (asks_for_buffers(&program->parts[i].module))
			return ptxio_program_edit(program, edit_module, NULL,
						  error);
	return 0;
}

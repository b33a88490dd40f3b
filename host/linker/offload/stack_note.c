#include "host/linker/offload/stack_note.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "host/linker/stack.h"
#include "src/ptx/edit.h"

/* Bytes. */
#define MOST_SPILLED 8192

/* The note is the variable's last member, which starts as the least stack. */
static struct ptx_token last_number(const struct ptxio_node *variable)
{
	struct ptx_token token, last = { 0 };
	struct ptx_walk walk;

	ptx_walk_body(&walk, &variable->home->ptx, variable->item);
	while (ptx_next_token(&walk, &token))
		if (token.kind == PTX_INTEGER)
			last = token;
	return last;
}

/* The PTX does not show what the JIT will spill, so it gets as much again. */
static int raise_note(struct ptxio_input_module *input,
		      const struct ptxio_node *variable, uint64_t frames)
{
	uint64_t wanted = frames + MIN(frames, MOST_SPILLED);
	struct ptx_token note = last_number(variable);
	struct ptx_edits edits = { 0 };
	size_t size;
	char *text;
	int status;

	if (!note.text || wanted <= note.bits)
		return 0;
	ptx_replace(&edits, ptx_token_span(&note), "%" PRIu64, wanted);
	status = ptx_apply_edits(&edits, &variable->home->ptx, &text, &size);
	ptx_edits_release(&edits);
	if (status < 0)
		return -ENOMEM;
	free(input->text);
	input->text = text;
	input->size = size;
	return 0;
}

int ptxio_note_stack(struct ptxio_image *image)
{
	struct ptxio_graph graph = { 0 };
	int status = ptxio_graph_build(&graph, image);
	const struct ptxio_node *variable =
		ptx_table_get(&graph.definitions, PTXIO_OFFLOAD_STREAMS,
			      strlen(PTXIO_OFFLOAD_STREAMS));
	struct ptxio_stack_need need = { 0 };

	if (status == 0)
		need = ptxio_stack_need_of(&graph);
	if (variable && need.unbounded)
		status = raise_note(
			&image->modules[variable->home - graph.modules],
			variable, need.frames);
	ptxio_graph_release(&graph);
	return status;
}

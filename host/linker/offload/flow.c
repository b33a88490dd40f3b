#include "host/linker/offload/flow.h"

#include <errno.h>

struct reader {
	struct ptxio_flow *flow;
	int depth;
	const char *block; /* where the last one within the body began */
	bool guarded, wants_name, wants_end;
};

static bool begins_step(const struct ptx_token *token,
			enum ptxio_step_kind *kind)
{
	static const struct {
		const char *opcode;
		enum ptxio_step_kind kind;
	} opcodes[] = { { "bra", PTXIO_STEP_BRANCH },
			{ "call", PTXIO_STEP_CALL },
			{ "ret", PTXIO_STEP_RETURN },
			{ "exit", PTXIO_STEP_RETURN },
			{ "trap", PTXIO_STEP_TRAP } };

	*kind = PTXIO_STEP_LABEL;
	for (size_t i = 0; i < sizeof(opcodes) / sizeof(*opcodes); i++)
		if (token->kind == PTX_KEYWORD &&
		    ptx_token_is(token, opcodes[i].opcode))
			*kind = opcodes[i].kind;
	return token->kind == PTX_LABEL || *kind != PTXIO_STEP_LABEL;
}

static int add_step(struct reader *reader, const struct ptx_token *token,
		    enum ptxio_step_kind kind)
{
	struct ptxio_step *step =
		PTX_APPEND(reader->flow->steps, reader->flow->count);

	if (!step)
		return -ENOMEM;
	*step = (struct ptxio_step){ kind, reader->guarded, *token,
				     ptx_token_span(token), 0 };
	reader->wants_name =
		kind == PTXIO_STEP_BRANCH || kind == PTXIO_STEP_CALL;
	if (kind == PTXIO_STEP_CALL && reader->depth > 1) {
		step->text.start = reader->block;
		reader->wants_end = true;
	}
	return 0;
}

/* A call that does not return has a trap after it, within its block. */
static void end_block(struct reader *reader, const struct ptx_token *brace)
{
	struct ptxio_step *step = &reader->flow->steps[reader->flow->count - 1];

	while (step->kind != PTXIO_STEP_CALL)
		step--;
	step->text.end = ptx_token_span(brace).end;
	reader->wants_end = false;
}

static int read_token(struct reader *reader, const struct ptx_token *token)
{
	enum ptxio_step_kind kind;

	if (begins_step(token, &kind))
		return add_step(reader, token, kind);
	if (token->kind == '@') {
		reader->guarded = true;
	} else if (token->kind == ';') {
		reader->guarded = reader->wants_name = false;
	} else if (token->kind == '{' && ++reader->depth == 2) {
		reader->block = token->text;
	} else if (token->kind == '}' && --reader->depth == 1 &&
		   reader->wants_end) {
		end_block(reader, token);
	} else if (token->kind == PTX_NAME && *token->text != '%' &&
		   reader->wants_name) {
		reader->flow->steps[reader->flow->count - 1].name = *token;
		reader->wants_name = false;
	}
	return 0;
}

static int find_targets(struct ptxio_flow *flow)
{
	struct ptxio_step *end = flow->steps + flow->count, *step, *label;
	struct ptx_table labels = { 0 };
	void **slot = NULL;

	for (step = flow->steps; step < end; step++) {
		if (step->kind != PTXIO_STEP_LABEL)
			continue;
		slot = ptx_table_slot(&labels, step->name.text,
				      step->name.length);
		if (!slot)
			break;
		*slot = step;
	}
	for (size_t i = 0; i < flow->count; i++) {
		const struct ptx_token *name = &flow->steps[i].name;

		label = ptx_table_get(&labels, name->text, name->length);
		flow->steps[i].target = (label ? label : end) - flow->steps;
	}
	ptx_table_release(&labels);
	return step < end ? -ENOMEM : 0;
}

int ptxio_flow_of(const struct ptx_module *module,
		  const struct ptx_item *function, struct ptxio_flow *flow)
{
	struct reader reader = { .flow = flow };
	struct ptx_token token;
	struct ptx_walk walk;
	int status = 0;

	*flow = (struct ptxio_flow){ 0 };
	ptx_walk_body(&walk, module, function);
	while (status == 0 && ptx_next_token(&walk, &token))
		status = read_token(&reader, &token);
	return status < 0 || !flow->count ? status : find_targets(flow);
}

/* Runs the passes of draft.h, and straightens jumps. */
#include "src/sim/decode/draft.h"

#include <stdlib.h>

/* How far a jump to a jump is followed. */
#define MOST_HOPS 4

static void find_labels(struct sim_draft *draft)
{
	memset(draft->is_label, 0, draft->length);
	draft->is_label[0] = draft->is_label[draft->start] = true;
	for (size_t i = 0; i < draft->length; i++) {
		const struct sim_insn *insn = &draft->code[i];

		if (sim_is_jump(insn))
			draft->is_label[insn->b] = true;
		for (sim_slot j = 0; insn->op == SIM_OP_SWITCH && j <= insn->b;
		     j++)
			draft->is_label[i + 1 + j] = true;
	}
}

/* Compilers often write "@p bra next; bra far; next:". */
static void straighten_jumps(struct sim_draft *draft)
{
	struct sim_insn *code = draft->code;

	for (size_t i = 0; i < draft->length; i++) {
		struct sim_insn *jump = &code[i];

		if (!sim_is_jump(jump))
			continue;
		if (jump->op != SIM_OP_JUMP && (size_t)jump->b == i + 2 &&
		    jump[1].op == SIM_OP_JUMP && !draft->is_label[i + 1]) {
			sim_invert_jump(jump);
			jump->b = jump[1].b;
			jump[1].op = SIM_OP_NOTHING;
		}
		for (int hops = 0;
		     hops < MOST_HOPS && code[jump->b].op == SIM_OP_JUMP;
		     hops++)
			jump->b = code[jump->b].b;
	}
}

/* The caller, and instructions on matrices, find slots by their numbers. */
static void fix_slots(struct sim_draft *draft)
{
	const struct sim_function *function = draft->decoder->function;
	sim_slot fragments = draft->decoder->fragments;

	for (uint32_t i = 0;
	     i < SIM_FIRST_RESULT_SLOT + function->result_slots +
			 function->param_slots;
	     i++)
		draft->slots[i].is_fixed = true;
	for (int i = 0; i < draft->decoder->fragment_count; i++) {
		draft->slots[fragments + i].is_fixed = true;
		draft->slots[fragments + i].is_hidden = true;
	}
}

/* @moved has room for the new index of each instruction. */
static void close_gaps(struct sim_draft *draft, uint32_t *moved)
{
	struct sim_decoder *decoder = draft->decoder;
	size_t length = 0;

	for (size_t i = 0; i < draft->length; i++) {
		moved[i] = length;
		if (draft->code[i].op == SIM_OP_NOTHING)
			continue;
		decoder->places[length] = decoder->places[i];
		draft->code[length++] = draft->code[i];
	}
	for (size_t i = 0; i < length; i++)
		if (sim_is_jump(&draft->code[i]))
			draft->code[i].b = moved[draft->code[i].b];
	decoder->length = decoder->place_count = length;
	draft->start = moved[draft->start];
}

size_t sim_streamline(struct sim_decoder *decoder, size_t start)
{
	size_t length = decoder->length, constants = decoder->constant_count;
	struct sim_slot_facts *facts = calloc(
		constants + decoder->function->slot_count, sizeof(*facts));
	uint32_t *scratch = calloc(length, sizeof(*scratch));
	struct sim_draft draft = { decoder, decoder->code,   length,
				   start,   (bool *)scratch, NULL };

	if (ptx_allocated(&decoder->parser, facts) &&
	    ptx_allocated(&decoder->parser, scratch)) {
		draft.slots = facts + constants;
		fix_slots(&draft);
		find_labels(&draft);
		straighten_jumps(&draft);
		find_labels(&draft);
		sim_propagate(&draft);
		sim_prune(&draft);
		if (decoder->symbol->item->kind == PTX_ENTRY)
			sim_hoist(&draft);
		sim_renumber(&draft);
		close_gaps(&draft, scratch);
	}
	free(facts);
	free(scratch);
	return draft.start;
}

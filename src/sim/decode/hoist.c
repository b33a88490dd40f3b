/*
 * A kernel begins by reading its parameters and its thread's place in the
 * block, and works out much from those alone. That goes first, so that a warp
 * can skip it when it takes the same place in another block.
 */
#include "src/sim/decode/draft.h"

/* How many instructions are looked at. */
#define REACH 96

static bool is_same_in_each_block(enum sim_special which)
{
	return (which < SIM_CTAID_X || which > SIM_CTAID_Z) &&
	       which != SIM_SMID;
}

/* A load could fault, so it must be one that every thread comes to. */
static bool can_hoist(const struct sim_draft *draft, struct sim_insn *insn,
		      bool is_after_jump)
{
	struct sim_operands operands = sim_operands_of(insn);

	if (insn->op == SIM_OP_SPECIAL) {
		if (!is_same_in_each_block(insn->a))
			return false;
	} else if (sim_is_plain_load(insn)) {
		if (insn->access.space != PTX_PARAM || is_after_jump)
			return false;
	} else if (insn->op >= SIM_OP_LOAD_U8 || insn->handler) {
		return false;
	}
	for_each_read(slot, insn, operands)
		if (*slot > 0 && !draft->slots[*slot].is_kept)
			return false;
	for_each_write(slot, insn, operands)
		if (draft->slots[*slot].writes != 1 ||
		    draft->slots[*slot].is_fixed)
			return false;
	return true;
}

static void move_up(struct sim_draft *draft, size_t from, size_t to)
{
	struct sim_place *places = draft->decoder->places, place = places[from];
	struct sim_insn *code = draft->code, insn = code[from];
	struct sim_operands operands = sim_operands_of(&insn);

	memmove(&code[to + 1], &code[to], (from - to) * sizeof(*code));
	memmove(&places[to + 1], &places[to], (from - to) * sizeof(*places));
	code[to] = insn;
	places[to] = place;
	/* A jump back to the start counts its fuel from there. */
	places[to].ordinal = 0;
	for_each_write(slot, &insn, operands)
		draft->slots[*slot].is_kept = draft->slots[*slot].outlasts =
			true;
}

void sim_hoist(struct sim_draft *draft)
{
	uint32_t *hoisted = &draft->decoder->function->hoisted;
	bool is_after_jump = false;

	for (size_t i = 0; i < SIM_MIN(draft->length, REACH); i++) {
		struct sim_insn *insn = &draft->code[i];

		if (i && draft->is_label[i])
			break;
		is_after_jump |=
			insn->op >= SIM_OP_EFFECT && insn->op != SIM_OP_NOTHING;
		if (can_hoist(draft, insn, is_after_jump))
			move_up(draft, i, (*hoisted)++);
	}
}

/*
 * Has instructions read their operands' own sources, so that most moves, and
 * the sums that make addresses, are left with no reader.
 */
#include "src/sim/decode/draft.h"

struct walk {
	struct sim_draft *draft;
	size_t label; /* the latest */
};

static bool never_changes(const struct walk *walk, sim_slot slot)
{
	const struct sim_slot_facts *facts = &walk->draft->slots[slot];

	return !facts->writes && !facts->is_hidden;
}

/*
 * The instruction whose result @slot holds here, if it is pure and its operands
 * a and b still hold what it read; or NULL.
 */
static const struct sim_insn *origin_of(const struct walk *walk, sim_slot slot)
{
	const struct sim_slot_facts *slots = walk->draft->slots;
	uint32_t writer = slots[slot].writer;
	const struct sim_insn *insn;

	if (!writer || slots[slot].is_hidden)
		return NULL;
	insn = &walk->draft->code[writer - 1];
	if (!sim_is_pure(insn) || slots[insn->a].is_hidden)
		return NULL;
	if (writer > walk->label)
		return slots[insn->a].writer < writer &&
				       slots[insn->b].writer < writer ?
			       insn :
			       NULL;
	/* Another way here would leave a register that was never set. */
	return slots[slot].writes == 1 && !slots[slot].is_fixed &&
			       never_changes(walk, insn->a) &&
			       never_changes(walk, insn->b) ?
		       insn :
		       NULL;
}

static bool holds(const struct walk *walk, sim_slot slot, uint64_t value)
{
	return slot < 0 && sim_constant_in(walk->draft, slot) == value;
}

/* The offset of an access takes in a constant that was added to its base. */
static void fold_address(const struct walk *walk, struct sim_insn *access)
{
	const struct sim_insn *sum = origin_of(walk, access->a);
	uint64_t offset;

	if (!sum || sum->op != SIM_OP_ADD || sum->b >= 0)
		return;
	offset = access->b + sim_constant_in(walk->draft, sum->b);
	if (S32(offset) == S64(offset)) {
		access->a = sum->a;
		access->b = offset;
	}
}

/* Shared and local memory have addresses of 32 bits, which may be cut late. */
static void fold_narrow_address(const struct walk *walk,
				struct sim_insn *access)
{
	const struct sim_insn *cut = origin_of(walk, access->a);

	if (cut && cut->op == SIM_OP_FROM_U32 && !access->b &&
	    sim_window(access->access.space)) {
		access->a = cut->a;
		access->access.wraps = true;
	}
}

static void simplify(const struct walk *walk, struct sim_insn *insn)
{
	const struct sim_insn *origin;

	if (sim_is_plain_access(insn)) {
		fold_narrow_address(walk, insn);
		fold_address(walk, insn);
	} else if (insn->op == SIM_OP_ADD || insn->op == SIM_OP_XOR) {
		if (holds(walk, insn->b, 0))
			*insn = (struct sim_insn){ .op = SIM_OP_MOVE,
						   .d = insn->d,
						   .a = insn->a };
	} else if (insn->op == SIM_OP_JUMP_IF ||
		   insn->op == SIM_OP_JUMP_UNLESS) {
		origin = origin_of(walk, insn->a);
		if (origin && origin->op == SIM_OP_NOT_PRED) {
			insn->a = origin->a;
			sim_invert_jump(insn);
		}
	}
}

static void count_writes(struct sim_draft *draft)
{
	for (size_t i = 0; i < draft->length; i++) {
		struct sim_insn *insn = &draft->code[i];
		struct sim_operands operands = sim_operands_of(insn);

		for_each_write(slot, insn, operands)
			draft->slots[*slot].writes += *slot > 0;
	}
}

/* To some instructions, an operand in slot 0 is an operand that is absent. */
static void read_sources(const struct walk *walk, struct sim_insn *insn,
			 const struct sim_operands *operands)
{
	for_each_read(slot, insn, *operands) {
		const struct sim_insn *move =
			*slot > 0 ? origin_of(walk, *slot) : NULL;

		if (move && move->op == SIM_OP_MOVE &&
		    (move->a || !operands->may_keep))
			*slot = move->a;
	}
}

void sim_propagate(struct sim_draft *draft)
{
	struct walk walk = { draft, 0 };

	count_writes(draft);
	for (size_t i = 0; i < draft->length; i++) {
		struct sim_insn *insn = &draft->code[i];
		struct sim_operands operands = sim_operands_of(insn);

		if (draft->is_label[i])
			walk.label = i;
		read_sources(&walk, insn, &operands);
		simplify(&walk, insn);
		for_each_write(slot, insn, operands)
			if (*slot > 0)
				draft->slots[*slot].writer = i + 1;
	}
}

/*
 * Drops instructions whose results nothing reads, and merges others with their
 * only reader. Most registers are set and used between two labels, so one walk
 * from the end knows where those are live. The rest count as live everywhere.
 */
#include "src/sim/decode/draft.h"

/* How far before its reader an instruction is looked for. */
#define REACH 8

static void find_what_outlasts(struct sim_draft *draft)
{
	struct sim_slot_facts *slots = draft->slots;
	size_t label = 0;

	for (uint32_t i = 0; i < draft->decoder->function->slot_count; i++) {
		slots[i].writer = 0;
		slots[i].outlasts = slots[i].is_fixed;
	}
	for (size_t i = 0; i < draft->length; i++) {
		struct sim_insn *insn = &draft->code[i];
		struct sim_operands operands = sim_operands_of(insn);

		if (draft->is_label[i])
			label = i;
		for_each_read(slot, insn, operands)
			slots[*slot].outlasts |= slots[*slot].writer <= label;
		for_each_write(slot, insn, operands) {
			slots[*slot].outlasts |= operands.may_keep;
			slots[*slot].writer = i + 1;
		}
	}
}

static bool is_dead(const struct sim_draft *draft, sim_slot slot)
{
	return !draft->slots[slot].outlasts && !draft->slots[slot].is_live;
}

static bool reads(struct sim_insn *insn, sim_slot wanted)
{
	struct sim_operands operands = sim_operands_of(insn);

	for_each_read(slot, insn, operands)
		if (*slot == wanted)
			return true;
	return false;
}

/* The operand by which the instruction writes @wanted, or NULL. */
static sim_slot *writes(struct sim_insn *insn, sim_slot wanted)
{
	struct sim_operands operands = sim_operands_of(insn);

	for_each_write(slot, insn, operands)
		if (*slot == wanted)
			return slot;
	return NULL;
}

/*
 * The writer of @slot, if the instruction at @index is its last reader, and
 * none between them reads it, jumps, or may use slots that it does not name.
 */
static struct sim_insn *only_source(const struct sim_draft *draft, size_t index,
				    sim_slot slot)
{
	if (draft->slots[slot].outlasts ||
	    (draft->slots[slot].is_live && draft->code[index].d != slot))
		return NULL;
	for (size_t at = index; !draft->is_label[at] && index - at < REACH;) {
		struct sim_insn *insn = &draft->code[--at];

		if (insn->op == SIM_OP_NOTHING)
			continue;
		if (writes(insn, slot))
			return insn;
		if (insn->op >= SIM_OP_EFFECT || reads(insn, slot))
			break;
	}
	return NULL;
}

/* Whether the instruction @from could as well come just before @to. */
static bool can_sink(struct sim_insn *from, const struct sim_insn *to)
{
	for (struct sim_insn *insn = from + 1; insn < to; insn++)
		if (writes(insn, from->a) || (from->b && writes(insn, from->b)))
			return false;
	return true;
}

/* Has the source of a move write its destination. */
static void merge_move(struct sim_draft *draft, size_t index)
{
	struct sim_insn *move = &draft->code[index];
	struct sim_insn *source = only_source(draft, index, move->a);

	if (!source || writes(source, move->d))
		return;
	for (struct sim_insn *insn = source + 1; insn < move; insn++)
		if (reads(insn, move->d) || writes(insn, move->d))
			return;
	*writes(source, move->a) = move->d;
	move->op = SIM_OP_NOTHING;
}

static enum sim_op with_addend(enum sim_op product)
{
	switch (product) {
	case SIM_OP_MUL:
		return SIM_OP_MAD;
	case SIM_OP_MULWIDE_U32:
		return SIM_OP_MADWIDE_U32;
	case SIM_OP_MULWIDE_S32:
		return SIM_OP_MADWIDE_S32;
	default:
		return SIM_OP_NOTHING;
	}
}

/* An index that is scaled and added to a base takes one instruction. */
static bool merge_product(struct sim_draft *draft, size_t index, sim_slot base,
			  sim_slot scaled)
{
	struct sim_insn *sum = &draft->code[index];
	struct sim_insn *product = only_source(draft, index, scaled);

	if (!product || with_addend(product->op) == SIM_OP_NOTHING ||
	    base == scaled || !can_sink(product, sum))
		return false;
	*sum = (struct sim_insn){ .op = with_addend(product->op),
				  .d = sum->d,
				  .a = product->a,
				  .b = product->b,
				  .c = base };
	product->op = SIM_OP_NOTHING;
	return true;
}

/* So that there are fewer kinds of test, these become their opposites. */
static void prefer_opposite(struct sim_insn *test, struct sim_insn *jump)
{
	enum sim_op op = test->op;
	sim_slot a = test->a;

#define OPPOSITES(n)                                      \
	if (op == SIM_OP_NE##n)                           \
		test->op = SIM_OP_EQ##n;                  \
	if (op == SIM_OP_LE_U##n || op == SIM_OP_LE_S##n) \
	test->op = op == SIM_OP_LE_U##n ? SIM_OP_LT_U##n : SIM_OP_LT_S##n
	OPPOSITES(16);
	OPPOSITES(32);
	OPPOSITES(64);
#undef OPPOSITES
	if (test->op == op)
		return;
	test->a = test->b;
	test->b = a;
	sim_invert_jump(jump);
}

static bool is_needless(const struct sim_draft *draft,
			const struct sim_insn *insn)
{
	return (sim_is_pure(insn) || insn->op == SIM_OP_SPECIAL) &&
	       (is_dead(draft, insn->d) ||
		(insn->op == SIM_OP_MOVE && insn->d == insn->a));
}

/* What is needless just before a jump must not hide the comparison from it. */
static void clear_way(struct sim_draft *draft, size_t index)
{
	sim_slot predicate = draft->code[index].a;

	while (!draft->is_label[index--] && draft->code[index].d != predicate &&
	       is_needless(draft, &draft->code[index]))
		draft->code[index].op = SIM_OP_NOTHING;
}

/* Puts a comparison next to the only jump that needs it, and says so. */
static void merge_test(struct sim_draft *draft, size_t index)
{
	struct sim_insn *jump = &draft->code[index], test;
	struct sim_place *places = draft->decoder->places;
	struct sim_insn *source;

	clear_way(draft, index);
	source = only_source(draft, index, jump->a);
	if (!source || !sim_is_comparison(source) || !can_sink(source, jump))
		return;
	test = *source;
	for (size_t at = source - draft->code; at + 1 < index; at++) {
		draft->code[at] = draft->code[at + 1];
		places[at] = places[at + 1];
	}
	prefer_opposite(&test, jump);
	test.handler = test.op + jump->op - SIM_OP_JUMP;
	jump[-1] = test;
}

static void prune(struct sim_draft *draft, size_t index)
{
	struct sim_insn *insn = &draft->code[index];

	if (is_needless(draft, insn))
		insn->op = SIM_OP_NOTHING;
	else if (insn->op == SIM_OP_MOVE)
		merge_move(draft, index);
	else if (insn->op == SIM_OP_ADD &&
		 !merge_product(draft, index, insn->a, insn->b))
		merge_product(draft, index, insn->b, insn->a);
	else if (insn->op == SIM_OP_JUMP_IF || insn->op == SIM_OP_JUMP_UNLESS)
		merge_test(draft, index);
}

void sim_prune(struct sim_draft *draft)
{
	find_what_outlasts(draft);
	for (size_t i = draft->length; i--;) {
		struct sim_insn *insn = &draft->code[i];
		struct sim_operands operands;

		prune(draft, i);
		operands = sim_operands_of(insn);
		for_each_write(slot, insn, operands)
			draft->slots[*slot].is_live = false;
		for_each_read(slot, insn, operands)
			draft->slots[*slot].is_live = true;
	}
}

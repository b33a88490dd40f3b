/* Follows unset bits through registers. */
#include "src/sim/check/check.h"
#include "src/sim/check/evaluate.h"
#include "src/sim/check/findings.h"
#include "src/sim/check/unset.h"

void sim_report_use(struct sim_thread *thread, const struct sim_insn *insn,
		    uint32_t origin, const char *use)
{
	const struct sim_origin *source = sim_find_origin(
		thread->grid->machine, origin / SIM_ORIGIN_STEP);
	struct sim_party parties[2];

	if (sim_count_again(thread, SIM_CHECK_INIT, insn,
			    source ? source->party.insn : NULL))
		return;
	parties[0] = sim_party_now("use", thread, insn);
	if (source)
		parties[1] = source->party;
	sim_report(thread, SIM_CHECK_INIT, parties, source ? 2 : 1,
		   "a value that was never set %s%s%s", use,
		   source ? "; it comes from " : "",
		   source ? source->text : "");
}

void sim_require_set(struct sim_thread *thread, const struct sim_insn *insn,
		     sim_slot slot, uint64_t mask, const char *use)
{
	if (!(*sim_unset_bits(thread, slot) & mask))
		return;
	*sim_unset_bits(thread, slot) = 0;
	sim_report_use(thread, insn, *sim_origin_of(thread, slot), use);
}

/* These are how compilers pack fields and padding into words. */
static bool only_moves_bits(const struct sim_insn *insn)
{
	static const char *const opcodes[] = { "and",  "or",  "shl", "shr",
					       "shf",  "bfe", "bfi", "prmt",
					       "selp", "lop3" };

	if (insn->op >= SIM_OP_MOVE && insn->op <= SIM_OP_DEPOSIT)
		return true;
	if (!insn->mnemonic)
		return insn->op == SIM_OP_SHR_U64;
	for (size_t i = 0; i < sizeof(opcodes) / sizeof(*opcodes); i++)
		if (!strcmp(insn->mnemonic->form->opcodes, opcodes[i]))
			return true;
	return false;
}

/*
 * Tries other values in the unset bits, and sees which bits of the result
 * change. That serves every instruction, and marks no bit that is in fact set,
 * as one is after "and" with 0, or in the operand that selp drops.
 */
static uint64_t affected_bits(const struct sim_insn *insn,
			      const uint64_t values[SIM_OPERANDS],
			      const uint64_t unset[SIM_OPERANDS])
{
	const uint64_t fillings[] = {
		0,
		UINT64_MAX,
		0x7f557f557f557f55, /* large, as any integer or float */
		0xc0aac0aac0aac0aa,
		values[0], /* for comparisons */
		values[1],
	};
	uint64_t result = sim_evaluate(insn, values), changed = 0;

	for (size_t i = 0; i < sizeof(fillings) / sizeof(*fillings); i++) {
		uint64_t tried[SIM_OPERANDS];

		for (int j = 0; j < SIM_OPERANDS; j++)
			tried[j] = (values[j] & ~unset[j]) |
				   (fillings[i] & unset[j]);
		changed |= sim_evaluate(insn, tried) ^ result;
	}
	return changed;
}

static uint64_t follow_operation(struct sim_thread *thread,
				 const struct sim_insn *insn)
{
	const sim_slot slots[] = { insn->a, insn->b, insn->c, insn->e };
	uint64_t values[SIM_OPERANDS], unset[SIM_OPERANDS], origin = 0;

	for (int i = 0; i < SIM_OPERANDS; i++) {
		values[i] = SLOT(thread, slots[i]);
		unset[i] = *sim_unset_bits(thread, slots[i]);
	}
	if (insn->op == SIM_OP_SELECT && !unset[2])
		unset[values[2] ? 1 : 0] = 0;
	for (int i = 0; i < SIM_OPERANDS; i++)
		if (unset[i] && !(origin & SIM_IS_VALUE))
			origin = *sim_origin_of(thread, slots[i]);
	if (!only_moves_bits(insn))
		origin |= SIM_WAS_COMPUTED;
	else if (insn->mnemonic && insn->op != SIM_OP_SELECT)
		origin &= ~SIM_IS_NO_PADDING; /* a bit-field may be being set */
	*sim_origin_of(thread, insn->d) = origin;
	return insn->op == SIM_OP_MOVE ? unset[0] :
					 affected_bits(insn, values, unset);
}

uint64_t sim_follow_unset(struct sim_thread *thread,
			  const struct sim_insn *insn)
{
	if (sim_is_pure(insn))
		return follow_operation(thread, insn);
	if (insn->op == SIM_OP_CALL)
		sim_require_set(thread, insn, insn->a, UINT64_MAX, "is called");
	else
		sim_require_set(thread, insn, insn->a, UINT32_MAX,
				"decides a branch");
	return 0;
}

void sim_check_shuffle(struct sim_warp *warp, uint32_t lanes,
		       const uint8_t sources[SIM_WARP_SIZE])
{
	uint64_t unset[SIM_WARP_SIZE], origins[SIM_WARP_SIZE];

	if (!sim_checks(warp->lanes, SIM_CHECK_INIT))
		return;
	for_each_lane(lane, lanes) {
		struct sim_thread *thread = &warp->lanes[lane];
		const struct sim_thread *source = &warp->lanes[sources[lane]];

		if (lanes >> sources[lane] & 1) {
			unset[lane] =
				U32(*sim_unset_bits(source, sim_pc(source)->a));
			origins[lane] =
				*sim_origin_of(source, sim_pc(source)->a);
		} else {
			unset[lane] = UINT32_MAX;
			origins[lane] =
				SIM_ORIGIN_STEP *
					sim_note_origin(thread, sim_pc(thread),
							NULL) +
				SIM_WAS_COMPUTED;
		}
	}
	for_each_lane(lane, lanes) {
		const struct sim_thread *thread = &warp->lanes[lane];

		*sim_unset_bits(thread, sim_pc(thread)->d) = unset[lane];
		*sim_origin_of(thread, sim_pc(thread)->d) = origins[lane];
	}
}

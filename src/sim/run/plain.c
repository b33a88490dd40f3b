/*
 * The plain interpreter takes one lane and one instruction at a time, and finds
 * the memory of each access anew. The tests hold the others to it.
 */
#include "src/sim/check/check.h"
#include "src/sim/check/evaluate.h"

/* Of an instruction that goes on to the next; false after a fault. */
static bool run_lane(struct sim_thread *thread, const struct sim_insn *insn)
{
	uint64_t operands[SIM_OPERANDS];

	if (sim_is_plain_load(insn))
		return sim_load(thread, insn);
	if (sim_is_plain_store(insn))
		return sim_store(thread, insn);
	if (insn->op == SIM_OP_SPECIAL) {
		SLOT(thread, insn->d) = sim_special(thread, insn->a);
		return true;
	}
	operands[0] = SLOT(thread, insn->a);
	operands[1] = SLOT(thread, insn->b);
	operands[2] = SLOT(thread, insn->c);
	operands[3] = SLOT(thread, insn->e);
	if (insn->op != SIM_OP_FOLLOW)
		SLOT(thread, insn->d) = sim_evaluate(insn, operands);
	else if (operands[0] | operands[1] | operands[2] | operands[3])
		SLOT(thread, insn->d) = sim_follow_unset(thread, insn + 1);
	else
		SLOT(thread, insn->d) = 0;
	return true;
}

static uint32_t takers_of(struct sim_warp *warp, const struct sim_insn *jump)
{
	uint32_t takers = warp->active;

	for_each_lane(lane, jump->op == SIM_OP_JUMP ? 0 : takers)
		if (!SLOT(&warp->lanes[lane], jump->a) ==
		    (jump->op == SIM_OP_JUMP_IF))
			takers &= ~(1U << lane);
	return takers;
}

static enum sim_stop step(struct sim_warp *warp, const struct sim_insn *insn)
{
	if (sim_is_jump(insn))
		return sim_run_jump(warp, insn, takers_of(warp, insn));
	if (insn->op >= SIM_OP_EFFECT)
		return sim_run_control(warp, insn);
	if (insn->op == SIM_OP_PROBE)
		sim_check_plain(warp, warp->active, insn + 1);
	else
		for_each_lane(lane, warp->active)
			if (!run_lane(&warp->lanes[lane], insn))
				return SIM_FAULTED;
	sim_move_lanes(warp, warp->active, insn + 1);
	return SIM_GO_ON;
}

enum sim_stop sim_run_plainly(struct sim_warp *warp, int64_t *fuel)
{
	const struct sim_join *join = &warp->joins[warp->join];
	enum sim_stop stop = SIM_GO_ON;

	while (stop == SIM_GO_ON) {
		const struct sim_path *path = sim_path_of(warp, warp->active);

		if (path->pc == join->pc && path->frame == join->frame)
			return SIM_AT_JOIN;
		stop = --*fuel < 0 ? SIM_OUT_OF_FUEL : step(warp, path->pc);
	}
	return stop;
}

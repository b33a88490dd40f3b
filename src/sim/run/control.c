/* Takes a warp's active lanes through what may stop or part them. */
#include "src/sim/run/inline.h"

/* The lanes wait only if all of them have a reason to. */
static enum sim_stop run_effect(struct sim_warp *warp,
				const struct sim_insn *insn)
{
	enum sim_stop least = SIM_FAULTED;

	warp->is_used = true;
	for_each_lane(lane, warp->active) {
		enum sim_stop stop =
			insn->mnemonic->form->effect(&warp->lanes[lane], insn);

		if (stop == SIM_FAULTED)
			return stop;
		least = SIM_MIN(least, stop);
	}
	sim_move_lanes(warp, warp->active, insn + 1);
	return least;
}

static void count_behind(struct sim_warp *warp, const struct sim_insn *insn,
			 uint32_t lanes)
{
	SIM_COUNT(warp->lanes, instructions,
		  (int64_t)insn->e * __builtin_popcount(lanes));
}

static bool is_join(const struct sim_warp *warp, const struct sim_insn *pc)
{
	const struct sim_join *join = &warp->joins[warp->join];

	return pc == join->pc &&
	       sim_path_of(warp, warp->active)->frame == join->frame;
}

enum sim_stop sim_run_jump(struct sim_warp *warp, const struct sim_insn *insn,
			   uint32_t takers)
{
	uint32_t others = warp->active & ~takers, arrived;

	count_behind(warp, insn, takers);
	if (!takers || !others) {
		sim_move_lanes(warp, warp->active,
			       takers ? insn->target : insn + 1);
		return SIM_GO_ON;
	}
	sim_diverge(warp, insn);
	arrived = is_join(warp, insn->target) ? takers :
		  is_join(warp, insn + 1)     ? others :
						0;
	sim_split_lanes(warp, takers, insn->target, insn + 1);
	if (!arrived)
		return SIM_DIVERGED;
	/* They have only to wait, so there is no choice of which go first. */
	sim_arrive_at_join(warp, arrived);
	warp->active &= ~arrived;
	return SIM_GO_ON;
}

/* Those of @lanes that have the same bits under @mask as the first. */
static uint32_t like_the_first(const struct sim_warp *warp, uint32_t lanes,
			       sim_slot slot, uint64_t mask)
{
	const uint64_t *row = sim_row(warp, sim_path_of(warp, lanes), slot);
	uint64_t first = row[__builtin_ctz(lanes)];

	for_each_lane(lane, lanes)
		if ((row[lane] ^ first) & mask)
			lanes &= ~(1U << lane);
	return lanes;
}

/* Each of these moves some of @lanes on, and returns which; 0 after a fault. */

static uint32_t run_switch(struct sim_warp *warp, const struct sim_insn *insn,
			   uint32_t lanes)
{
	uint32_t index = SLOT(sim_first_of(warp, lanes), insn->a);

	lanes = like_the_first(warp, lanes, insn->a, UINT32_MAX);
	if (lanes != warp->active && lanes & warp->active & -warp->active)
		sim_diverge(warp, insn);
	sim_move_lanes(warp, lanes, insn + 1 + SIM_MIN(index, U32(insn->b)));
	return lanes;
}

static void pass_arguments(struct sim_warp *warp, uint32_t lanes,
			   const struct sim_path *caller)
{
	const struct sim_function *callee = sim_first_of(warp, lanes)->function;
	const struct sim_path *path = sim_path_of(warp, lanes);
	const struct sim_call *call = caller->pc->call;
	sim_slot params = SIM_FIRST_RESULT_SLOT + callee->result_slots;

	for (uint32_t i = 0; i < callee->constant_count; i++)
		sim_fill_row(sim_row(warp, path, i - callee->constant_count),
			     callee->constants[i], lanes);
	for (uint32_t i = 0;
	     i < SIM_MIN(call->argument_count, callee->param_slots); i++)
		sim_copy_row(sim_row(warp, path, params + i),
			     sim_row(warp, caller,
				     call->slots[call->result_count + i]),
			     lanes);
}

static uint32_t run_call(struct sim_warp *warp, const struct sim_insn *insn,
			 uint32_t lanes)
{
	struct sim_path caller = *sim_path_of(warp, lanes);
	struct sim_thread *first = sim_first_of(warp, lanes);
	struct sim_function *callee = insn->call->callee;

	if (!callee) {
		callee = sim_function_at(first, SLOT(first, insn->a));
		lanes = like_the_first(warp, lanes, insn->a, UINT64_MAX);
	}
	if (!callee)
		return 0;
	if (lanes != warp->active && lanes & warp->active & -warp->active)
		sim_diverge(warp, insn);
	warp->is_used = true;
	for_each_lane(lane, lanes) {
		struct sim_thread *thread = &warp->lanes[lane];
		uint64_t frame;

		if (!sim_has_room(thread, callee, thread->stride) &&
		    !sim_make_room(thread, callee))
			return 0;
		frame = sim_push_frame(thread, insn, callee, thread->stride);
		SLOT(thread, SIM_FRAME_SLOT) = frame;
	}
	sim_move_lanes(warp, lanes, callee->entry);
	pass_arguments(warp, lanes, &caller);
	return lanes;
}

static uint32_t run_return(struct sim_warp *warp, const struct sim_insn *insn,
			   uint32_t lanes)
{
	struct sim_path callee = *sim_path_of(warp, lanes);
	const struct sim_thread *first = sim_first_of(warp, lanes);
	const struct sim_insn *call = first->frames[first->depth - 1].call;
	uint32_t count = SIM_MIN(call->call->result_count,
				 first->function->result_slots);

	for_each_lane(lane, lanes) {
		struct sim_thread *thread = &warp->lanes[lane];

		if (thread->frames[thread->depth - 1].call == call)
			sim_pop_frame(thread, thread->stride);
		else
			lanes &= ~(1U << lane);
	}
	count_behind(warp, insn, lanes);
	sim_move_lanes(warp, lanes, call + 1);
	for (uint32_t i = 0; i < count; i++)
		sim_copy_row(sim_row(warp, sim_path_of(warp, lanes),
				     call->call->slots[i]),
			     sim_row(warp, &callee, SIM_FIRST_RESULT_SLOT + i),
			     lanes);
	return lanes;
}

static enum sim_stop
in_groups(struct sim_warp *warp, const struct sim_insn *insn,
	  uint32_t (*run)(struct sim_warp *, const struct sim_insn *, uint32_t))
{
	uint32_t moved = 0;

	for (uint32_t rest = warp->active; rest; rest &= ~moved) {
		moved = run(warp, insn, rest);
		if (!moved)
			return SIM_FAULTED;
	}
	return moved == warp->active ? SIM_GO_ON : SIM_DIVERGED;
}

enum sim_stop sim_run_control(struct sim_warp *warp,
			      const struct sim_insn *insn)
{
	struct sim_thread *first = sim_first_of(warp, warp->active);

	sim_move_lanes(warp, warp->active, insn);
	switch (insn->op) {
	case SIM_OP_EFFECT:
		return run_effect(warp, insn);
	case SIM_OP_COLLECTIVE:
		return SIM_AT_COLLECTIVE;
	case SIM_OP_SWITCH:
		return in_groups(warp, insn, run_switch);
	case SIM_OP_CALL:
		return in_groups(warp, insn, run_call);
	case SIM_OP_RETURN:
		return first->depth ? in_groups(warp, insn, run_return) :
				      SIM_EXITED;
	case SIM_OP_EXIT:
		return SIM_EXITED;
	default:
		return sim_fault(first, CUDA_ERROR_LAUNCH_FAILED, "trap");
	}
}

/* Brings lanes that diverged back together. Join 0 stands for none. */
#include "src/sim/run/machine.h"

static struct sim_join meeting_point(struct sim_thread *thread,
				     const struct sim_insn *insn,
				     struct sim_function *function,
				     uint32_t depth)
{
	uint32_t index;

	if (insn->op == SIM_OP_CALL)
		return (struct sim_join){ .pc = insn + 1, .depth = depth };
	if (!function->joins)
		function->joins = sim_postdominators(function);
	if (!function->joins) {
		sim_fault_host_memory(thread);
		return (struct sim_join){ 0 };
	}
	index = function->joins[insn - function->code];
	if (index < function->length)
		return (struct sim_join){ .pc = &function->code[index],
					  .depth = depth };
	if (!depth)
		return (struct sim_join){ 0 };
	return (struct sim_join){ .pc = thread->frames[depth - 1].call + 1,
				  .depth = depth - 1 };
}

void sim_diverge(struct sim_warp *warp, const struct sim_insn *insn,
		 struct sim_function *function, uint32_t depth)
{
	struct sim_thread *first = &warp->lanes[__builtin_ctz(warp->active)];
	const struct sim_join *outer = &warp->joins[first->join];
	struct sim_join join = meeting_point(first, insn, function, depth);
	unsigned int index = __builtin_ctzll(~(warp->joins_used | 1));

	if (!join.pc || index >= SIM_MAX_JOINS ||
	    (join.pc == outer->pc && join.depth == outer->depth))
		return;
	join.members = warp->active;
	join.parent = first->join;
	join.level = outer->level + 1;
	warp->joins[index] = join;
	warp->joins_used |= 1ULL << index;
	for_each_lane(lane, warp->active)
		warp->lanes[lane].join = index;
}

static void complete_if_ready(struct sim_warp *warp, unsigned int index)
{
	const struct sim_join *join = &warp->joins[index];

	if (join->members & warp->live & ~join->arrived)
		return;
	for_each_lane(lane, join->arrived)
		warp->lanes[lane].join = join->parent;
	warp->parked &= ~join->arrived;
	warp->joins_used &= ~(1ULL << index);
}

void sim_arrive_at_join(struct sim_warp *warp)
{
	unsigned int index = warp->lanes[__builtin_ctz(warp->active)].join;

	warp->joins[index].arrived |= warp->active;
	warp->parked |= warp->active;
	complete_if_ready(warp, index);
}

void sim_review_joins(struct sim_warp *warp)
{
	for (uint64_t rest = warp->joins_used; rest; rest &= rest - 1)
		complete_if_ready(warp, __builtin_ctzll(rest));
}

void sim_forget_joins(struct sim_warp *warp)
{
	if (!warp->joins_used)
		return;
	for_each_lane(lane, warp->live)
		warp->lanes[lane].join = 0;
	warp->joins_used = warp->parked = 0;
}

/* Brings lanes that diverged back together. Join 0 stands for none. */
#include <stdatomic.h>
#include <stdlib.h>

#include "src/sim/run/machine.h"

/* Of two executors that work them out at once, one has its own dropped. */
static const uint32_t *postdominators_of(struct sim_function *function)
{
	uint32_t *known = function->joins, *found;

	if (known)
		return known;
	found = sim_postdominators(function);
	if (atomic_compare_exchange_strong(&function->joins, &known, found))
		return found;
	free(found);
	return known;
}

static struct sim_join meeting_point(struct sim_thread *thread,
				     const struct sim_insn *insn)
{
	struct sim_function *function = thread->function;
	size_t frame = sim_path_of(thread->warp, thread->warp->active)->frame;
	const struct sim_frame *caller;
	const uint32_t *joins;
	uint32_t index;

	if (insn->op == SIM_OP_CALL)
		return (struct sim_join){ .pc = insn + 1, .frame = frame };
	joins = postdominators_of(function);
	if (!joins) {
		sim_fault_host_memory(thread);
		return (struct sim_join){ 0 };
	}
	index = joins[insn - function->code];
	if (index < function->length)
		return (struct sim_join){ .pc = &function->code[index],
					  .frame = frame };
	if (!thread->depth)
		return (struct sim_join){ 0 };
	caller = &thread->frames[thread->depth - 1];
	return (struct sim_join){ .pc = caller->call + 1,
				  .frame = frame - (size_t)caller->distance *
							   thread->stride };
}

void sim_diverge(struct sim_warp *warp, const struct sim_insn *insn)
{
	const struct sim_join *outer = &warp->joins[warp->join];
	struct sim_join join =
		meeting_point(sim_first_of(warp, warp->active), insn);
	unsigned int index = __builtin_ctzll(~U64(warp->joins_used | 1));

	if (!join.pc || index >= SIM_MAX_JOINS ||
	    (join.pc == outer->pc && join.frame == outer->frame))
		return;
	join.members = warp->active;
	join.level = outer->level + 1;
	warp->joins[index] = join;
	warp->joins_used |= 1U << index;
	warp->join = index;
}

/* Among equals, it is that of the lane @favourite. */
unsigned int sim_innermost_join(const struct sim_warp *warp, uint32_t lanes,
				uint32_t favourite)
{
	unsigned int best = 0, best_rank = 0;

	for_each_lane(index, warp->joins_used) {
		const struct sim_join *join = &warp->joins[index];
		unsigned int rank =
			2 * join->level + !!(join->members & favourite);

		if (join->members & lanes && rank > best_rank) {
			best = index;
			best_rank = rank;
		}
	}
	return best;
}

static void complete_if_ready(struct sim_warp *warp, unsigned int index)
{
	const struct sim_join *join = &warp->joins[index];

	if (join->members & warp->live & ~join->arrived)
		return;
	warp->parked &= ~join->arrived;
	warp->joins_used &= ~(1U << index);
}

void sim_arrive_at_join(struct sim_warp *warp, uint32_t lanes)
{
	warp->joins[warp->join].arrived |= lanes;
	warp->parked |= lanes;
	complete_if_ready(warp, warp->join);
}

void sim_review_joins(struct sim_warp *warp)
{
	for_each_lane(index, warp->joins_used)
		complete_if_ready(warp, index);
}

void sim_forget_joins(struct sim_warp *warp)
{
	warp->joins_used = warp->parked = 0;
}

/* Barriers of a block: their order, and the threads that disagree on one. */
#include "src/sim/check/check.h"
#include "src/sim/check/findings.h"
#include "src/sim/check/order.h"

/* Only barrier without .aligned lets threads meet from different places. */
static bool is_aligned(const struct sim_insn *insn)
{
	return HAS(insn->mnemonic, aligned) ||
	       !strcmp(insn->mnemonic->form->opcodes, "bar");
}

static void report(struct sim_thread *waiter, struct sim_thread *other,
		   const char *role, const char *message)
{
	struct sim_party parties[2];

	if (sim_count_again(waiter, SIM_CHECK_SYNC, sim_pc(waiter),
			    sim_pc(other)))
		return;
	parties[0] = sim_party_now("barrier", waiter, sim_pc(waiter));
	parties[1] = sim_party_now(role, other, sim_pc(other));
	sim_report(waiter, SIM_CHECK_SYNC, parties, 2, "%s", message);
	sim_release_party(&parties[1]);
}

static bool agree(struct sim_thread *first, struct sim_thread *other)
{
	if (sim_pc(first) != sim_pc(other))
		report(first, other, "other barrier",
		       "threads of a block meet at different barriers");
	return sim_pc(first) == sim_pc(other);
}

/*
 * Warps that give a count of threads are meant to come from anywhere. So are
 * those of code from before sm_70, where a barrier is a matter of whole warps.
 */
static void compare_places(struct sim_warp *warp, uint32_t lanes,
			   struct sim_thread **first_of_block)
{
	struct sim_thread *first = &warp->lanes[__builtin_ctz(lanes)];

	for_each_lane(lane, lanes)
		if (!agree(first, &warp->lanes[lane]))
			break;
	if (U32(SLOT(first, sim_pc(first)->b)) ||
	    first->grid->launch.kernel->program->oldest_target < 70)
		return;
	if (*first_of_block)
		agree(*first_of_block, first);
	else
		*first_of_block = first;
}

void sim_check_arrival(struct sim_warp *warp, uint32_t lanes,
		       unsigned int barrier)
{
	const struct sim_thread *first = &warp->lanes[__builtin_ctz(lanes)];

	if (sim_checks(first, SIM_CHECK_RACE) &&
	    HAS(sim_pc(first)->mnemonic, arrive))
		sim_order_arrival(warp, lanes, barrier);
	if (sim_checks(first, SIM_CHECK_SYNC) && is_aligned(sim_pc(first)))
		compare_places(warp, lanes,
			       &warp->block->checks->first_at[barrier]);
}

static struct sim_thread *first_exited(struct sim_block *block)
{
	for (uint32_t i = 0; i < block->warp_count; i++) {
		uint32_t left = block->grid->block_threads - i * SIM_WARP_SIZE;
		uint32_t gone = sim_low_bits(SIM_MIN(left, SIM_WARP_SIZE)) &
				~block->warps[i].live;

		if (gone)
			return &block->warps[i].lanes[__builtin_ctz(gone)];
	}
	return NULL;
}

void sim_check_opening(struct sim_block *block, unsigned int barrier)
{
	struct sim_thread *waiter = block->checks->first_at[barrier];
	struct sim_thread *exited = waiter ? first_exited(block) : NULL;

	if (exited)
		report(waiter, exited, "exit",
		       "some threads of a block never reach its barrier");
	block->checks->first_at[barrier] = NULL;
	if (sim_checks(block->threads, SIM_CHECK_RACE))
		sim_order_opening(block, barrier);
}

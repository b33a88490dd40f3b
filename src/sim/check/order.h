/* Happens-before, by the rules of PTX's memory model. */
#ifndef SIM_ORDER_H
#define SIM_ORDER_H

#include "src/sim/check/knowledge.h"
#include "src/sim/check/state.h"

/* What a strong access acquires, before it is checked; and releases, after. */
void sim_order_read(const struct sim_touch *touch);
void sim_order_write(const struct sim_touch *touch);
/* For a barrier of the block: lanes that go on at once, and its opening. */
void sim_order_arrival(struct sim_warp *warp, uint32_t lanes,
		       unsigned int barrier);
void sim_order_opening(struct sim_block *block, unsigned int barrier);
void sim_release_signals(struct sim_signals *signals);

/* Lanes in lockstep keep each other's order, and so count as the first. */
static inline struct sim_thread_checks *
sim_actor_of(const struct sim_thread *thread)
{
	return thread->grid->schedule == SIM_LOCKSTEP ?
		       thread->warp->lanes->checks :
		       thread->checks;
}

/* The present of some lanes. */
static inline struct sim_epoch sim_epoch_of(const struct sim_warp *warp,
					    uint32_t lanes)
{
	const struct sim_block *block = warp->block;

	return (struct sim_epoch){ block->checks->serial, warp->index, lanes,
				   block->checks->clock };
}

/* Those of a thread that are in program order with it. */
static inline uint32_t sim_own_lanes(const struct sim_thread *thread)
{
	return thread->grid->schedule == SIM_LOCKSTEP ? UINT32_MAX :
							1U << thread->lane;
}

/* Bulk copies are made by one lane of the copy engine for each mbarrier. */
static inline struct sim_epoch sim_bulk_epoch(const struct sim_warp *warp,
					      const void *mbarrier)
{
	struct sim_epoch epoch = sim_epoch_of(
		warp, 1U << (uintptr_t)mbarrier / 8 % SIM_WARP_SIZE);

	epoch.warp = SIM_COPY_ENGINE;
	return epoch;
}

#endif

/* The commonest atomic, a relaxed integer sum, for a warp's lanes at once. */
#include "src/sim/run/inline.h"
#include "src/sim/run/space.h"

static bool is_plain_sum(const struct sim_warp *warp,
			 const struct sim_mnemonic *mnemonic)
{
	return HAS(mnemonic, add) && !sim_is_float(mnemonic->type) &&
	       !HAS(mnemonic, acquire) && !HAS(mnemonic, release) &&
	       !HAS(mnemonic, acq_rel) && !warp->block->checks &&
	       !warp->block->grid->weak;
}

static bool is_shared(const struct sim_region *region)
{
	return region->kind == SIM_STATIC_SHARED ||
	       region->kind == SIM_DYNAMIC_SHARED;
}

/* Shared memory, or the context's own global memory; or else NULL. */
static const struct sim_region *usual_region(struct sim_thread *thread,
					     const struct sim_insn *insn)
{
	const struct sim_region *region = sim_region_for(
		thread, SLOT(thread, insn->a), insn->mnemonic->space);

	return region && (is_shared(region) ||
			  (region->kind < SIM_CONST_VARIABLE &&
			   region->owner == thread->grid->machine)) ?
		       region :
		       NULL;
}

/* Only the block's own executor can reach shared memory. */
#define ADD(type)                                                           \
	for_each_lane(lane, lanes) {                                        \
		SIM_ALIASING(type) *at = (void *)(host + (a[lane] - base)); \
		type old, addend = b[lane];                                 \
                                                                            \
		if (shared)                                                 \
			*at = (old = *at) + addend;                         \
		else                                                        \
			old = __atomic_fetch_add(at, addend,                \
						 __ATOMIC_ACQ_REL);         \
		d[lane] = old;                                              \
	}

bool sim_tally(struct sim_warp *warp, const struct sim_insn *insn)
{
	uint32_t lanes = warp->active;
	const struct sim_path *path = sim_path_of(warp, lanes);
	const uint64_t *a = sim_row(warp, path, insn->a);
	const uint64_t *b = sim_row(warp, path, insn->b);
	uint64_t *d = sim_row(warp, path, insn->d), base, bound;
	unsigned int size = sim_type_size(insn->mnemonic->type);
	const struct sim_region *region;
	uint8_t *host;
	bool shared;

	if (!is_plain_sum(warp, insn->mnemonic))
		return false;
	region = usual_region(sim_first_of(warp, lanes), insn);
	if (!region)
		return false;
	base = region->base;
	bound = sim_bound(region, true);
	/* A thread that adds 0 may be waiting for another. */
	for_each_lane(lane, lanes)
		if (!sim_is_within(bound, a[lane] - base, size, true) ||
		    !U32(b[lane]))
			return false;
	host = region->host;
	shared = is_shared(region);
	if (size == sizeof(uint32_t))
		ADD(uint32_t)
	else
		ADD(uint64_t)
	for_each_lane(lane, warp->is_used ? lanes : 0)
		warp->lanes[lane].poll.insn = NULL;
	warp->block->executor->progress++;
	warp->block->executor->worked = true;
	return true;
}

/* The lanes that a vector interpreter runs together. */
#ifndef SIM_BATCH_H
#define SIM_BATCH_H

#include "src/sim/run/inline.h"

/* Each interpreter defines VECTOR_TARGET, the attributes of its functions. */
#define VECTOR_INLINE SIM_INLINE VECTOR_TARGET

#define ROW_OF(name) _Alignas(SIM_ROW_ALIGN) uint64_t name[SIM_WARP_SIZE]

struct batch {
	struct sim_warp *warp;
	uint64_t *frame;
	const struct sim_region **last_regions;
	uint32_t lanes;
	bool is_whole; /* no other lane has anything in these rows */
	/* Unless it is whole: all ones in each of its lanes, and else 0. */
	uint64_t *mask;
};

SIM_INLINE uint64_t *row(const struct batch *batch, sim_slot slot)
{
	return batch->frame + (ptrdiff_t)slot * SIM_WARP_SIZE;
}

/* What makes an offset in a region from a lane's address. */
struct span {
	uint64_t shift, width;
	uint64_t
		last; /* the greatest valid offset; negative if there is none */
};

SIM_INLINE struct span span_of(const struct sim_insn *access,
			       const struct sim_region *region, bool writes)
{
	uint64_t size = access->access.size;

	return (struct span){
		access->b - region->base,
		access->access.wraps ? UINT32_MAX : UINT64_MAX,
		(sim_bound(region, writes) - (writes ? size : 1)) & -size
	};
}

/* "offset | (last - offset)" has one of these set if the offset is invalid. */
SIM_INLINE uint64_t bad_bits(const struct sim_insn *access)
{
	return 1ULL << 63 | (access->access.size - 1);
}

#endif

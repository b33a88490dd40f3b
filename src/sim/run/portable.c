/* The vector interpreter for any processor, as the compiler makes it. */
#include "src/sim/run/batch.h"

SIM_INLINE uint32_t lanes_unlike(const uint64_t *values, uint64_t value)
{
	uint32_t lanes = 0;

	for (int lane = 0; lane < SIM_WARP_SIZE; lane++)
		lanes |= (uint32_t)(values[lane] != value) << lane;
	return lanes;
}

SIM_INLINE void make_mask(uint64_t *mask, uint32_t lanes)
{
	for (int lane = 0; lane < SIM_WARP_SIZE; lane++)
		mask[lane] = -U64(lanes >> lane & 1);
}

#define VECTOR_TARGET
#define run_by_hand(batch, insn) false
#define test_by_hand(batch, insn, yeas) false
#include "src/sim/run/vector.h"

enum sim_stop sim_run_vectors(struct sim_warp *warp, int64_t *fuel)
{
	return run(warp, fuel);
}

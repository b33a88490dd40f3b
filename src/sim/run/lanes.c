/* Where a warp's lanes are, and their rows of registers. */
#include "src/sim/run/inline.h"

void sim_move_lanes(struct sim_warp *warp, uint32_t lanes,
		    const struct sim_insn *pc)
{
	const struct sim_thread *first = sim_first_of(warp, lanes);
	size_t frame = first->r - first->lane - warp->slots;

	sim_add_path(warp, (struct sim_path){ pc, frame, lanes });
}

void sim_split_lanes(struct sim_warp *warp, uint32_t takers,
		     const struct sim_insn *target, const struct sim_insn *next)
{
	size_t frame = sim_path_of(warp, takers)->frame;

	sim_add_path(warp, (struct sim_path){ target, frame, takers });
	sim_add_path(warp,
		     (struct sim_path){ next, frame, warp->active & ~takers });
}

void sim_step_lanes(struct sim_warp *warp, uint32_t lanes)
{
	if (warp->path_count == 1 && lanes == warp->launched) {
		warp->paths->pc++;
		return;
	}
	while (lanes) {
		const struct sim_path *path = sim_path_of(warp, lanes);
		uint32_t moved = path->lanes & lanes;

		sim_move_lanes(warp, moved, path->pc + 1);
		lanes &= ~moved;
	}
}

void sim_fill_row(uint64_t *row, uint64_t value, uint32_t lanes)
{
	if (lanes != SIM_ALL_LANES)
		for_each_lane(lane, lanes)
			row[lane] = value;
	else
#pragma GCC unroll 32
		for (int lane = 0; lane < SIM_WARP_SIZE; lane++)
			row[lane] = value;
}

void sim_copy_row(uint64_t *to, const uint64_t *from, uint32_t lanes)
{
	if (lanes != SIM_ALL_LANES)
		for_each_lane(lane, lanes)
			to[lane] = from[lane];
	else
		memmove(to, from, SIM_WARP_SIZE * sizeof(*to));
}

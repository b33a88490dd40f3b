/* Finds conflicting accesses that nothing orders. */
#ifndef SIM_RACE_H
#define SIM_RACE_H

#include "src/sim/check/state.h"

/* Compares an access to shared or global memory with the earlier ones. */
void sim_look_for_race(const struct sim_touch *touch);
/* The same for plain loads by many lanes, at these offsets in @like's region.
 */
void sim_look_for_read_races(const struct sim_touch *like, uint32_t lanes,
			     const uint64_t offsets[SIM_WARP_SIZE]);

#endif

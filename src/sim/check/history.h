/* Where the race check keeps its records of accesses. */
#ifndef SIM_HISTORY_H
#define SIM_HISTORY_H

#include "src/sim/check/state.h"

/* So many bytes have one history. */
#define WORD 4

struct sim_record {
	const struct sim_insn *insn;
	uint32_t block, lanes, time, next;
	uint8_t warp, bytes, traits;
	uint8_t length; /* of the list from here on, at most */
};

/* NULL without memory, or if there is none and it is not to be made. */
struct sim_history *sim_global_history(struct sim_grid_checks *checks,
				       uint64_t address, bool create);
/* Records move when this grows them, so it comes before a list is walked. */
bool sim_reserve_record(struct sim_grid_checks *checks);
/* Gives back the records of a block's shared memory. */
void sim_clear_shared_histories(struct sim_block *block);

static inline void sim_remove_record(struct sim_grid_checks *checks,
				     uint32_t *link)
{
	uint32_t index = *link;

	*link = checks->records[index].next;
	checks->records[index].next = checks->free_record;
	checks->free_record = index;
}

#endif

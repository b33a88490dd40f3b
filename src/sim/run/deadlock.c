/* Notices when every thread of a machine waits for another. */
#include "src/sim/run/machine.h"

/* How long all warps must be stuck on locks for that to be a deadlock. */
#define DEADLOCK_PATIENCE 2000000000

/* Each lane counts, since one that computes or sleeps may hold the lock. */
static bool is_stalled(const struct sim_warp *warp, uint64_t progress)
{
	uint32_t stalled = warp->stalled_at == progress ? warp->stalled : 0;

	return !(warp->live & ~(stalled | warp->waiting | warp->parked));
}

static bool all_stalled(const struct sim_machine *machine)
{
	for (const struct sim_grid *grid = machine->grids; grid;
	     grid = grid->next)
		for (const struct sim_block *block = grid->blocks; block;
		     block = block->next)
			for_each_lane(i, block->live_warps)
				if (!is_stalled(&block->warps[i],
						machine->lead.progress))
					return false;
	return true;
}

static void watch_the_clock(struct sim_machine *machine)
{
	if (machine->quiet_progress != machine->lead.progress) {
		machine->quiet_progress = machine->lead.progress;
		machine->quiet_since = 0;
	} else if (!machine->quiet_since) {
		machine->quiet_since = sim_now(&machine->lead);
	} else if (sim_now(&machine->lead) - machine->quiet_since >
			   DEADLOCK_PATIENCE &&
		   all_stalled(machine)) {
		sim_fault_deadlock(
			machine, NULL,
			"every thread waits or spins on a lock or flag that no "
			"running thread changes");
	}
}

/*
 * Finds a deadlock without the clock: all threads wait, the host makes as many
 * queries as the settings allow, and each thread then looks again in vain.
 */
static void watch_the_host(struct sim_machine *machine)
{
	uint64_t queries = __atomic_load_n(&machine->queries, __ATOMIC_ACQUIRE);

	if (machine->quiet_progress != machine->lead.progress) {
		machine->quiet_progress = machine->lead.progress;
		machine->last_query = 0;
		machine->last_look = false;
	}
	if (!machine->grids || !all_stalled(machine))
		return;
	if (machine->last_look) {
		sim_fault_deadlock(machine, NULL,
				   "every thread waits, and the host has "
				   "answered none within PTXIO_SIM_PATIENCE");
	} else if (!machine->last_query) {
		machine->last_query = queries + machine->settings->patience;
	} else if (queries >= machine->last_query) {
		/* This forgets which lanes were found stuck. */
		machine->quiet_progress = ++machine->lead.progress;
		machine->last_look = true;
	}
}

void sim_watch_for_deadlock(struct sim_machine *machine)
{
	if (machine->settings->patience)
		watch_the_host(machine);
	else
		watch_the_clock(machine);
}

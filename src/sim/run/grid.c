/* Keeps as many blocks resident as a GPU would, and gives their warps turns. */
#include <stdlib.h>

#include "src/sim/check/check.h"
#include "src/sim/run/weak.h"

void sim_machine_init(struct sim_machine *machine,
		      const struct sim_settings *settings)
{
	*machine = (struct sim_machine){ .settings = settings,
					 .lock = PTHREAD_MUTEX_INITIALIZER,
					 .output.lock =
						 PTHREAD_MUTEX_INITIALIZER };
	sim_executor_init(&machine->lead, machine, 0);
}

static void remove_block(struct sim_block **place)
{
	struct sim_block *block = *place;

	*place = block->next;
	sim_remove_block(block);
}

void sim_start_grid(struct sim_machine *machine, struct sim_grid *grid)
{
	const struct sim_launch *launch = &grid->launch;
	struct sim_grid **last = &machine->grids;

	while (*last)
		last = &(*last)->next;
	*last = grid;
	grid->machine = machine;
	grid->id = ++machine->grid_serial;
	grid->block_count =
		(uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
	grid->block_threads =
		launch->block[0] * launch->block[1] * launch->block[2];
	grid->schedule = machine->settings->schedule;
	if (grid->schedule == SIM_AUTO)
		grid->schedule = launch->kernel->program->oldest_target < 70 ?
					 SIM_LOCKSTEP :
					 SIM_INDEPENDENT;
	grid->in_any_order = !machine->settings->repeats && !machine->checks;
	if (machine->settings->stats_file)
		grid->counts = &grid->own_counts;
	sim_choose_interpreters(grid);
	machine->lead.progress++;
	if (machine->checks && !sim_start_grid_checks(grid))
		sim_fault_grid_memory(grid);
	if (machine->settings->weak_memory) {
		grid->weak = sim_weak_create();
		if (!grid->weak)
			sim_fault_grid_memory(grid);
	}
}

void sim_stop_grid(struct sim_grid *grid)
{
	struct sim_machine *machine = grid->machine;
	struct sim_grid **place = &machine->grids;

	while (grid->blocks)
		remove_block(&grid->blocks);
	sim_free_spare_blocks(grid);
	while (*place != grid)
		place = &(*place)->next;
	*place = grid->next;
	free(grid->weak);
	if (grid->checks)
		sim_end_grid_checks(grid);
	sim_note_full_heap(grid);
	grid->finished = true;
	if (grid->counts)
		sim_write_counts(grid->counts, machine->settings->stats_file);
}

/* The blocks of a cooperative launch wait for each other, so all must run. */
static bool has_room_for_block(const struct sim_grid *grid)
{
	return grid->blocks_started < grid->block_count &&
	       (grid->launch.workspace ||
		grid->machine->resident_warps + sim_warps_per_block(grid) <=
			SIM_RESIDENT_WARPS);
}

/* One at a time, so that short blocks reuse warm memory. */
static void admit_block(struct sim_grid *grid)
{
	struct sim_block **last = &grid->blocks;

	if (grid->machine->fault || !has_room_for_block(grid))
		return;
	while (*last)
		last = &(*last)->next;
	*last = sim_admit_block(grid);
}

static uint64_t run_blocks(struct sim_grid *grid)
{
	struct sim_executor *lead = &grid->machine->lead;
	struct sim_block **place = &grid->blocks;
	uint64_t wake = SIM_NEVER, work = lead->work;

	while (*place && !grid->machine->fault) {
		uint64_t block_wake = sim_run_block(lead, *place);

		if ((*place)->live_warps) {
			wake = SIM_MIN(wake, block_wake);
			place = &(*place)->next;
		} else {
			remove_block(place);
			wake = 0;
		}
	}
	grid->work += lead->work - work;
	return has_room_for_block(grid) ? 0 : wake;
}

/* While blocks follow each other in the places that there are, none is added.
 */
static uint64_t run_grid(struct sim_grid *grid)
{
	uint64_t started = grid->blocks_started;

	if (!sim_share_grid(grid)) {
		admit_block(grid);
		return run_blocks(grid);
	}
	if (grid->blocks_started == started)
		admit_block(grid);
	return 0;
}

uint64_t sim_run_round(struct sim_machine *machine)
{
	uint64_t wake = SIM_NEVER;

	machine->lead.now = 0;
	machine->lead.worked = false;
	for (struct sim_grid *grid = machine->grids, *next; grid; grid = next) {
		uint64_t grid_wake = run_grid(grid);

		next = grid->next;
		wake = SIM_MIN(wake, grid_wake);
		if (machine->fault)
			return 0;
		if (!grid->blocks &&
		    grid->blocks_started >= grid->block_count) {
			if (grid->weak)
				sim_weak_drain(grid->weak);
			sim_stop_grid(grid);
		}
	}
	sim_watch_for_deadlock(machine);
	return wake;
}

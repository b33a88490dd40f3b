/*
 * Runs a grid's blocks on several cores, a short shift at a time. Each executor
 * takes the block at the front of the grid's list, gives it a turn, and puts it
 * at the back. Between shifts the helpers hold nothing, so the rest of the
 * simulator sees one thread.
 */
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "src/sim/run/machine.h"

/* In warps' instructions. Shorter grids stay on one core, and repeat exactly.
 */
#define WORTH_SHARING 20000
/* Short blocks follow each other for so long without going back to the list. */
#define WORK_OF_A_TURN 10000

/* In nanoseconds: */
#define SHIFT 2000000
#define LONGEST_IDLING 100000
/* For so long after a thread has waited for the host, it is left a core. */
#define HOST_IS_BUSY 20000000

#define CACHE_LINE 64

struct helper {
	_Alignas(CACHE_LINE) struct sim_executor executor;
	pthread_t thread;
};

struct sim_crew {
	/* For all of this, and for the lists of the grid that is shared. */
	pthread_mutex_t lock;
	pthread_cond_t called, left;
	struct sim_grid *grid; /* while helpers may join its shift */
	struct sim_block **last;
	uint64_t shift_end;
	_Atomic uint64_t shift; /* counts them */
	unsigned int size, wanted;
	_Atomic unsigned int working;
	bool dismissed;
	struct helper helpers[];
};

/* Puts @block back, if there is one, and returns the next that needs a turn. */
static struct sim_block *exchange(struct sim_crew *crew, struct sim_grid *grid,
				  struct sim_block *block, bool wants_another)
{
	pthread_mutex_lock(&crew->lock);
	if (block && block->live_warps) {
		block->next = NULL;
		*crew->last = block;
		crew->last = &block->next;
	} else if (block) {
		sim_remove_block(block);
	}
	block = wants_another ? grid->blocks : NULL;
	if (block)
		grid->blocks = block->next;
	else if (wants_another && grid->blocks_started < grid->block_count)
		block = sim_admit_block(grid);
	if (!grid->blocks)
		crew->last = &grid->blocks;
	pthread_mutex_unlock(&crew->lock);
	return block;
}

static void give_turn(struct sim_executor *executor, struct sim_block *block)
{
	uint64_t work = executor->work, index;

	do {
		index = block->index;
		sim_run_block(executor, block);
	} while (executor->work - work < WORK_OF_A_TURN &&
		 !executor->machine->fault &&
		 (block->live_warps ? block->index != index :
				      sim_replace_block(block)));
}

/* An executor leaves early if it finds only blocks that wait. */
static void work_shift(struct sim_executor *executor, struct sim_grid *grid,
		       uint64_t end)
{
	struct sim_crew *crew = executor->machine->crew;
	struct sim_block *block = NULL;
	uint64_t now = sim_clock(), last_work = now;

	while ((block = exchange(crew, grid, block,
				 now < end &&
					 now < last_work + LONGEST_IDLING &&
					 !executor->machine->fault))) {
		uint64_t work = executor->work;

		executor->now = now;
		give_turn(executor, block);
		now = sim_clock();
		if (executor->work != work)
			last_work = now;
	}
}

/* The next shift, or the last helper, usually comes sooner than a wake-up. */
#define SPIN_WHILE(condition)                               \
	for (uint64_t until = sim_clock() + LONGEST_IDLING; \
	     (condition) && sim_clock() < until;)           \
	sched_yield()

/* Returns with the lock held, and with no grid once the crew is dismissed. */
static struct sim_grid *await_shift(struct sim_crew *crew, unsigned int index,
				    uint64_t last_shift)
{
	SPIN_WHILE(crew->shift == last_shift);
	pthread_mutex_lock(&crew->lock);
	while (!crew->dismissed && (crew->shift == last_shift || !crew->grid ||
				    index > crew->wanted))
		pthread_cond_wait(&crew->called, &crew->lock);
	return crew->grid;
}

static void *help(void *argument)
{
	struct sim_executor *executor = argument;
	struct sim_crew *crew = executor->machine->crew;
	struct sim_grid *grid;
	uint64_t shift = 0;

	while ((grid = await_shift(crew, executor->index, shift))) {
		uint64_t end = crew->shift_end;

		shift = crew->shift;
		crew->working++;
		pthread_mutex_unlock(&crew->lock);
		work_shift(executor, grid, end);
		pthread_mutex_lock(&crew->lock);
		if (!--crew->working)
			pthread_cond_signal(&crew->left);
		pthread_mutex_unlock(&crew->lock);
	}
	pthread_mutex_unlock(&crew->lock);
	return NULL;
}

static struct sim_crew *new_crew(unsigned int most)
{
	struct sim_crew *crew = aligned_alloc(
		CACHE_LINE, sizeof(*crew) + most * sizeof(*crew->helpers));

	if (crew)
		*crew = (struct sim_crew){ .lock = PTHREAD_MUTEX_INITIALIZER,
					   .called = PTHREAD_COND_INITIALIZER,
					   .left = PTHREAD_COND_INITIALIZER };
	return crew;
}

/*
 * Returns how many helpers there are, up to @wanted. They inherit the name, the
 * blocked signals and the rounding mode of the context's thread.
 */
static unsigned int hire(struct sim_machine *machine, unsigned int wanted)
{
	struct sim_crew *crew = machine->crew;

	if (!crew)
		machine->crew = crew = new_crew(machine->settings->workers - 1);
	while (crew && crew->size < wanted) {
		struct helper *helper = &crew->helpers[crew->size];

		sim_executor_init(&helper->executor, machine, crew->size + 1);
		if (pthread_create(&helper->thread, NULL, help,
				   &helper->executor))
			break;
		crew->size++;
	}
	return crew ? SIM_MIN(crew->size, wanted) : 0;
}

static unsigned int helpers_for(const struct sim_grid *grid)
{
	struct sim_executor *lead = &grid->machine->lead;
	uint64_t cores = grid->machine->settings->workers;
	uint64_t blocks = grid->block_count -
			  SIM_MIN(grid->blocks_started, grid->block_count);

	for (const struct sim_block *block = grid->blocks;
	     block && blocks < cores; block = block->next)
		blocks++;
	if (lead->host_awaited &&
	    sim_now(lead) < lead->host_awaited + HOST_IS_BUSY)
		cores--;
	return SIM_MAX(SIM_MIN(cores, blocks), 1) - 1;
}

static void begin_shift(struct sim_crew *crew, struct sim_grid *grid,
			unsigned int helpers)
{
	pthread_mutex_lock(&crew->lock);
	for (unsigned int i = 0; i < helpers; i++)
		crew->helpers[i].executor.progress =
			grid->machine->lead.progress;
	for (crew->last = &grid->blocks; *crew->last;)
		crew->last = &(*crew->last)->next;
	grid->is_shared = true;
	crew->grid = grid;
	crew->wanted = helpers;
	crew->shift_end = sim_clock() + SHIFT;
	crew->shift++;
	pthread_mutex_unlock(&crew->lock);
	pthread_cond_broadcast(&crew->called);
}

static void end_shift(struct sim_crew *crew, struct sim_grid *grid)
{
	SPIN_WHILE(crew->working);
	pthread_mutex_lock(&crew->lock);
	crew->grid = NULL;
	while (crew->working)
		pthread_cond_wait(&crew->left, &crew->lock);
	grid->is_shared = false;
	pthread_mutex_unlock(&crew->lock);
}

/* If any thread made progress, it comes to more than any warp stalled at. */
static void take_account(struct sim_crew *crew, struct sim_executor *lead,
			 uint64_t progress)
{
	for (unsigned int i = 0; i < crew->wanted; i++) {
		struct sim_executor *helper = &crew->helpers[i].executor;

		lead->progress += helper->progress - progress;
		lead->work += helper->work;
		lead->worked |= helper->worked;
		lead->host_awaited =
			SIM_MAX(lead->host_awaited, helper->host_awaited);
		helper->work = helper->worked = 0;
		sim_free_kept_blocks(helper);
	}
	lead->progress += lead->progress != progress;
	lead->now = 0;
	sim_free_kept_blocks(lead);
}

bool sim_share_grid(struct sim_grid *grid)
{
	struct sim_machine *machine = grid->machine;
	struct sim_executor *lead = &machine->lead;
	uint64_t progress = lead->progress, work = lead->work;
	unsigned int helpers;

	if (!grid->in_any_order || grid->work < WORTH_SHARING || machine->fault)
		return false;
	helpers = helpers_for(grid);
	helpers = helpers ? hire(machine, helpers) : 0;
	if (!helpers)
		return false;
	begin_shift(machine->crew, grid, helpers);
	work_shift(lead, grid, machine->crew->shift_end);
	end_shift(machine->crew, grid);
	take_account(machine->crew, lead, progress);
	grid->work = lead->work - work;
	return true;
}

void sim_dismiss_crew(struct sim_machine *machine)
{
	struct sim_crew *crew = machine->crew;

	if (!crew)
		return;
	pthread_mutex_lock(&crew->lock);
	crew->dismissed = true;
	pthread_cond_broadcast(&crew->called);
	pthread_mutex_unlock(&crew->lock);
	for (unsigned int i = 0; i < crew->size; i++)
		pthread_join(crew->helpers[i].thread, NULL);
	free(crew);
	machine->crew = NULL;
}

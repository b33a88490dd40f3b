/* Gives a warp its turn: chooses lanes, runs them, and sees why they stop. */
#include "src/sim/run/machine.h"

/* The length of a turn, in instructions. */
#define LONE_THREAD_FUEL 200000
#define WARP_FUEL 4000

/* A loop of no more instructions than this, around a poll, only waits. */
#define TIGHT_LOOP 40
#define LONGEST_NAP 1000000
#define LONG_DELAY 64000

static uint32_t ready_lanes(const struct sim_warp *warp)
{
	return warp->live & ~(warp->parked | warp->waiting | warp->sleeping);
}

/* The first of @lanes, going round from @start. */
static unsigned int lane_from(uint32_t lanes, unsigned int start)
{
	uint64_t twice = (uint64_t)lanes << SIM_WARP_SIZE | lanes;

	start %= SIM_WARP_SIZE;
	return (start + __builtin_ctzll(twice >> start)) % SIM_WARP_SIZE;
}

/* Like a stack of masks, the innermost divergence goes first. */
static uint32_t choose_lanes(struct sim_warp *warp, uint32_t ready)
{
	struct sim_block *block = warp->block;
	uint32_t leader = 1U << lane_from(ready, warp->leader);

	if (block->grid->schedule == SIM_ADVERSARIAL)
		return 1U << lane_from(ready, sim_random(block->executor));
	warp->join =
		warp->joins_used ? sim_innermost_join(warp, ready, leader) : 0;
	if (warp->join)
		ready &= warp->joins[warp->join].members;
	if (!(ready & leader))
		leader = ready;
	warp->leader = __builtin_ctz(leader);
	return ready & sim_path_of(warp, leader)->lanes;
}

static bool is_alone(const struct sim_grid *grid)
{
	return grid->block_threads == 1 && grid->block_count == 1;
}

static enum sim_stop run_lane(struct sim_warp *warp, int64_t *fuel)
{
	return warp->lanes->stride == 1 ? sim_run_only_lane(warp, fuel) :
					  sim_run_one_lane(warp, fuel);
}

/* An adversary's turns must end at any instruction, as only plain ones can. */
void sim_choose_interpreters(struct sim_grid *grid)
{
	enum sim_interpreter_choice choice =
		grid->machine->settings->interpreter;

	if (grid->counts) {
		grid->run_lane = grid->run_lanes = sim_run_counted;
	} else if (choice == SIM_PLAIN ||
		   (grid->schedule == SIM_ADVERSARIAL && !is_alone(grid))) {
		grid->run_lane = grid->run_lanes = sim_run_plainly;
	} else {
		grid->run_lane = run_lane;
		grid->run_lanes = choice == SIM_AVX2 ? sim_run_avx2_vectors :
						       sim_run_vectors;
	}
}

/* Jumps and returns have counted all but the frames that are still open. */
static uint64_t uncounted_instructions(const struct sim_thread *thread)
{
	const struct sim_function *function = thread->function;
	uint64_t count =
		function->places[sim_pc(thread) - function->code].ordinal + 1;

	for (uint32_t i = 0; i < thread->depth; i++) {
		function = thread->frames[i].function;
		count += function->places[thread->frames[i].call -
					  function->code]
				 .ordinal +
			 1;
	}
	return count;
}

static void retire_active(struct sim_warp *warp)
{
	struct sim_block *block = warp->block;

	for_each_lane(lane, block->grid->counts ? warp->active : 0)
		block->grid->counts->instructions +=
			uncounted_instructions(&warp->lanes[lane]);
	warp->live &= ~warp->active;
	sim_review_joins(warp);
	if (!warp->live) {
		block->live_warps &= ~(1U << warp->index);
		sim_review_barriers(block);
	}
}

/*
 * The longer a tight loop has waited, the longer it naps between looks. A long
 * delay on the clock may last twice its time, as nanosleep may, so that the
 * worker can sleep through most of it.
 */
static uint64_t nap_end(struct sim_thread *thread, enum sim_stop stop,
			uint64_t now, bool tight)
{
	bool on_clock = stop == SIM_READ_CLOCK;
	struct sim_wait *wait = on_clock ? &thread->clock : &thread->poll;
	uint64_t nap;

	if (!tight || !wait->since)
		wait->since = now;
	nap = now - wait->since;
	if (!on_clock || nap < LONG_DELAY)
		nap /= 8;
	return now + SIM_MIN(nap, LONGEST_NAP);
}

static void put_to_sleep(struct sim_warp *warp, enum sim_stop stop, bool tight)
{
	uint64_t now = sim_now(warp->block->executor), wake = SIM_NEVER;

	for_each_lane(lane, warp->active) {
		struct sim_thread *thread = &warp->lanes[lane];

		if (stop == SIM_SLEEPING)
			wake = wake == SIM_NEVER ? thread->wake :
						   SIM_MAX(wake, thread->wake);
		else
			wake = SIM_MIN(wake, nap_end(thread, stop, now, tight));
	}
	if (wake <= now)
		return;
	for_each_lane(lane, warp->active)
		warp->lanes[lane].wake = wake;
	warp->sleeping |= warp->active;
}

static void note_stall(struct sim_warp *warp, uint32_t lanes)
{
	uint64_t progress = warp->block->executor->progress;

	if (warp->stalled_at != progress)
		warp->stalled = 0;
	warp->stalled_at = progress;
	warp->stalled |= lanes;
}

static void note_wait(struct sim_warp *warp, enum sim_stop stop, int64_t spent)
{
	struct sim_grid *grid = warp->block->grid;
	struct sim_executor *executor = warp->block->executor;
	bool holds_others =
		grid->schedule == SIM_LOCKSTEP && warp->live & ~warp->active;

	if (stop == SIM_PREEMPTED ||
	    (stop == SIM_OUT_OF_FUEL && grid->schedule == SIM_ADVERSARIAL)) {
		executor->worked = true;
		return;
	}
	if (stop == SIM_POLLED_HOST)
		executor->host_awaited = sim_now(executor);
	if (grid->machine->settings->patience &&
	    (stop == SIM_POLLED_HOST || stop == SIM_POLLED_DEVICE))
		note_stall(warp, holds_others ? warp->live : warp->active);
	else if (stop == SIM_OUT_OF_FUEL || stop == SIM_POLLED_HOST)
		executor->progress++;
	executor->worked |= spent > TIGHT_LOOP;
	if (stop == SIM_LOCK_BUSY ||
	    (stop == SIM_POLLED_DEVICE && holds_others))
		note_stall(warp, holds_others ? warp->live : warp->active);
	else if (stop <= SIM_POLLED_HOST)
		put_to_sleep(warp, stop, spent <= TIGHT_LOOP);
}

/* Returns whether the active lanes have had their turn. */
static bool handle_stop(struct sim_warp *warp, enum sim_stop stop,
			int64_t spent)
{
	struct sim_executor *executor = warp->block->executor;

	switch (stop) {
	case SIM_DIVERGED:
		warp->leader = lane_from(warp->active, sim_random(executor));
		return false;
	case SIM_AT_JOIN:
		sim_arrive_at_join(warp, warp->active);
		return false;
	case SIM_EXITED:
		executor->progress++;
		retire_active(warp);
		warp->active = 0;
		/* fall through */
	case SIM_AT_COLLECTIVE:
		executor->worked = true;
		sim_run_collectives(warp);
		return false;
	case SIM_FAULTED:
		return true;
	default:
		note_wait(warp, stop, spent);
		return true;
	}
}

static void wake_lanes(struct sim_warp *warp)
{
	uint64_t now = sim_now(warp->block->executor);

	for_each_lane(lane, warp->sleeping)
		if (warp->lanes[lane].wake <= now)
			warp->sleeping &= ~(1U << lane);
}

static uint64_t next_wake(const struct sim_warp *warp)
{
	bool lockstep = warp->block->grid->schedule == SIM_LOCKSTEP;
	uint64_t wake = SIM_NEVER;

	if ((ready_lanes(warp) | warp->parked) && !(lockstep && warp->sleeping))
		return 0;
	for_each_lane(lane, warp->sleeping)
		wake = SIM_MIN(wake, warp->lanes[lane].wake);
	return wake;
}

static int64_t fuel_for_turn(const struct sim_block *block)
{
	const struct sim_grid *grid = block->grid;
	uint64_t random;

	if (is_alone(grid))
		return LONE_THREAD_FUEL;
	if (grid->schedule != SIM_ADVERSARIAL)
		return WARP_FUEL;
	random = sim_random(block->executor);
	return 1 + (random >> 8) % (2 << random % 8);
}

/*
 * In lockstep, lanes that wait keep the rest of their warp waiting. Otherwise
 * the others run meanwhile, without waiting at joins for those left behind.
 */
void sim_run_warp(struct sim_warp *warp)
{
	struct sim_grid *grid = warp->block->grid;
	struct sim_executor *executor = warp->block->executor;
	const struct sim_machine *machine = grid->machine;
	int64_t fuel = fuel_for_turn(warp->block);
	uint32_t done = 0;

	if (warp->sleeping)
		wake_lanes(warp);
	while (!warp->at_barrier && !machine->fault) {
		uint32_t ready = ready_lanes(warp) & ~done;
		int64_t before = fuel;
		enum sim_stop stop;

		if (!ready && !warp->parked)
			break;
		if (!ready) {
			sim_forget_joins(warp);
			continue;
		}
		warp->active = choose_lanes(warp, ready);
		executor->now = 0;
		if (warp->active & (warp->active - 1) || warp->join)
			stop = grid->run_lanes(warp, &fuel);
		else
			stop = grid->run_lane(warp, &fuel);
		/* If it has left for a join, those that went on keep the lead.
		 */
		if (!(warp->active >> warp->leader % SIM_WARP_SIZE & 1) &&
		    warp->join)
			warp->leader = lane_from(warp->active, warp->leader);
		if (stop >= SIM_OUT_OF_FUEL || before - fuel > TIGHT_LOOP)
			executor->work += SIM_MAX(before - fuel, 1);
		if (!handle_stop(warp, stop, before - fuel))
			continue;
		if (grid->schedule == SIM_LOCKSTEP)
			break;
		sim_forget_joins(warp);
		done |= warp->active;
		warp->leader++;
		if (fuel < 0)
			break;
	}
	warp->wake = warp->at_barrier ? SIM_NEVER : next_wake(warp);
}

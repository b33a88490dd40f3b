/*
 * What PTXIO_SIM_STATS reports. A grid that is counted runs one instruction at
 * a time from here, so the interpreters spend nothing on the other grids.
 *
 * Each warp has a scoreboard of the registers whose loads from mapped memory
 * are in flight. The first instruction that needs one of them waits for the
 * bus, and all of them arrive during that one wait.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "src/sim/log.h"
#include "src/sim/run/machine.h"

/* A thread has no more registers than this to load into. */
#define MAX_IN_FLIGHT 255

struct sim_scoreboard {
	uint64_t waits;
	bool copying; /* asynchronously, into no register */
	unsigned int count;
	sim_slot slots[MAX_IN_FLIGHT];
};

static int index_of(const struct sim_scoreboard *board, sim_slot slot)
{
	for (unsigned int i = 0; i < board->count; i++)
		if (board->slots[i] == slot)
			return i;
	return -1;
}

static bool in_flight(const struct sim_scoreboard *board, sim_slot slot)
{
	return index_of(board, slot) >= 0;
}

static void forget(struct sim_scoreboard *board, sim_slot slot)
{
	int index = index_of(board, slot);

	if (index >= 0)
		board->slots[index] = board->slots[--board->count];
}

static void wait_for_bus(struct sim_warp *warp)
{
	struct sim_counts *counts = warp->block->grid->counts;
	struct sim_scoreboard *board = warp->scoreboard;

	board->count = 0;
	board->copying = false;
	board->waits++;
	counts->bus_waits++;
	counts->longest_bus_chain =
		SIM_MAX(counts->longest_bus_chain, board->waits);
}

static void expect(struct sim_warp *warp, sim_slot slot)
{
	struct sim_scoreboard *board = warp->scoreboard;

	if (slot == SIM_FRAME_SLOT || in_flight(board, slot))
		return;
	if (board->count == MAX_IN_FLIGHT)
		wait_for_bus(warp);
	board->slots[board->count++] = slot;
}

static bool is_store(const struct sim_insn *insn)
{
	return sim_is_plain_store(insn) ||
	       sim_has_effect(insn, sim_ordered_store);
}

/* Whether ptxas makes a MEMBAR of it. To acquire, it only empties L1. */
static bool is_fence(const struct sim_insn *insn)
{
	if (sim_has_effect(insn, sim_fence))
		return !HAS(insn->mnemonic, acquire);
	return (sim_has_effect(insn, sim_ordered_store) ||
		sim_has_effect(insn, sim_atomic)) &&
	       (HAS(insn->mnemonic, release) || HAS(insn->mnemonic, acq_rel));
}

static bool is_barrier(const struct sim_insn *insn)
{
	return insn->op == SIM_OP_COLLECTIVE &&
	       (insn->mnemonic->form->collective == sim_warp_barrier ||
		insn->mnemonic->form->collective == sim_block_barrier);
}

/* A move, or a part of a vector load, is no instruction on a GPU. */
static bool only_renames(const struct sim_function *function,
			 const struct sim_insn *insn)
{
	size_t first = insn - function->code;
	uint32_t ordinal = function->places[first].ordinal;

	if (insn->op >= SIM_OP_LOAD_U8)
		return false;
	while (first-- && function->places[first].ordinal == ordinal)
		if (sim_is_plain_load(&function->code[first]))
			return true;
	return insn->op == SIM_OP_MOVE;
}

static bool needs_a_result(const struct sim_scoreboard *board,
			   const struct sim_insn *insn)
{
	if (insn->op == SIM_OP_SPECIAL)
		return false;
	if (is_store(insn))
		return in_flight(board, insn->a) || in_flight(board, insn->d) ||
		       in_flight(board, insn->c);
	if (sim_is_plain_load(insn) || sim_has_effect(insn, sim_ordered_load) ||
	    insn->op >= SIM_OP_JUMP)
		return in_flight(board, insn->a);
	return in_flight(board, insn->a) || in_flight(board, insn->b) ||
	       in_flight(board, insn->c) || in_flight(board, insn->e);
}

static bool must_wait(const struct sim_scoreboard *board,
		      const struct sim_insn *insn)
{
	if (!board->count && !board->copying)
		return false;
	if (is_fence(insn))
		return true;
	if (sim_has_effect(insn, sim_await_copies) ||
	    sim_has_effect(insn, sim_test_mbarrier))
		return board->copying;
	if (insn->op == SIM_OP_CALL || insn->op == SIM_OP_RETURN ||
	    is_barrier(insn))
		return board->count;
	return needs_a_result(board, insn);
}

static void keep_score(struct sim_warp *warp,
		       const struct sim_function *function,
		       const struct sim_insn *insn, bool read_the_bus)
{
	struct sim_scoreboard *board = warp->scoreboard;

	if (in_flight(board, insn->a) && only_renames(function, insn)) {
		expect(warp, insn->d);
		return;
	}
	if (must_wait(board, insn))
		wait_for_bus(warp);
	if (!read_the_bus) {
		forget(board, insn->d);
	} else if (sim_is_plain_load(insn)) {
		expect(warp, insn->d);
		if (insn->op == SIM_OP_LOAD128)
			expect(warp, insn->c);
	} else {
		board->copying = true;
	}
}

static void count_effect(struct sim_warp *warp, const struct sim_insn *insn)
{
	struct sim_counts *counts = warp->block->grid->counts;
	unsigned int threads = __builtin_popcount(warp->active);

	if (is_fence(insn))
		counts->fences += threads;
	if (sim_has_effect(insn, sim_fence) &&
	    (HAS(insn->mnemonic, sc) ||
	     !strcmp(insn->mnemonic->form->opcodes, "membar")))
		counts->sc_fences += threads;
	if (sim_has_effect(insn, sim_sleep))
		for_each_lane(lane, warp->active)
			counts->longest_sleep =
				SIM_MAX(counts->longest_sleep,
					U32(SLOT(&warp->lanes[lane], insn->a)));
}

/* SIM_OUT_OF_FUEL means that the lanes can go on. */
static enum sim_stop step(struct sim_warp *warp)
{
	struct sim_thread *first = &warp->lanes[__builtin_ctz(warp->active)];
	const struct sim_function *function = first->function;
	const struct sim_insn *insn = sim_pc(first);
	uint64_t loads = first->grid->counts->mapped_loads;
	int64_t fuel = 1;
	enum sim_stop stop = sim_run_plainly(warp, &fuel);
	bool read_the_bus = first->grid->counts->mapped_loads != loads;

	if (fuel > 0 || stop == SIM_EXITED || stop == SIM_FAULTED)
		return stop;
	if (insn->op == SIM_OP_EFFECT)
		count_effect(warp, insn);
	if (read_the_bus && !warp->scoreboard) {
		warp->scoreboard = calloc(1, sizeof(*warp->scoreboard));
		if (!warp->scoreboard)
			return sim_fault_host_memory(first);
	}
	if (warp->scoreboard)
		keep_score(warp, function, insn, read_the_bus);
	return stop;
}

enum sim_stop sim_run_counted(struct sim_warp *warp, int64_t *fuel)
{
	enum sim_stop stop = SIM_OUT_OF_FUEL;

	while (stop == SIM_OUT_OF_FUEL && --*fuel >= 0)
		stop = step(warp);
	return stop;
}

void sim_write_counts(const struct sim_counts *counts, const char *path)
{
	FILE *file = fopen(path, "ae");

	if (file) {
#define X(name) fprintf(file, #name ": %" PRIu64 "\n", counts->name);
		SIM_COUNTS(X)
#undef X
	}
	if (!file || fclose(file))
		sim_log("PTXIO_SIM_STATS: cannot write %s: %s", path,
			strerror(errno));
}

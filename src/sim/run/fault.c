/* Reports why a kernel stopped, where, and in which thread. */
#include <inttypes.h>
#include <stdarg.h>

#include "src/sim/check/findings.h"
#include "src/sim/log.h"
#include "src/sim/place.h"
#include "src/sim/run/describe.h"

/* A deep stack is shown by its two ends. */
#define INNERMOST_FRAMES 16
#define OUTERMOST_FRAMES 4
#define MAX_STUCK_GROUPS 16
#define STUCK_FRAMES 8

#define TRIPLE(thread, first)                                         \
	sim_special(thread, first), sim_special(thread, (first) + 1), \
		sim_special(thread, (first) + 2)

static void log_frame(const struct sim_thread *thread, uint32_t number)
{
	const struct sim_frame *frame =
		number ? &thread->frames[thread->depth - number] : NULL;
	struct sim_line lines[SIM_MAX_INLINING];
	size_t count =
		sim_lines_at(frame ? frame->function : thread->function,
			     frame ? frame->call : sim_pc(thread), lines);
	char text[SIM_LINE_SIZE];

	for (size_t i = 0; i < count; i++) {
		sim_format_line(&lines[i], text);
		sim_log("  #%u %s", number, text);
	}
}

static void log_backtrace(const struct sim_thread *thread)
{
	for (uint32_t i = 0; thread->function && i <= thread->depth; i++) {
		if (i == INNERMOST_FRAMES &&
		    thread->depth > i + OUTERMOST_FRAMES) {
			uint32_t next = thread->depth + 1 - OUTERMOST_FRAMES;

			sim_log("  ... %u more frames", next - i);
			i = next;
		}
		log_frame(thread, i);
	}
}

void sim_note_full_heap(struct sim_grid *grid)
{
	if (grid->failed_malloc.happened)
		sim_note(
			"heap exhausted: malloc(%" PRIu64
			") failed with %" PRIu64 " of %" PRIu64 " bytes in use",
			grid->failed_malloc.size, grid->failed_malloc.heap_used,
			grid->machine->heap_limit);
	grid->failed_malloc.happened = false;
}

/* Only the first fault is reported. On success, end_report() follows. */
static bool begin_report(struct sim_machine *machine)
{
	pthread_mutex_lock(&machine->lock);
	if (!machine->fault)
		return true;
	pthread_mutex_unlock(&machine->lock);
	return false;
}

static enum sim_stop end_report(struct sim_machine *machine, CUresult result)
{
	machine->fault = result;
	pthread_mutex_unlock(&machine->lock);
	return SIM_FAULTED;
}

enum sim_stop sim_fault(struct sim_thread *thread, CUresult result,
			const char *format, ...)
{
	struct sim_machine *machine = thread->grid->machine;
	char message[768], kernel[SIM_NAME_SIZE];
	va_list args;

	if (!begin_report(machine))
		return SIM_FAULTED;
	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	sim_note_full_heap(thread->grid);
	sim_log("%s", message);
	sim_log("in thread (%u,%u,%u) of block (%u,%u,%u) of kernel %s",
		TRIPLE(thread, SIM_TID_X), TRIPLE(thread, SIM_CTAID_X),
		sim_demangle(thread->grid->launch.kernel->item->name, kernel));
	log_backtrace(thread);
	if (machine->findings && thread->function)
		sim_record_fault(thread, result, message);
	return end_report(machine, result);
}

void sim_fault_grid_memory(struct sim_grid *grid)
{
	if (!begin_report(grid->machine))
		return;
	sim_log("the host has no memory left to run kernel %s",
		grid->launch.kernel->item->name);
	end_report(grid->machine, CUDA_ERROR_OUT_OF_MEMORY);
}

enum sim_stop sim_fault_host_memory(struct sim_thread *thread)
{
	return sim_fault(thread, CUDA_ERROR_OUT_OF_MEMORY,
			 "the host is out of memory");
}

enum sim_stop sim_fault_address(struct sim_thread *thread, CUresult result,
				const char *action, uint64_t address,
				enum ptx_space space)
{
	char where[SIM_DESCRIPTION_SIZE];

	sim_describe(where, thread, address, space);
	return sim_fault(thread, result, "%s %s%s0x%" PRIx64 ": %s", action,
			 space ? ptx_space_names[space] : "",
			 space ? " address " : "", address, where);
}

static const char *state_of(const struct sim_warp *warp, unsigned int lane,
			    const char *busy)
{
	if (warp->waiting >> lane & 1)
		return sim_pc(&warp->lanes[lane])->mnemonic->text;
	if (warp->block->grid->schedule == SIM_LOCKSTEP &&
	    !(warp->active >> lane & 1))
		return "held back by its lockstep warp";
	return busy;
}

/* Neighbours at the same place share an entry. Returns how many there were. */
static unsigned int log_stuck_block(const struct sim_block *block,
				    unsigned int groups, const char *busy)
{
	for (uint32_t first = 0, end; first < block->grid->block_threads;
	     first = end) {
		const struct sim_thread *thread = &block->threads[first];
		unsigned int lane = first % SIM_WARP_SIZE;
		char others[32] = "";

		end = first + 1;
		if (!(thread->warp->live >> lane & 1))
			continue;
		while (end < block->grid->block_threads &&
		       sim_pc(&block->threads[end]) == sim_pc(thread))
			end++;
		if (groups++ >= MAX_STUCK_GROUPS)
			continue;
		if (end - first > 1)
			snprintf(others, sizeof(others), " and the next %u",
				 end - first - 1);
		sim_log("thread (%u,%u,%u) of block (%u,%u,%u)%s: %s",
			TRIPLE(thread, SIM_TID_X), TRIPLE(thread, SIM_CTAID_X),
			others, state_of(thread->warp, lane, busy));
		for (uint32_t i = 0; i <= thread->depth && i < STUCK_FRAMES;
		     i++)
			log_frame(thread, i);
	}
	return groups;
}

static void log_threads(const struct sim_machine *machine,
			const struct sim_block *only, const char *busy)
{
	unsigned int groups = only ? log_stuck_block(only, 0, busy) : 0;

	for (const struct sim_grid *grid = machine->grids; grid && !only;
	     grid = grid->next)
		for (const struct sim_block *block = grid->blocks; block;
		     block = block->next)
			groups = log_stuck_block(block, groups, busy);
	if (groups > MAX_STUCK_GROUPS)
		sim_log("and %u more groups of threads",
			groups - MAX_STUCK_GROUPS);
}

void sim_log_running_threads(const struct sim_machine *machine)
{
	char name[SIM_NAME_SIZE];

	for (const struct sim_grid *grid = machine->grids; grid;
	     grid = grid->next)
		sim_log("kernel %s is still running",
			sim_demangle(grid->launch.kernel->item->name, name));
	log_threads(machine, NULL, "running");
}

static void record_deadlock(const struct sim_block *block, const char *message)
{
	const struct sim_warp *warp =
		&block->warps[__builtin_ctz(block->live_warps)];

	sim_record_fault(&warp->lanes[__builtin_ctz(warp->live)],
			 CUDA_ERROR_LAUNCH_TIMEOUT, message);
}

enum sim_stop sim_fault_deadlock(struct sim_machine *machine,
				 const struct sim_block *only,
				 const char *reason)
{
	const struct sim_block *block = only;
	char message[256];

	if (!begin_report(machine))
		return SIM_FAULTED;
	snprintf(message, sizeof(message), "deadlock: %s", reason);
	sim_log("%s", message);
	log_threads(machine, only, "spinning");
	for (struct sim_grid *grid = machine->grids; grid && !block;
	     grid = grid->next)
		block = grid->blocks;
	if (machine->findings && block)
		record_deadlock(block, message);
	return end_report(machine, CUDA_ERROR_LAUNCH_TIMEOUT);
}

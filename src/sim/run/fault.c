/* Reports why a kernel stopped, where, and in which thread. */
#include <inttypes.h>
#include <stdarg.h>

#include "src/sim/log.h"
#include "src/sim/run/space.h"

/* A deep stack is shown by its two ends. */
#define INNERMOST_FRAMES 16
#define OUTERMOST_FRAMES 4
#define MAX_STUCK_GROUPS 16
#define STUCK_FRAMES 3
#define NULL_PAGE 4096

#define TRIPLE(thread, first)                                     \
	(thread)->special[first], (thread)->special[(first) + 1], \
		(thread)->special[(first) + 2]

static void log_frame(const struct sim_thread *thread, uint32_t number)
{
	const struct sim_frame *frame =
		number ? &thread->frames[thread->depth - number] : NULL;
	const struct sim_function *function =
		frame ? frame->function : thread->function;
	const struct sim_place *place =
		&function->places[(frame ? frame->call : thread->pc) -
				  function->code];
	const struct sim_unit *unit = function->unit;
	const char *file = ptx_file_name(&unit->module, place->file);

	if (unit->is_runtime)
		sim_log("  #%u %s", number, function->name);
	else if (file && place->source_line)
		sim_log("  #%u %.300s at %.400s:%u (%.200s, line %u)", number,
			function->name, file, place->source_line, unit->name,
			place->line);
	else
		sim_log("  #%u %.300s (%.200s, line %u)", number,
			function->name, unit->name, place->line);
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

enum sim_stop sim_fault(struct sim_thread *thread, CUresult result,
			const char *format, ...)
{
	char message[768];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	sim_log("%s", message);
	sim_log("in thread (%u,%u,%u) of block (%u,%u,%u) of kernel %.400s",
		TRIPLE(thread, SIM_TID_X), TRIPLE(thread, SIM_CTAID_X),
		thread->grid->launch.kernel->item->name);
	log_backtrace(thread);
	thread->grid->machine->fault = result;
	return SIM_FAULTED;
}

enum sim_stop sim_fault_host_memory(struct sim_thread *thread)
{
	return sim_fault(thread, CUDA_ERROR_OUT_OF_MEMORY,
			 "the host is out of memory");
}

static void describe_offset(char *text, size_t size, uint64_t address,
			    const struct sim_region *region)
{
	static const char *const kinds[SIM_REGION_KINDS] = {
		[SIM_ALLOCATION] = "allocation from cuMemAlloc",
		[SIM_HEAP] = "block from malloc",
		[SIM_GLOBAL_VARIABLE] = "variable",
		[SIM_CONST_VARIABLE] = "read-only .const variable",
		[SIM_PINNED] = "pinned allocation",
		[SIM_REGISTERED] = "registered host range",
		[SIM_MANAGED] = "managed allocation",
		[SIM_STACK] = "stack in use",
		[SIM_STATIC_SHARED] = "static shared memory",
		[SIM_DYNAMIC_SHARED] = "dynamic shared memory",
		[SIM_PARAMETERS] = "read-only kernel parameters",
	};
	bool freed = region->kind < SIM_STACK && !region->live;
	uint64_t length =
		region->kind == SIM_STACK ? region->readable : region->size;
	uint64_t distance = address - region->base;
	const char *relation = "inside";

	if (address < region->base) {
		relation = "before";
		distance = -distance;
	} else if (distance >= length) {
		relation = "after";
		distance -= length;
	}
	snprintf(text, size,
		 "%s%" PRIu64 " bytes %s the %s%" PRIu64 "-byte %s%s%.200s",
		 freed ? "use after free, " : "", distance, relation,
		 freed ? "freed " : "", length, kinds[region->kind],
		 region->name ? " " : "", region->name ? region->name : "");
}

static void describe(char *text, size_t size, struct sim_thread *thread,
		     uint64_t address, enum ptx_space space)
{
	const struct sim_region *region =
		sim_region_for(thread, address, space);

	if (!region && !sim_window(space))
		region = sim_nearby_host_region(address);
	if (region && region->kind < SIM_PINNED && region->live &&
	    region->owner != thread->grid->machine)
		snprintf(text, size, "memory of another context");
	else if (sim_window(space) && address > UINT32_MAX)
		snprintf(text, size, "a generic address, without cvta.to");
	else if (region)
		describe_offset(text, size, address, region);
	else if (address < NULL_PAGE)
		snprintf(text, size, "a null pointer%s",
			 address ? ", plus an offset" : "");
	else if (address < SIM_WINDOW_BASE)
		snprintf(text, size,
			 "not device memory, nor mapped host memory");
	else
		snprintf(text, size, "no allocation is near");
}

enum sim_stop sim_fault_address(struct sim_thread *thread, CUresult result,
				const char *action, uint64_t address,
				enum ptx_space space)
{
	char where[384];

	describe(where, sizeof(where), thread, address, space);
	return sim_fault(thread, result, "%s %s%s0x%" PRIx64 ": %s", action,
			 space ? ptx_space_names[space] : "",
			 space ? " address " : "", address, where);
}

static const char *state_of(const struct sim_warp *warp, unsigned int lane)
{
	if (warp->waiting >> lane & 1)
		return warp->lanes[lane].pc->mnemonic->text;
	if (warp->block->grid->schedule == SIM_LOCKSTEP &&
	    !(warp->active >> lane & 1))
		return "held back by its lockstep warp";
	return "spinning";
}

/* Neighbours at the same place share an entry. Returns how many there were. */
static unsigned int log_stuck_block(const struct sim_block *block,
				    unsigned int groups)
{
	for (uint32_t first = 0, end; first < block->grid->block_threads;
	     first = end) {
		const struct sim_thread *thread = &block->threads[first];
		unsigned int lane = first % SIM_WARP_SIZE;

		end = first + 1;
		if (!(thread->warp->live >> lane & 1))
			continue;
		while (end < block->grid->block_threads &&
		       block->threads[end].pc == thread->pc)
			end++;
		if (groups++ >= MAX_STUCK_GROUPS)
			continue;
		sim_log("thread (%u,%u,%u) of block (%u,%u,%u) and the next "
			"%u: "
			"%s",
			TRIPLE(thread, SIM_TID_X), TRIPLE(thread, SIM_CTAID_X),
			end - first - 1, state_of(thread->warp, lane));
		for (uint32_t i = 0; i <= thread->depth && i < STUCK_FRAMES;
		     i++)
			log_frame(thread, i);
	}
	return groups;
}

enum sim_stop sim_fault_deadlock(struct sim_machine *machine,
				 const struct sim_block *only,
				 const char *reason)
{
	unsigned int groups = 0;

	sim_log("deadlock: %s", reason);
	for (const struct sim_grid *grid = machine->grids; grid;
	     grid = grid->next)
		for (const struct sim_block *block = grid->blocks; block;
		     block = block->next)
			if (!only || block == only)
				groups = log_stuck_block(block, groups);
	if (groups > MAX_STUCK_GROUPS)
		sim_log("and %u more groups of threads",
			groups - MAX_STUCK_GROUPS);
	machine->fault = CUDA_ERROR_LAUNCH_TIMEOUT;
	return SIM_FAULTED;
}

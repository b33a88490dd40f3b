/* Time, the device's heap and assertions. */
#include <stdlib.h>

#include "src/sim/check/check.h"
#include "src/sim/run/machine.h"

#define LONGEST_SLEEP 1000000
#define HEAP_ALIGN 16
#define ASSERTION_PART 200

enum sim_stop sim_sleep(struct sim_thread *thread, const struct sim_insn *insn)
{
	thread->wake = sim_now(sim_executor_of(thread)) +
		       SIM_MIN(U32(SLOT(thread, insn->a)), LONGEST_SLEEP);
	return SIM_SLEEPING;
}

/* Every clock counts nanoseconds, and all active lanes read the same time. */
enum sim_stop sim_read_clock(struct sim_thread *thread,
			     const struct sim_insn *insn)
{
	SLOT(thread, insn->d) = sim_now(sim_executor_of(thread));
	if (thread->clock.insn != insn)
		thread->clock = (struct sim_wait){ .insn = insn };
	return SIM_READ_CLOCK;
}

static uint64_t heap_cost(uint64_t size)
{
	return sim_align_up(size, HEAP_ALIGN) + HEAP_ALIGN;
}

static struct sim_region *take_from_heap(struct sim_grid *grid, uint64_t size)
{
	struct sim_machine *machine = grid->machine;
	struct sim_region *region = NULL;

	pthread_mutex_lock(&machine->lock);
	if (size < machine->heap_limit &&
	    machine->heap_used + heap_cost(size) <= machine->heap_limit)
		region = sim_allocate(machine, SIM_HEAP, size, HEAP_ALIGN);
	if (region)
		machine->heap_used += heap_cost(size);
	else
		grid->failed_malloc =
			(struct sim_failed_malloc){ true, size,
						    machine->heap_used };
	pthread_mutex_unlock(&machine->lock);
	return region;
}

enum sim_stop sim_device_malloc(struct sim_thread *thread,
				const struct sim_insn *insn)
{
	struct sim_region *region =
		take_from_heap(thread->grid, SLOT(thread, insn->a));

	if (region)
		sim_check_allocation(thread->grid->machine, region);
	SLOT(thread, insn->d) = region ? region->base : 0;
	return SIM_GO_ON;
}

/* Of two threads that free one block, only the first gets it. */
static struct sim_region *return_to_heap(struct sim_machine *machine,
					 uint64_t address)
{
	struct sim_region *region = sim_find_region(address);

	pthread_mutex_lock(&machine->lock);
	if (region && region->live && region->kind == SIM_HEAP &&
	    region->base == address && region->owner == machine) {
		machine->heap_used -= heap_cost(region->size);
		sim_revoke(region);
	} else {
		region = NULL;
	}
	pthread_mutex_unlock(&machine->lock);
	return region;
}

/*
 * Another executor may have just found the block valid, for a thread that races
 * with this one. So while there are others, its bytes are kept.
 */
enum sim_stop sim_device_free(struct sim_thread *thread,
			      const struct sim_insn *insn)
{
	struct sim_executor *executor = sim_executor_of(thread);
	uint64_t address = SLOT(thread, insn->a);
	struct sim_region *region;

	if (!address)
		return SIM_GO_ON;
	region = return_to_heap(executor->machine, address);
	if (!region)
		return sim_fault_address(thread, CUDA_ERROR_ILLEGAL_ADDRESS,
					 "invalid free of", address,
					 PTX_GENERIC);
	if (thread->checks)
		sim_check_free(thread, region);
	region->next = executor->freed;
	executor->freed = region;
	if (!thread->grid->is_shared)
		sim_free_kept_blocks(executor);
	return SIM_GO_ON;
}

void sim_free_kept_blocks(struct sim_executor *executor)
{
	while (executor->freed) {
		struct sim_region *region = executor->freed;

		executor->freed = region->next;
		sim_free(region);
	}
}

bool sim_read_string(struct sim_thread *thread, uint64_t address, size_t limit,
		     FILE *out)
{
	uint64_t byte;

	for (; limit; limit--) {
		if (!sim_peek(thread, address++, PTX_GENERIC, 1, &byte))
			return false;
		if (!byte)
			break;
		putc_unlocked(byte, out);
	}
	return true;
}

/* a: the condition, b: the file, c: the line, e: the function */
enum sim_stop sim_device_assert(struct sim_thread *thread,
				const struct sim_insn *insn)
{
	char text[4 * ASSERTION_PART] = "";
	FILE *out = fmemopen(text, sizeof(text), "w");
	bool readable = true;

	if (out) {
		readable = sim_read_string(thread, SLOT(thread, insn->b),
					   ASSERTION_PART, out) &&
			   fprintf(out, ":%u: ", U32(SLOT(thread, insn->c))) &&
			   sim_read_string(
				   thread, SLOT(thread, insn->e),
				   SLOT(thread, insn->e) ? ASSERTION_PART : 0,
				   out) &&
			   fputs(": ", out) &&
			   sim_read_string(thread, SLOT(thread, insn->a),
					   ASSERTION_PART, out);
		fclose(out);
	}
	if (!readable)
		return SIM_FAULTED;
	return sim_fault(thread, CUDA_ERROR_ASSERT, "assertion failed: %s",
			 text);
}

/* A launch is refused before it comes to this, if its calls show the way. */
enum sim_stop sim_refuse_lacking(struct sim_thread *thread,
				 const struct sim_insn *insn
				 __attribute__((unused)))
{
	return sim_fault(thread, CUDA_ERROR_NOT_SUPPORTED,
			 "the simulator lacks '%s', which %s has",
			 thread->function->lacks, thread->function->name);
}

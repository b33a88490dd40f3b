/* The fast paths that both interpreters share: memory, calls and returns. */
#ifndef SIM_INLINE_H
#define SIM_INLINE_H

#include "src/sim/run/machine.h"

#define SIM_INLINE static inline __attribute__((always_inline))
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define SIM_ALIASING(type) __attribute__((may_alias)) type

/* What a call costs the stack besides its variables: the way back. */
#define SIM_CALL_OVERHEAD 16

/*
 * An aligned load needs only its first byte inside: C libraries read whole
 * words past the end of a string, and hardware cannot tell.
 */
SIM_INLINE bool sim_can_load(const struct sim_region *region, uint64_t offset,
			     unsigned int size)
{
	return offset < region->readable && !(offset & (size - 1));
}

SIM_INLINE bool sim_can_store(const struct sim_region *region, uint64_t offset,
			      unsigned int size)
{
	return offset + size - 1 < region->writable && !(offset & (size - 1));
}

/* Lays out @function's frame, whose constants start at @slots. */
SIM_INLINE void sim_open_frame(struct sim_thread *thread,
			       struct sim_function *function, uint64_t *slots,
			       uint64_t base)
{
	if (function->constant_count > SIM_FEW_CONSTANTS)
		memcpy(slots, function->constants,
		       function->constant_count * sizeof(*slots));
	else /* a fixed size is quicker, and both ends have the room */
		memcpy(slots, function->constants,
		       SIM_FEW_CONSTANTS * sizeof(*slots));
	thread->r = slots + function->constant_count;
	thread->r[SIM_FRAME_SLOT] = SIM_SPACE_START + base;
	thread->stack_used = base + function->local_size;
	thread->function = function;
	thread->pc = function->entry;
}

/* The slots that a thread needs in order to enter @callee. */
SIM_INLINE uint64_t sim_slots_needed(const struct sim_thread *thread,
				     const struct sim_function *callee)
{
	uint64_t used = thread->function ?
				thread->r - thread->slots +
					thread->function->slot_count :
				0;

	return used + callee->constant_count + callee->slot_count +
	       SIM_FEW_CONSTANTS;
}

/* The thread is at @insn. Returns false after a fault. */
SIM_INLINE bool sim_enter(struct sim_thread *thread, struct sim_insn *insn)
{
	const struct sim_call *call = insn->call;
	const sim_slot *arguments = call->slots + call->result_count;
	struct sim_function *callee = call->callee;
	uint64_t base, *caller, *params;
	uint32_t count;

	if (!callee)
		callee = sim_function_at(thread, thread->r[insn->a]);
	if (unlikely(!callee))
		return false;
	base = sim_align_up(thread->stack_used + SIM_CALL_OVERHEAD,
			    callee->local_align);
	if (unlikely(base + callee->local_size > thread->stack_capacity ||
		     sim_slots_needed(thread, callee) > thread->slot_capacity ||
		     thread->depth == thread->frame_capacity) &&
	    !sim_make_room(thread, callee, base + callee->local_size))
		return false;
	caller = thread->r;
	thread->frames[thread->depth++] =
		(struct sim_frame){ insn, thread->function,
				    caller - thread->slots,
				    thread->stack_used };
	sim_open_frame(thread, callee, caller + thread->function->slot_count,
		       base);
	params = thread->r + SIM_FIRST_RESULT_SLOT + callee->result_slots;
	count = SIM_MIN(call->argument_count, callee->param_slots);
	for (uint32_t i = 0; i < count; i++)
		params[i] = caller[arguments[i]];
	return true;
}

/* The thread has a caller. */
SIM_INLINE void sim_leave(struct sim_thread *thread)
{
	const struct sim_frame *frame = &thread->frames[--thread->depth];
	const struct sim_call *call = frame->call->call;
	const uint64_t *results = thread->r + SIM_FIRST_RESULT_SLOT;
	uint64_t *caller = thread->slots + frame->registers;
	uint32_t count =
		SIM_MIN(call->result_count, thread->function->result_slots);

	for (uint32_t i = 0; i < count; i++)
		caller[call->slots[i]] = results[i];
	thread->r = caller;
	thread->pc = frame->call + 1;
	thread->function = frame->function;
	thread->stack_used = frame->stack_used;
}

#endif

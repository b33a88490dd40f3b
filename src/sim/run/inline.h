/* The fast paths that the interpreters share: memory, calls and returns. */
#ifndef SIM_INLINE_H
#define SIM_INLINE_H

#include "src/sim/run/machine.h"

#define SIM_INLINE static inline __attribute__((always_inline))
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define SIM_ALIASING(type) __attribute__((may_alias)) type

/* What a call costs the stack besides its variables: the way back. */
#define SIM_CALL_OVERHEAD 16

/* Another executor may be freeing a region that this one no longer uses. */
SIM_INLINE uint64_t sim_bound(const struct sim_region *region, bool writes)
{
	return __atomic_load_n(writes ? &region->writable : &region->readable,
			       __ATOMIC_RELAXED);
}

/*
 * An aligned load needs only its first byte inside: C libraries read whole
 * words past the end of a string, and hardware cannot tell.
 */
SIM_INLINE bool sim_is_within(uint64_t bound, uint64_t offset,
			      unsigned int size, bool writes)
{
	return offset + (writes ? size - 1 : 0) < bound &&
	       !(offset & (size - 1));
}

/*
 * A GPU moves 16 bytes at once, and CUB's scans rely on that. So do processors
 * with AVX or LSE2, if it takes one instruction.
 */
typedef volatile uint64_t sim_pair
	__attribute__((vector_size(16), aligned(8), may_alias));

SIM_INLINE void sim_read_pair(const void *at, uint64_t *low, uint64_t *high)
{
	uint64_t both __attribute__((vector_size(16))) = *(const sim_pair *)at;

	*low = both[0];
	*high = both[1];
}

SIM_INLINE void sim_write_pair(void *at, uint64_t low, uint64_t high)
{
	uint64_t both __attribute__((vector_size(16))) = { low, high };

	*(sim_pair *)at = both;
}

SIM_INLINE uint64_t sim_address_of(const struct sim_thread *thread,
				   const struct sim_insn *access)
{
	uint64_t address = SLOT(thread, access->a) + access->b;

	return access->access.wraps ? U32(address) : address;
}

/* Lanes that already are at the new path's place join it. */
SIM_INLINE void sim_add_path(struct sim_warp *warp, struct sim_path added)
{
	struct sim_path *kept = warp->paths;
	const struct sim_path *end = kept + warp->path_count;
	uint32_t moved = added.lanes;

	if (moved == warp->launched)
		end = kept;
	for (const struct sim_path *path = kept; path < end; path++) {
		uint32_t rest = path->lanes & ~moved;

		if (path->pc == added.pc && path->frame == added.frame)
			added.lanes |= rest;
		else if (rest)
			*kept++ = (struct sim_path){ path->pc, path->frame,
						     rest };
	}
	*kept++ = added;
	warp->path_count = kept - warp->paths;
}

SIM_INLINE struct sim_function *
sim_find_function(const struct sim_program *program, uint64_t address)
{
	uint64_t index = (address - SIM_CODE_BASE) / SIM_CODE_STRIDE;

	return !(address % SIM_CODE_STRIDE) && index < program->function_count ?
		       program->functions[index] :
		       NULL;
}

/* How many slots a call needs, from the caller's slot 0 on, if there is one. */
SIM_INLINE uint64_t sim_slots_for_call(const struct sim_function *caller,
				       const struct sim_function *callee)
{
	return U64(caller ? caller->slot_count : 0) + callee->constant_count +
	       callee->slot_count + SIM_FEW_CONSTANTS;
}

/* Where the callee's variables will begin. */
SIM_INLINE uint64_t sim_stack_base(const struct sim_thread *thread,
				   const struct sim_function *callee)
{
	return sim_align_up(thread->stack_used + SIM_CALL_OVERHEAD,
			    callee->local_align);
}

SIM_INLINE bool sim_has_room(const struct sim_thread *thread,
			     const struct sim_function *callee, size_t stride)
{
	return sim_stack_base(thread, callee) + callee->local_size <=
		       thread->stack_capacity &&
	       sim_slots_for_call(thread->function, callee) * stride <=
		       U64(thread->warp->slots_end - thread->r) &&
	       thread->depth < thread->frame_capacity;
}

/* The thread has room. This sets no slot, but returns the value for slot 0. */
SIM_INLINE uint64_t sim_push_frame(struct sim_thread *thread,
				   const struct sim_insn *call,
				   struct sim_function *callee, size_t stride)
{
	uint32_t distance =
		thread->function->slot_count + callee->constant_count;
	uint64_t base = sim_stack_base(thread, callee);

	thread->frames[thread->depth++] =
		(struct sim_frame){ call, thread->function, distance,
				    thread->stack_used };
	thread->r += distance * stride;
	thread->stack_used = base + callee->local_size;
	thread->function = callee;
	return SIM_SPACE_START + base;
}

/* The thread has a caller. Returns its call. */
SIM_INLINE const struct sim_insn *sim_pop_frame(struct sim_thread *thread,
						size_t stride)
{
	const struct sim_frame *frame = &thread->frames[--thread->depth];

	thread->r -= frame->distance * stride;
	thread->function = frame->function;
	thread->stack_used = frame->stack_used;
	return frame->call;
}

#endif

/*
 * The init check. Each register and each byte of memory has a shadow, which
 * says which of its bits are unset, and an origin, which says where those came
 * from. Unset bits may be copied. It is a finding when they decide a branch or
 * an address, are printed, or leave the kernel as a value.
 */
#ifndef SIM_UNSET_H
#define SIM_UNSET_H

#include "src/sim/check/state.h"

/* An origin is a multiple of sim_note_origin()'s number, and these bits. */
enum {
	SIM_WAS_COMPUTED = 1,
	SIM_IS_NO_PADDING = 2,
	SIM_IS_VALUE = SIM_WAS_COMPUTED | SIM_IS_NO_PADDING,
	SIM_ORIGIN_STEP = 4,
};

static inline uint64_t *sim_unset_bits(const struct sim_thread *thread,
				       sim_slot slot)
{
	return &SLOT(thread, SIM_MAX(slot, 0) + thread->function->shadow);
}

/* It is valid only while some bit is unset. */
static inline uint64_t *sim_origin_of(const struct sim_thread *thread,
				      sim_slot slot)
{
	return sim_unset_bits(thread,
			      SIM_MAX(slot, 0) + thread->function->shadow);
}

/* unset-values.c */
/* @use is as in "decides a branch". */
void sim_report_use(struct sim_thread *thread, const struct sim_insn *insn,
		    uint32_t origin, const char *use);
/* Reports any unset bits of @slot among @mask. Then they count as set. */
void sim_require_set(struct sim_thread *thread, const struct sim_insn *insn,
		     sim_slot slot, uint64_t mask, const char *use);

/* unset-memory.c */
/* The shadow of the touch's region, from its start; or NULL if all is set. */
const uint8_t *sim_set_bits_of(const struct sim_touch *touch);
/* These move the slots d and c. */
void sim_follow_load(const struct sim_touch *touch);
void sim_follow_store(const struct sim_touch *touch);
/* The first @count bytes come from @from, and the rest are set. */
void sim_follow_copy(const struct sim_touch *to, const struct sim_touch *from,
		     unsigned int count);
void sim_require_set_memory(const struct sim_touch *touch, const char *use);
void sim_follow_atomic(const struct sim_touch *touch);

#endif

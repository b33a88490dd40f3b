/*
 * What a lone thread can run in one step: a comparison with the jump that takes
 * its result, a pair of usual instructions, or a tree of comparisons. Each
 * instruction names its own handler, so a jump may enter the middle of these.
 */
#ifndef SIM_FUSION_H
#define SIM_FUSION_H

#include "src/sim/code.h"

/* clang-format off */
/*
 * The commonest operations of compiled C, C++ and Fortran. None may be a
 * comparison, whose handler shows whether its result is needed.
 */
#define SIM_FIRSTS(X) \
	X(ADD) X(SUB) X(AND) X(OR) X(OR_PRED) X(SHL) X(SHR_U32) X(MOVE) \
	X(FROM_U16) X(FROM_U32) X(FROM_S32) X(MADWIDE_U32) X(MADWIDE_S32) \
	X(ADD_F64) X(MUL_F64) X(FMA_F64) X(LOAD_U8) X(LOAD_U16) X(LOAD_U32) \
	X(LOAD_U64) X(STORE8) X(STORE32) X(STORE64)

/* The same, as a macro cannot expand within itself, and the ways to jump. */
#define SIM_SECONDS(X, f) \
	X(f, ADD) X(f, SUB) X(f, AND) X(f, OR) X(f, OR_PRED) X(f, SHL) \
	X(f, SHR_U32) X(f, MOVE) X(f, FROM_U16) X(f, FROM_U32) X(f, FROM_S32) \
	X(f, MADWIDE_U32) X(f, MADWIDE_S32) X(f, ADD_F64) X(f, MUL_F64) \
	X(f, FMA_F64) X(f, LOAD_U8) X(f, LOAD_U16) X(f, LOAD_U32) \
	X(f, LOAD_U64) X(f, STORE8) X(f, STORE32) X(f, STORE64) X(f, JUMP) \
	X(f, JUMP_IF) X(f, JUMP_UNLESS) X(f, CALL) X(f, RETURN) \
	X(f, EQ16_JUMP_IF) X(f, EQ16_JUMP_UNLESS) X(f, EQ32_JUMP_IF) \
	X(f, EQ32_JUMP_UNLESS) X(f, EQ64_JUMP_IF) X(f, EQ64_JUMP_UNLESS) \
	X(f, LT_U32_JUMP_IF) X(f, LT_U32_JUMP_UNLESS) X(f, LT_S32_JUMP_IF) \
	X(f, LT_S32_JUMP_UNLESS) X(f, LT_U64_JUMP_IF) X(f, LT_U64_JUMP_UNLESS)

/* Both count from 1, and leave 0 for what is not on their list. */
enum sim_first {
	SIM_NO_FIRST,
#define X(name) SIM_FIRST_##name,
	SIM_FIRSTS(X)
#undef X
	SIM_FIRST_END
};

enum sim_second {
	SIM_NO_SECOND,
#define X(first, name) SIM_SECOND_##name,
	SIM_SECONDS(X, )
#undef X
	SIM_SECOND_END
};
/* clang-format on */

/* Handlers go on from enum sim_op. */
#define SIM_TABLE_HANDLER SIM_OP_COUNT
#define SIM_PAIR(first, second) \
	(SIM_TABLE_HANDLER + ((first) - 1) * SIM_SECOND_END + (second))
#define SIM_HANDLER_COUNT SIM_PAIR(SIM_FIRST_END, 0)

struct sim_case {
	const struct sim_insn *target;
	int32_t behind; /* as a jump's e */
};

/* Where a tree of comparisons leads, for each of some values of one slot. */
struct sim_table {
	sim_slot slot;
	uint32_t count;
	uint64_t first, mask; /* the mask has the comparisons' width */
	struct sim_case cases[];
};

/* NULL if the value is not in the table. */
static inline const struct sim_case *sim_case_for(const struct sim_table *table,
						  uint64_t value)
{
	uint64_t index = (value - table->first) & table->mask;

	return index < table->count ? &table->cases[index] : NULL;
}

#endif

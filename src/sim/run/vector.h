/*
 * The interpreter that computes a row of registers at a time, in loops of which
 * the compiler makes vector instructions. portable.c and avx2.c include it, and
 * first define VECTOR_TARGET, lanes_unlike(), make_mask(), run_by_hand() and
 * test_by_hand().
 */
#include "src/sim/check/check.h"
#include "src/sim/check/evaluate.h"
#include "src/sim/run/batch.h"

/* No lane's result depends on another's, although rows may be the same. */
#define PRAGMA(text) _Pragma(#text)
#define for_all_lanes(lane, ...)     \
	PRAGMA(omp simd __VA_ARGS__) \
	for (int lane = 0; lane < SIM_WARP_SIZE; lane++)

VECTOR_INLINE void blend(uint64_t *to, const uint64_t *from,
			 const uint64_t *mask)
{
	for_all_lanes(i)
		to[i] ^= (to[i] ^ from[i]) & mask[i];
}

VECTOR_INLINE void fill(uint64_t *to, uint64_t value)
{
	PRAGMA(GCC unroll 32)
	for (int i = 0; i < SIM_WARP_SIZE; i++)
		to[i] = value;
}

VECTOR_INLINE bool is_uniform(const struct batch *batch, sim_slot slot)
{
	const uint64_t *values = row(batch, slot);

	return slot < 0 ||
	       !(lanes_unlike(values, values[__builtin_ctz(batch->lanes)]) &
		 batch->lanes);
}

/* Processors have no vector instruction for these. */
VECTOR_INLINE bool is_costly(enum sim_op op)
{
	return (op >= SIM_OP_DIV_U16 && op <= SIM_OP_REM_S16) ||
	       (op >= SIM_OP_DIV_U32 && op <= SIM_OP_REM_S32) ||
	       (op >= SIM_OP_DIV_U64 && op <= SIM_OP_MULHI_S64);
}

#define A a[i]
#define B b[i]
#define C c[i]
#define E e[i]

/* It is computed for the active lanes only, and once if they all agree. */
VECTOR_INLINE void compute_sparingly(const struct batch *batch,
				     const struct sim_insn *insn, uint64_t *out)
{
	const uint64_t *a = row(batch, insn->a), *b = row(batch, insn->b);
	const uint64_t *c = row(batch, insn->c), *e = row(batch, insn->e);

	if (is_uniform(batch, insn->a) && is_uniform(batch, insn->b) &&
	    is_uniform(batch, insn->c) && is_uniform(batch, insn->e)) {
		int i = __builtin_ctz(batch->lanes);

		fill(out, sim_evaluate(insn, (uint64_t[]){ A, B, C, E }));
		return;
	}
	for_each_lane(i, batch->lanes)
		out[i] = sim_evaluate(insn, (uint64_t[]){ A, B, C, E });
}

#define PART(name, result)                    \
	case SIM_OP_##name:                   \
		if (is_costly(SIM_OP_##name)) \
			break;                \
		for_all_lanes(i)              \
			out[i] = (result);    \
		return;
#define OPERATION(name, opcodes, modifiers, types, operands, result) \
	PART(name, result)
#define COMPARISON(name, relations, types, result) PART(name, result)

/* What @out gets in the lanes that are not active is arbitrary. */
VECTOR_INLINE void compute(const struct batch *batch,
			   const struct sim_insn *insn, uint64_t *out)
{
	const uint64_t *a = row(batch, insn->a), *b = row(batch, insn->b);
	const uint64_t *c = row(batch, insn->c), *e = row(batch, insn->e);

	/* clang-format off */
	switch (insn->op) {
	SIM_OPERATIONS(OPERATION)
	SIM_PARTS(PART)
	SIM_COMPARISONS(COMPARISON)
	default:
		break;
	}
	/* clang-format on */
	compute_sparingly(batch, insn, out);
}

VECTOR_INLINE void read_special(const struct sim_warp *warp,
				enum sim_special which, uint64_t *out)
{
	if (which >= SIM_OWN_SPECIALS)
		fill(out, warp->block->special[which]);
	else
		for_all_lanes(i)
			out[i] = warp->special[which][i];
}

VECTOR_INLINE void follow_unset(const struct batch *batch,
				const struct sim_insn *insn, uint64_t *out)
{
	const uint64_t *a = row(batch, insn->a), *b = row(batch, insn->b);
	const uint64_t *c = row(batch, insn->c), *e = row(batch, insn->e);
	ROW_OF(unset);
	uint32_t lanes;

	for_all_lanes(i)
		unset[i] = A | B | C | E;
	lanes = lanes_unlike(unset, 0) & batch->lanes;
	for_each_lane(i, lanes)
		unset[i] = sim_follow_unset(&batch->warp->lanes[i], insn + 1);
	memcpy(out, unset, sizeof(unset));
}

/* Of an instruction that only has a result. */
VECTOR_INLINE void run_pure(const struct batch *batch,
			    const struct sim_insn *insn)
{
	ROW_OF(results);
	uint64_t *out = batch->is_whole ? row(batch, insn->d) : results;

	if (insn->op == SIM_OP_SPECIAL)
		read_special(batch->warp, insn->a, out);
	else if (insn->op == SIM_OP_FOLLOW)
		follow_unset(batch, insn, out);
	else
		compute(batch, insn, out);
	if (!batch->is_whole)
		blend(row(batch, insn->d), results, batch->mask);
}

/* Fills @offsets, and returns whether the access is valid in every lane. */
VECTOR_INLINE bool is_one_range(const struct batch *batch,
				const struct sim_insn *insn,
				const struct sim_region *region, bool writes,
				uint64_t *offsets)
{
	const uint64_t *a = row(batch, insn->a);
	struct span span = span_of(insn, region, writes);
	uint64_t bad = 0;

	if (batch->lanes == SIM_ALL_LANES) {
		for_all_lanes(i, reduction(| : bad)) {
			offsets[i] = (A + span.shift) & span.width;
			bad |= offsets[i] | (span.last - offsets[i]);
		}
	} else {
		for_each_lane(i, batch->lanes) {
			offsets[i] = (A + span.shift) & span.width;
			bad |= offsets[i] | (span.last - offsets[i]);
		}
	}
	return !(bad & bad_bits(insn)) && region->kind != SIM_STACK;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types */
#define EACH(statement)                                 \
	if (lanes == SIM_ALL_LANES) {                   \
		PRAGMA(GCC unroll 8)                    \
		for (int i = 0; i < SIM_WARP_SIZE; i++) \
			statement;                      \
	} else {                                        \
		for_each_lane(i, lanes)                 \
			statement;                      \
	}                                               \
	break;
#define AT(type) ((SIM_ALIASING(type) *)(host + offsets[i]))
#define LOAD(name, type)    \
	case SIM_OP_##name: \
		EACH(d[i] = U64(*AT(type)))
#define STORE(name, type)   \
	case SIM_OP_##name: \
		EACH(*AT(type) = d[i])
/* NOLINTEND(bugprone-macro-parentheses) */

VECTOR_INLINE void transfer(const struct batch *batch,
			    const struct sim_insn *insn, uint32_t lanes,
			    uint8_t *host, const uint64_t *offsets)
{
	uint64_t *d = row(batch, insn->d), *c = row(batch, insn->c);

	/* clang-format off */
	switch (insn->op) {
	SIM_LOADS(LOAD)
	SIM_STORES(STORE)
	case SIM_OP_LOAD128:
		EACH(sim_read_pair(host + offsets[i], &d[i], &c[i]))
	default:
		EACH(sim_write_pair(host + offsets[i], d[i], c[i]))
	}
	/* clang-format on */
}

/*
 * Each lane has a stack of its own, and may use another region than the last.
 * Returns false after a fault.
 */
static VECTOR_TARGET bool
access_one_by_one(struct batch batch, const struct sim_insn *insn, bool writes)
{
	uint64_t offsets[SIM_WARP_SIZE];

	for_each_lane(lane, batch.lanes) {
		struct sim_thread *thread = &batch.warp->lanes[lane];
		const struct sim_region *region =
			batch.last_regions[insn->site];
		bool is_stack = region->kind == SIM_STACK;

		offsets[lane] = sim_address_of(thread, insn) - region->base;
		if (sim_is_within(is_stack ? thread->stack_used :
					     sim_bound(region, writes),
				  offsets[lane], insn->access.size, writes)) {
			transfer(&batch, insn, 1U << lane,
				 is_stack ? thread->stack : region->host,
				 offsets);
			continue;
		}
		sim_move_lanes(batch.warp, batch.lanes, insn);
		if (!(writes ? sim_store : sim_load)(thread, insn))
			return false;
	}
	return true;
}

/* A load from a fixed address, such as a parameter's, is made once. */
VECTOR_INLINE bool load_once(const struct batch *batch,
			     const struct sim_insn *insn,
			     const struct sim_region *region)
{
	struct span span = span_of(insn, region, false);
	uint64_t offset = (row(batch, insn->a)[0] + span.shift) & span.width;
	uint64_t *d = row(batch, insn->d);

	if ((offset | (span.last - offset)) & bad_bits(insn) ||
	    region->kind == SIM_STACK)
		return false;
	transfer(batch, insn, 1, region->host, &offset);
	fill(d, d[0]);
	return true;
}

VECTOR_INLINE bool run_access(const struct batch *batch,
			      const struct sim_insn *insn)
{
	const struct sim_region *region = batch->last_regions[insn->site];
	bool writes = sim_is_plain_store(insn);
	ROW_OF(offsets);

	if (insn->a < 0 && insn->op < SIM_OP_STORE8 && batch->is_whole &&
	    load_once(batch, insn, region))
		return true;
	if (!is_one_range(batch, insn, region, writes, offsets))
		return access_one_by_one(*batch, insn, writes);
	transfer(batch, insn, batch->lanes, region->host, offsets);
	return true;
}

/* Returns false after a fault. */
VECTOR_INLINE bool run_straight(const struct batch *batch,
				const struct sim_insn *insn)
{
	if (run_by_hand(batch, insn))
		return true;
	if (sim_is_plain_access(insn))
		return run_access(batch, insn);
	if (insn->op == SIM_OP_PROBE)
		sim_check_plain(batch->warp, batch->lanes, insn + 1);
	else
		run_pure(batch, insn);
	return true;
}

VECTOR_INLINE void note_place(const struct batch *batch, uint32_t lanes,
			      const struct sim_insn *pc)
{
	size_t frame = batch->frame - batch->warp->slots;

	sim_add_path(batch->warp, (struct sim_path){ pc, frame, lanes });
}

/* The lanes but for @lanes have come to their join, at @end. */
VECTOR_INLINE void stay(struct batch *batch, uint32_t lanes,
			const struct sim_insn *end)
{
	uint32_t arrived = batch->lanes & ~lanes;

	note_place(batch, arrived, end);
	sim_arrive_at_join(batch->warp, arrived);
	batch->warp->active = batch->lanes = lanes;
	batch->is_whole = false;
	make_mask(batch->mask, lanes);
}

/* Runs until the lanes stop, or go through an instruction of control.c. */
VECTOR_INLINE enum sim_stop run_in_frame(struct sim_warp *warp, uint64_t *mask,
					 int64_t *fuel_left)
{
	const struct sim_path *path = sim_path_of(warp, warp->active);
	const struct sim_join *join = &warp->joins[warp->join];
	const struct sim_insn *end =
		join->frame == path->frame ? join->pc : NULL;
	struct batch batch = { warp,
			       warp->slots + path->frame,
			       warp->block->executor->last_regions,
			       warp->active,
			       warp->active == warp->launched,
			       mask };
	const struct sim_insn *pc = path->pc;
	int64_t fuel = *fuel_left;

	while (pc != end && --fuel >= 0) {
		const struct sim_insn *insn = pc++;
		uint32_t takers;

		if (sim_only_decides_jump(insn) &&
		    test_by_hand(&batch, insn, &takers)) {
			insn = pc++;
		} else if (insn->op < SIM_OP_EFFECT) {
			if (!run_straight(&batch, insn))
				return SIM_FAULTED;
			continue;
		} else if (sim_is_jump(insn)) {
			takers = insn->op == SIM_OP_JUMP ?
					 SIM_ALL_LANES :
					 lanes_unlike(row(&batch, insn->a), 0);
		} else if (insn->op == SIM_OP_COLLECTIVE) {
			*fuel_left = fuel;
			note_place(&batch, batch.lanes, insn);
			return SIM_AT_COLLECTIVE;
		} else if (sim_has_effect(insn, sim_atomic) &&
			   sim_tally(warp, insn)) {
			continue;
		} else {
			*fuel_left = fuel;
			return sim_run_control(warp, insn);
		}
		takers = (insn->op == SIM_OP_JUMP_UNLESS ? ~takers : takers) &
			 batch.lanes;
		if (takers == batch.lanes) {
			pc = insn->target;
		} else if (takers && (pc == end || insn->target == end)) {
			/* Lanes that leave a loop come here again and again. */
			bool takers_stay = pc == end;

			stay(&batch,
			     takers_stay ? takers : batch.lanes & ~takers, end);
			pc = takers_stay ? insn->target : pc;
		} else if (takers) {
			*fuel_left = fuel;
			return sim_run_jump(warp, insn, takers);
		}
	}
	*fuel_left = fuel;
	note_place(&batch, batch.lanes, pc);
	return pc == end ? SIM_AT_JOIN : SIM_OUT_OF_FUEL;
}

VECTOR_INLINE enum sim_stop run(struct sim_warp *warp, int64_t *fuel)
{
	enum sim_stop stop;
	ROW_OF(mask);

	do {
		if (warp->active != warp->launched)
			make_mask(mask, warp->active);
		stop = run_in_frame(warp, mask, fuel);
	} while (stop == SIM_GO_ON);
	return stop;
}

/*
 * The interpreter for a lone thread. A processor takes longer to find the next
 * handler than to run most of them, so the usual pairs of instructions have one
 * handler. Only jumps and returns touch the fuel: each carries the number of
 * instructions that it leaves behind.
 *
 * The file that includes this defines RUN, the function's name, and STRIDE.
 */
#include "src/sim/check/check.h"
#include "src/sim/fusion.h"
#include "src/sim/run/inline.h"

#define R(slot) r[(slot) * (ptrdiff_t)STRIDE]
#define A R(pc->a)
#define B R(pc->b)
#define C R(pc->c)
#define E R(pc->e)

struct lane {
	struct sim_thread *thread;
	const struct sim_region *const *last_regions;
};

/*
 * step_NAME() does what the operation does, and returns true. For an access
 * that is not within the last region of its site, it only returns false.
 */
#define STEP(name)                                                          \
	SIM_INLINE bool step_##name(const struct sim_insn *pc, uint64_t *r, \
				    const struct lane *lane                 \
				    __attribute__((unused)))

/* NOLINTBEGIN(bugprone-macro-parentheses): labels and types */
#define PURE_STEP(name, result)      \
	STEP(name)                   \
	{                            \
		R(pc->d) = (result); \
		return true;         \
	}
#define OPERATION_STEP(name, opcodes, modifiers, types, operands, result) \
	PURE_STEP(name, result)
#define COMPARISON_STEP(name, relations, types, result)        \
	PURE_STEP(name, result)                                \
	SIM_INLINE bool test_##name(const struct sim_insn *pc, \
				    const uint64_t *r)         \
	{                                                      \
		return result;                                 \
	}

#define ACCESS_STEP(name, type, size, writes, transfer)                        \
	STEP(name)                                                             \
	{                                                                      \
		const struct sim_region *region =                              \
			lane->last_regions[pc->site];                          \
		uint64_t offset = A + (pc->b - region->base);                  \
		SIM_ALIASING(type) * at;                                       \
                                                                               \
		if (unlikely(!sim_is_within(sim_bound(region, writes), offset, \
					    size, writes)))                    \
			return false;                                          \
		at = (void *)(region->host + offset);                          \
		transfer;                                                      \
		return true;                                                   \
	}
#define LOAD_STEP(name, type) \
	ACCESS_STEP(name, type, sizeof(type), false, R(pc->d) = U64(*at))
#define STORE_STEP(name, type) \
	ACCESS_STEP(name, type, sizeof(type), true, *at = R(pc->d))

/* clang-format off */
SIM_OPERATIONS(OPERATION_STEP)
SIM_PARTS(PURE_STEP)
SIM_COMPARISONS(COMPARISON_STEP)
PURE_STEP(SPECIAL, sim_special(lane->thread, pc->a))
SIM_LOADS(LOAD_STEP)
SIM_STORES(STORE_STEP)
ACCESS_STEP(LOAD128, uint64_t, 16, false, sim_read_pair(at, &R(pc->d), &C))
ACCESS_STEP(STORE128, uint64_t, 16, true, sim_write_pair(at, R(pc->d), C))
/* clang-format on */

static void note_place(struct sim_thread *thread, const struct sim_insn *pc)
{
	sim_move_lanes(thread->warp, 1U << thread->lane, pc);
}

static bool access_slowly(struct sim_thread *thread, const struct sim_insn *pc)
{
	note_place(thread, pc);
	return (sim_is_plain_store(pc) ? sim_store : sim_load)(thread, pc);
}

/* Returns the callee, or NULL after a fault. */
static struct sim_function *prepare_call(struct sim_thread *thread,
					 const struct sim_insn *pc)
{
	struct sim_function *callee = pc->call->callee;

	note_place(thread, pc);
	if (!callee)
		callee = sim_function_at(thread, SLOT(thread, pc->a));
	return callee && sim_make_room(thread, callee) ? callee : NULL;
}

SIM_INLINE void pass_constants(const struct sim_function *callee, uint64_t *r)
{
	ptrdiff_t count = callee->constant_count;

	if (STRIDE > 1) {
		for (ptrdiff_t i = 0; i < count; i++)
			R(i - count) = callee->constants[i];
		return;
	}
	/* A fixed size is quicker, and both ends have the room. */
	for (ptrdiff_t i = 0; i < count; i += SIM_FEW_CONSTANTS)
		memcpy(&r[i - count], &callee->constants[i],
		       SIM_FEW_CONSTANTS * sizeof(*r));
}

/* Returns the callee's first instruction, or NULL after a fault. */
SIM_INLINE const struct sim_insn *enter(struct sim_thread *thread,
					const struct sim_insn *pc)
{
	const struct sim_call *call = pc->call;
	const sim_slot *arguments = call->slots + call->result_count;
	struct sim_function *callee = call->callee;
	uint64_t *r = thread->r, *params, frame;
	uint32_t count;

	if (!callee)
		callee = sim_find_function(thread->grid->launch.kernel->program,
					   A);
	if (unlikely(!callee || !sim_has_room(thread, callee, STRIDE))) {
		callee = prepare_call(thread, pc);
		if (!callee)
			return NULL;
		r = thread->r;
	}
	frame = sim_push_frame(thread, pc, callee, STRIDE);
	pass_constants(callee, thread->r);
	thread->r[SIM_FRAME_SLOT] = frame;
	params = thread->r +
		 (SIM_FIRST_RESULT_SLOT + callee->result_slots) * STRIDE;
	count = SIM_MIN(call->argument_count, callee->param_slots);
	for (uint32_t i = 0; i < count; i++)
		params[i * STRIDE] = R(arguments[i]);
	return callee->entry;
}

/* Returns the instruction after the call. */
SIM_INLINE const struct sim_insn *leave(struct sim_thread *thread)
{
	const uint64_t *results = thread->r + SIM_FIRST_RESULT_SLOT * STRIDE;
	uint32_t count = thread->function->result_slots;
	const struct sim_insn *pc = sim_pop_frame(thread, STRIDE);
	uint64_t *r = thread->r;

	count = SIM_MIN(pc->call->result_count, count);
	for (uint32_t i = 0; i < count; i++)
		R(pc->call->slots[i]) = results[i * STRIDE];
	return pc + 1;
}

#define DISPATCH() goto *handlers[pc->handler]

/* Each of these runs an instruction, and leaves pc at the next to run. */
#define DO(name)                                  \
	if (unlikely(!step_##name(pc, r, &lane))) \
		goto missed;                      \
	pc++;
#define DO_JUMP(condition)                \
	if (condition) {                  \
		fuel -= pc->e;            \
		pc = pc->target;          \
		if (unlikely(fuel < 0))   \
			goto out_of_fuel; \
		DISPATCH();               \
	}                                 \
	pc++;
#define DO_TEST(name, wanted) \
	pc++;                 \
	DO_JUMP(test_##name(pc - 1, r) == (wanted))

#define ALONE(name, ...) \
name:                    \
	DO(name) DISPATCH();
#define TESTS(name, ...)                                 \
	name##_JUMP_IF : DO_TEST(name, true) DISPATCH(); \
	name##_JUMP_UNLESS : DO_TEST(name, false) DISPATCH();
#define PAIR(first, second) first##_then_##second : DO(first) goto second;

/*
 * Where a thread is seldom alone for long, pairs are not worth their size. With
 * a sanitizer, they would take minutes to compile.
 */
#if STRIDE == 1 && !defined(SIM_SANITIZED)
#define PAIRS(first) SIM_SECONDS(PAIR, first)
#define PAIR_HANDLER(first, second) &&first##_then_##second
#else
#define PAIRS(first)
#define PAIR_HANDLER(first, second) &&first
#endif

#define LABEL(name, ...) [SIM_OP_##name] = &&name,
#define TEST_LABELS(name, ...) LABEL(name##_JUMP_IF) LABEL(name##_JUMP_UNLESS)
#define PAIR_LABEL(first, second)                            \
	[SIM_PAIR(SIM_FIRST_##first, SIM_SECOND_##second)] = \
		PAIR_HANDLER(first, second),
#define PAIR_LABELS(first) SIM_SECONDS(PAIR_LABEL, first)
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
enum sim_stop RUN(struct sim_warp *warp, int64_t *fuel_left)
{
	static const void *const handlers[SIM_HANDLER_COUNT] = {
		SIM_OPERATIONS(LABEL)
		SIM_PARTS(LABEL)
		SIM_COMPARISONS(LABEL)
		SIM_COMPARISONS(TEST_LABELS)
		SIM_LOADS(LABEL)
		SIM_STORES(LABEL)
		SIM_CONTROLS(LABEL)
		SIM_FIRSTS(PAIR_LABELS)
		[SIM_TABLE_HANDLER] = &&TABLE,
	};
	struct sim_thread *thread = sim_first_of(warp, warp->active);
	struct sim_executor *executor = warp->block->executor;
	const struct lane lane = { thread, executor->last_regions };
	const struct sim_insn *pc = sim_pc(thread);
	const struct sim_case *chosen;
	int64_t fuel = *fuel_left;
	enum sim_stop stop;
	uint64_t *r;

	warp->is_used = true;
frame_changed:
	sim_show_stack(executor, thread);
	r = thread->r;
	DISPATCH();

	SIM_OPERATIONS(ALONE)
	SIM_PARTS(ALONE)
	SIM_COMPARISONS(ALONE)
	SIM_COMPARISONS(TESTS)
	SIM_LOADS(ALONE)
	SIM_STORES(ALONE)
	ALONE(SPECIAL)
	ALONE(LOAD128)
	ALONE(STORE128)
	SIM_FIRSTS(PAIRS)

missed:
	if (sim_find_usual_region(thread, pc, A + pc->b))
		goto *handlers[pc->handler];
	if (!access_slowly(thread, pc++))
		return SIM_FAULTED;
	DISPATCH();
COMPUTE:
	R(pc->d) = pc->mnemonic->form->compute(pc->mnemonic, A, B, C, E);
	pc++;
	DISPATCH();
FOLLOW:
	if (unlikely(A | B | C | E)) {
		note_place(thread, pc);
		R(pc->d) = sim_follow_unset(thread, pc + 1);
	} else {
		R(pc->d) = 0;
	}
	pc++;
	DISPATCH();
PROBE:
	note_place(thread, pc++);
	sim_check_plain(warp, warp->active, pc);
	DISPATCH();
EFFECT:
	note_place(thread, pc);
	stop = pc->mnemonic->form->effect(thread, pc);
	if (stop == SIM_FAULTED)
		return stop;
	pc++;
	if (stop != SIM_GO_ON)
		goto out;
	DISPATCH();
COLLECTIVE:
	stop = SIM_AT_COLLECTIVE;
	goto out;
JUMP:
	DO_JUMP(true)
JUMP_IF:
	DO_JUMP(A) DISPATCH();
JUMP_UNLESS:
	DO_JUMP(!A) DISPATCH();
SWITCH:
	pc += 1 + SIM_MIN(U32(A), U32(pc->b));
	DISPATCH();
TABLE:
	chosen = sim_case_for(pc->table, R(pc->table->slot));
	if (unlikely(!chosen))
		goto *handlers[pc->op];
	fuel -= chosen->behind;
	pc = chosen->target;
	if (unlikely(fuel < 0))
		goto out_of_fuel;
	DISPATCH();
CALL:
	pc = enter(thread, pc);
	if (!pc)
		return SIM_FAULTED;
	goto frame_changed;
RETURN:
	if (!thread->depth)
		goto EXIT;
	fuel -= pc->e;
	pc = leave(thread);
	if (fuel >= 0)
		goto frame_changed;
out_of_fuel:
	stop = SIM_OUT_OF_FUEL;
	goto out;
TRAP:
	note_place(thread, pc);
	return sim_fault(thread, CUDA_ERROR_LAUNCH_FAILED, "trap");
EXIT:
	stop = SIM_EXITED;
out:
	note_place(thread, pc);
	*fuel_left = fuel;
	return stop;
}
/* clang-format on */

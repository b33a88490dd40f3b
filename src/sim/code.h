/* Decoded code: what the decoder hands to the interpreters. */
#ifndef SIM_CODE_H
#define SIM_CODE_H

#include "src/sim/memory.h"
#include "src/sim/operations.h"

struct sim_thread;
struct sim_warp;
struct sim_insn;
struct sim_mnemonic;

/*
 * An index into a function's frame of 64-bit slots. Constants lie below zero.
 * Slot 0 holds the local address of the frame's variables, and the results,
 * parameters and registers follow.
 */
typedef int32_t sim_slot;

#define SIM_FRAME_SLOT 0
#define SIM_FIRST_RESULT_SLOT 1

/* A call copies constants this many at a time. */
#define SIM_FEW_CONSTANTS 8

/* The modifiers whose presence an implementation can ask about. */
/* clang-format off */
#define SIM_WORDS(X) \
	X(rn) X(rz) X(rm) X(rp) X(rni) X(rzi) X(rmi) X(rpi) X(ftz) X(sat) \
	X(satfinite) X(relu) X(NaN) X(approx) X(hi) X(cc) X(gt) X(ge) X(gtu) \
	X(geu) X(hs) X(and) X(or) X(xor) X(add) X(inc) X(dec) X(min) X(exch) \
	X(cas) X(acquire) X(release) X(acq_rel) X(cta) X(sys) X(up) X(down) \
	X(bfly) X(all) X(any) X(uni) X(sync) X(arrive) X(red) X(popc) X(l) \
	X(shiftamt) X(f4e) X(b4e) X(rc8) X(ecl) X(ecr) X(rc16) X(finite) \
	X(infinite) X(number) X(notanumber) X(normal) X(to) X(v2) X(v4) \
	X(wrap) X(s16x2) X(rna) X(arrive_drop) X(expect_tx) X(parity) X(noinc) \
	X(sc) X(v8) X(x2) X(x4) X(trans) X(volatile) X(aligned)
/* clang-format on */

enum sim_word {
#define X(word) SIM_WORD_##word,
	SIM_WORDS(X)
#undef X
	SIM_WORD_COUNT
};

/*
 * X(enumerator, spelling, bits of an element, the register that holds it):
 * types that only instructions have, and no variable.
 */
/* clang-format off */
#define SIM_NARROW_TYPES(X) \
	X(B1, "b1", 1, B32) X(U2, "u2", 2, B32) X(S2, "s2", 2, B32) \
	X(U4, "u4", 4, B32) X(S4, "s4", 4, B32) X(TF32, "tf32", 32, B32) \
	X(E4M3, "e4m3", 8, B32) X(E5M2, "e5m2", 8, B32) \
	X(E4M3X2, "e4m3x2", 8, B16) X(E5M2X2, "e5m2x2", 8, B16)
/* clang-format on */

/* They go on from enum ptx_type. */
enum {
	SIM_LAST_PTX_TYPE = PTX_TYPE_COUNT - 1,
#define X(name, ...) SIM_##name,
	SIM_NARROW_TYPES(X)
#undef X
};

#define SIM_MAX_TYPES 4

#define HAS(mnemonic, word) ((mnemonic)->has[SIM_WORD_##word])

/* Why a thread stopped running. Among waits, later ones are more patient. */
enum sim_stop {
	SIM_GO_ON,
	SIM_PREEMPTED, /* to let a race show */
	SIM_SLEEPING,
	SIM_READ_CLOCK,
	SIM_POLLED_HOST,
	SIM_POLLED_DEVICE,
	SIM_LOCK_BUSY,
	SIM_OUT_OF_FUEL,
	SIM_DIVERGED,
	SIM_AT_JOIN,
	SIM_AT_COLLECTIVE,
	SIM_EXITED,
	SIM_FAULTED,
};

struct sim_decoder;
typedef void sim_lowering(struct sim_decoder *decoder);
typedef uint64_t sim_computation(const struct sim_mnemonic *mnemonic,
				 uint64_t a, uint64_t b, uint64_t c,
				 uint64_t e);
typedef enum sim_stop sim_effect(struct sim_thread *thread,
				 const struct sim_insn *insn);
/* Each of @lanes is at its own instruction, of the same mnemonic. */
typedef enum sim_stop sim_collective(struct sim_warp *warp, uint32_t lanes);

/* What the checks of operands and targets need to know about a form. */
enum sim_form_trait {
	SIM_READS_SPECIALS = 1,	 /* such as %tid */
	SIM_TAKES_ADDRESSES = 2, /* of any variable or function */
	SIM_CONVERTS_ADDRESSES = 4,
	SIM_EXCHANGES = 8, /* between lanes, and so needs .sync from sm_70 on */
	SIM_LACKING = 16,
	SIM_NEEDS_SPECIFIC_TARGET = 32, /* such as sm_90a */
};

/* A family of PTX instructions, and how to run it. */
struct sim_form {
	const char *opcodes, *modifiers, *types, *operands;
	sim_lowering *lower; /* NULL: one instruction with these operands */
	unsigned int traits;
	enum sim_op op;
	int variant; /* for implementations that serve several forms */
	sim_computation *compute;
	sim_effect *effect;
	sim_collective *collective;
};

/* Of a product of an m x k and a k x 8 matrix. */
struct sim_shape {
	uint16_t m, k;
	bool a_by_column, b_by_column;
};

/* One spelling, such as "ld.volatile.global.u32", looked up once. */
struct sim_mnemonic {
	const struct sim_form *form;
	const char *text;
	/* In these, a narrow type is that of its register. */
	enum ptx_type type, second_type, last_type;
	enum ptx_space space;
	unsigned int min_target, min_version;
	bool has[SIM_WORD_COUNT];
	bool yields_carry;  /* in place of the sum */
	bool cannot_signal; /* for the race check: nothing waits on its result
			     */
	uint8_t types[SIM_MAX_TYPES]; /* as spelt, narrow or not */
	struct sim_shape shape;
};

/* How a load or store reaches memory. */
struct sim_access {
	uint8_t space, size;
	bool is_signed;
	bool wraps : 1; /* the address has 32 bits */
	/* For the checks: */
	bool is_float : 1, is_vector : 1;
	bool is_guess : 1;  /* a load that begins a compare-and-swap loop */
	bool is_signal : 1; /* an atomic load or store, as GCC 12 spells them */
};

struct sim_call {
	struct sim_function *callee; /* NULL if indirect */
	uint32_t result_count, argument_count;
	sim_slot slots[]; /* the results, then the arguments */
};

/* Loads and stores move d (and c) from or to the address a + the number b. */
struct sim_insn {
	uint16_t op;
	uint16_t handler; /* for a lone thread: @op, or see fusion.h */
	sim_slot d, a, b, c;
	union {
		sim_slot e;
		struct sim_access access;
	};
	union {
		const struct sim_insn *target;
		uint32_t site; /* numbers a program's plain loads and stores */
		const struct sim_mnemonic *mnemonic;
		struct sim_call *call;
		const struct sim_table *table;
	};
};

struct sim_position {
	uint32_t file, line, column;
};

/* What a .loc says. */
struct sim_source_line {
	struct sim_position position;
	/* Only in inlined code: the function's symbol, and its call. */
	const char *function;
	const struct sim_source_line *inlined_at;
};

/* Where an instruction came from. */
struct sim_place {
	uint32_t line;
	uint32_t ordinal; /* of its PTX instruction in the function */
	const struct sim_source_line *source; /* or NULL */
};

struct sim_function {
	const char *name;
	const struct sim_unit *unit;
	struct sim_insn *code, *entry;
	struct sim_place *places;
	size_t length;
	uint64_t *constants; /* the slots from -constant_count to -1 */
	uint32_t constant_count, slot_count;
	uint32_t result_slots, param_slots;
	uint32_t scratch_slots; /* the last; each is set before it is read */
	/* A kernel's first instructions, and their slots, suit every block. */
	uint32_t hoisted, kept_slots;
	/* For the init check, how far a slot's unset bits are from it; or 0. */
	uint32_t shadow;
	uint32_t local_size, local_align;
	bool calls_indirectly;
	bool may_wait;	   /* it has calls or effects */
	const char *lacks; /* the first thing in it that is not simulated */
	uint32_t lacks_line;
	uint32_t *_Atomic joins; /* postdominators, once needed */
	uint64_t mark; /* for walks of a call stack, under the machine's lock */
};

/* clang-format off */
#define SIM_FIXED_REGISTERS(X) \
	X(TID_X, "%tid.x") X(TID_Y, "%tid.y") X(TID_Z, "%tid.z") \
	X(LANEID, "%laneid") X(WARPID, "%warpid") X(LANEMASK_EQ, "%lanemask_eq") \
	X(LANEMASK_LT, "%lanemask_lt") X(LANEMASK_LE, "%lanemask_le") \
	X(LANEMASK_GT, "%lanemask_gt") X(LANEMASK_GE, "%lanemask_ge") \
	X(NTID_X, "%ntid.x") X(NTID_Y, "%ntid.y") X(NTID_Z, "%ntid.z") \
	X(CTAID_X, "%ctaid.x") X(CTAID_Y, "%ctaid.y") X(CTAID_Z, "%ctaid.z") \
	X(NCTAID_X, "%nctaid.x") X(NCTAID_Y, "%nctaid.y") \
	X(NCTAID_Z, "%nctaid.z") X(NWARPID, "%nwarpid") X(SMID, "%smid") \
	X(NSMID, "%nsmid") X(GRIDID, "%gridid") \
	X(DYNAMIC_SMEM, "%dynamic_smem_size") X(TOTAL_SMEM, "%total_smem_size") \
	X(WORKSPACE_HIGH, "%envreg1") X(WORKSPACE_LOW, "%envreg2")
/* clang-format on */

/* The special registers that never change during a thread's life. */
enum sim_special {
#define X(name, spelling) SIM_##name,
	SIM_FIXED_REGISTERS(X)
#undef X
	SIM_SPECIAL_COUNT,
	/* So many differ within a block. */
	SIM_OWN_SPECIALS = SIM_NTID_X
};

/* It has a result and no other effect, from the slots a, b, c and e alone. */
static inline bool sim_is_pure(const struct sim_insn *insn)
{
	return insn->op < SIM_OP_LOAD_U8 || insn->op == SIM_OP_COMPUTE;
}

static inline bool sim_is_comparison(const struct sim_insn *insn)
{
	return insn->op >= SIM_OP_EQ16 && insn->op < SIM_OP_LOAD_U8;
}

/* Of a comparison whose result the next instruction alone reads, and jumps by.
 */
static inline bool sim_only_decides_jump(const struct sim_insn *insn)
{
	return sim_is_comparison(insn) && insn->handler != insn->op;
}

static inline bool sim_is_plain_load(const struct sim_insn *insn)
{
	return (insn->op >= SIM_OP_LOAD_U8 && insn->op < SIM_OP_STORE8) ||
	       insn->op == SIM_OP_LOAD128;
}

static inline bool sim_is_plain_store(const struct sim_insn *insn)
{
	return (insn->op >= SIM_OP_STORE8 && insn->op <= SIM_OP_STORE64) ||
	       insn->op == SIM_OP_STORE128;
}

static inline bool sim_is_plain_access(const struct sim_insn *insn)
{
	return insn->op >= SIM_OP_LOAD_U8 && insn->op <= SIM_OP_STORE128;
}

static inline bool sim_is_jump(const struct sim_insn *insn)
{
	return insn->op >= SIM_OP_JUMP && insn->op <= SIM_OP_JUMP_UNLESS;
}

static inline bool sim_has_effect(const struct sim_insn *insn,
				  sim_effect *effect)
{
	return insn->op == SIM_OP_EFFECT &&
	       insn->mnemonic->form->effect == effect;
}

static inline unsigned int sim_type_size(enum ptx_type type)
{
	return ptx_types[type].size;
}

/* @type may be narrow. */
static inline unsigned int sim_element_bits(unsigned int type)
{
	static const uint8_t bits[] = {
#define X(name, spelling, count, holder) count,
		SIM_NARROW_TYPES(X)
#undef X
	};

	return type < PTX_TYPE_COUNT ? 8 * sim_type_size(type) :
				       bits[type - PTX_TYPE_COUNT];
}

static inline bool sim_is_signed(enum ptx_type type)
{
	return ptx_types[type].class == 's';
}

static inline bool sim_is_float(enum ptx_type type)
{
	return ptx_types[type].class == 'f';
}

/* The type of each half of a pair; any other type is its own element. */
static inline enum ptx_type sim_element_of(enum ptx_type type)
{
	if (type == PTX_F16X2)
		return PTX_F16;
	return type == PTX_BF16X2 ? PTX_BF16 : type;
}

static inline uint64_t sim_low_bits(unsigned int count)
{
	return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

/* The value of @type in the low bits of @bits, extended to 64. */
static inline uint64_t sim_extend(uint64_t bits, enum ptx_type type)
{
	unsigned int spare = 64 - 8 * sim_type_size(type);

	return sim_is_signed(type) ? U64(S64(bits << spare) >> spare) :
				     bits << spare >> spare;
}

#endif

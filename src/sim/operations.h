/*
 * The operations that the interpreters execute inline. Each row gives the
 * operation, the PTX that it implements (see decode/forms.c for the syntax),
 * and its result from the 64-bit register slots A, B, C and E.
 *
 * The bits of a slot above its register's width are arbitrary, so one row
 * serves every width where they cannot reach the result. Predicates are 0 or 1,
 * but one that was never set is arbitrary too: true "or" that is still true.
 */
#ifndef SIM_OPERATIONS_H
#define SIM_OPERATIONS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef unsigned __int128 sim_u128;
typedef __int128 sim_s128;

#define U8(x) ((uint8_t)(x))
#define U16(x) ((uint16_t)(x))
#define U32(x) ((uint32_t)(x))
#define U64(x) ((uint64_t)(x))
#define S8(x) ((int64_t)(int8_t)(x))
#define S16(x) ((int64_t)(int16_t)(x))
#define S32(x) ((int64_t)(int32_t)(x))
#define S64(x) ((int64_t)(x))

static inline float F32(uint64_t bits)
{
	union {
		uint32_t bits;
		float value;
	} both = { bits };

	return both.value;
}

static inline double F64(uint64_t bits)
{
	union {
		uint64_t bits;
		double value;
	} both = { bits };

	return both.value;
}

/* A GPU has one single-precision NaN as a result. */
static inline uint64_t sim_f32(float value)
{
	union {
		float value;
		uint32_t bits;
	} both = { value };

	return isnan(value) ? 0x7fffffff : both.bits;
}

static inline uint64_t sim_f64(double value)
{
	union {
		double value;
		uint64_t bits;
	} both = { value };

	return both.bits;
}

/*
 * Of several operands that are NaNs, the first is the result. A processor does
 * the same, but each compiler orders the operands as it likes.
 */
static inline uint64_t sim_f64_of(double value, uint64_t a, uint64_t b,
				  uint64_t c)
{
	const uint64_t quiet = 1ULL << 51;

	if (__builtin_expect(!isnan(value), 1))
		return sim_f64(value);
	return isnan(F64(a)) ? a | quiet :
	       isnan(F64(b)) ? b | quiet :
	       isnan(F64(c)) ? c | quiet :
			       sim_f64(value);
}

#define sim_f32_of(value, a, b, c) sim_f32(value)

/* PTX leaves division by zero open; all ones is what GPUs give. */
static inline uint64_t sim_signed_quotient(int64_t a, int64_t b)
{
	return !b ? UINT64_MAX : b == -1 ? -U64(a) : U64(a / b);
}

static inline uint64_t sim_signed_remainder(int64_t a, int64_t b)
{
	return !b ? UINT64_MAX : b == -1 ? 0 : U64(a % b);
}

static inline uint64_t sim_field(uint64_t bits, uint64_t start, uint64_t count)
{
	bits = start > 63 ? 0 : bits >> start;
	return count > 63 ? bits : bits & ~(UINT64_MAX << count);
}

#define SIM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SIM_MAX(a, b) ((a) > (b) ? (a) : (b))

#define SIM_BITS "b16|b32|b64"
#define SIM_F16S "f16|f16x2"
#define SIM_BF16S "bf16|bf16x2"
#define SIM_SIGNED "s16|s32|s64"
#define SIM_INTEGERS "u16|u32|u64|" SIM_SIGNED

/* clang-format off */
#define SIM_WIDTH_OPERATIONS(X, n) \
	X(SHR_U##n, "shr", "", "u" #n "|b" #n, "ttu", \
	  U32(B) > 63 ? 0 : U64(U##n(A)) >> U32(B)) \
	X(SHR_S##n, "shr", "", "s" #n, "ttu", S##n(A) >> SIM_MIN(U32(B), 63)) \
	X(MIN_U##n, "min", "", "u" #n, "ttt", SIM_MIN(U##n(A), U##n(B))) \
	X(MIN_S##n, "min", "", "s" #n, "ttt", SIM_MIN(S##n(A), S##n(B))) \
	X(MAX_U##n, "max", "", "u" #n, "ttt", SIM_MAX(U##n(A), U##n(B))) \
	X(MAX_S##n, "max", "", "s" #n, "ttt", SIM_MAX(S##n(A), S##n(B))) \
	X(ABS##n, "abs", "", "s" #n, "tt", S##n(A) < 0 ? -A : A) \
	X(CNOT##n, "cnot", "", "b" #n, "tt", !U##n(A)) \
	X(DIV_U##n, "div", "", "u" #n, "ttt", \
	  U##n(B) ? U64(U##n(A) / U##n(B)) : UINT64_MAX) \
	X(REM_U##n, "rem", "", "u" #n, "ttt", \
	  U##n(B) ? U64(U##n(A) % U##n(B)) : UINT64_MAX) \
	X(DIV_S##n, "div", "", "s" #n, "ttt", \
	  sim_signed_quotient(S##n(A), S##n(B))) \
	X(REM_S##n, "rem", "", "s" #n, "ttt", \
	  sim_signed_remainder(S##n(A), S##n(B))) \
	X(MULHI_U##n, "mul", "hi", "u" #n, "ttt", \
	  (sim_u128)U##n(A) * U##n(B) >> (n)) \
	X(MULHI_S##n, "mul", "hi", "s" #n, "ttt", \
	  (sim_s128)S##n(A) * S##n(B) >> (n))

#define SIM_WIDENING_OPERATIONS(X, n) \
	X(MULWIDE_U##n, "mul", "wide", "u" #n, "wtt", U64(U##n(A)) * U##n(B)) \
	X(MULWIDE_S##n, "mul", "wide", "s" #n, "wtt", S##n(A) * S##n(B)) \
	X(MADWIDE_U##n, "mad", "wide", "u" #n, "wttw", \
	  U64(U##n(A)) * U##n(B) + C) \
	X(MADWIDE_S##n, "mad", "wide", "s" #n, "wttw", S##n(A) * S##n(B) + C)

#define SIM_FLOAT_OPERATIONS(X, n, type, fma, sqrt) \
	X(ADD_F##n, "add", "rn?", "f" #n, "ttt", \
	  sim_f##n##_of(F##n(A) + F##n(B), A, B, 0)) \
	X(SUB_F##n, "sub", "rn?", "f" #n, "ttt", sim_f##n(F##n(A) - F##n(B))) \
	X(MUL_F##n, "mul", "rn?", "f" #n, "ttt", \
	  sim_f##n##_of(F##n(A) * F##n(B), A, B, 0)) \
	X(DIV_F##n, "div", "rn", "f" #n, "ttt", sim_f##n(F##n(A) / F##n(B))) \
	X(RCP_F##n, "rcp", "rn", "f" #n, "tt", sim_f##n(1 / F##n(A))) \
	X(SQRT_F##n, "sqrt", "rn", "f" #n, "tt", sim_f##n(sqrt(F##n(A)))) \
	X(FMA_F##n, "fma|mad", "rn", "f" #n, "tttt", \
	  sim_f##n##_of(fma(F##n(A), F##n(B), F##n(C)), A, B, C)) \
	X(NEG_F##n, "neg", "", "f" #n, "tt", A ^ 1ULL << ((n) - 1)) \
	X(ABS_F##n, "abs", "", "f" #n, "tt", A & ~(1ULL << ((n) - 1))) \
	X(COPYSIGN##n, "copysign", "", "f" #n, "ttt", \
	  B ^ ((A ^ B) & 1ULL << ((n) - 1))) \
	X(S32_TO_F##n, "cvt", "rn", "f" #n " s32", "tC", \
	  sim_f##n((type)S32(A))) \
	X(U32_TO_F##n, "cvt", "rn", "f" #n " u32", "tC", \
	  sim_f##n((type)U32(A))) \
	X(S64_TO_F##n, "cvt", "rn", "f" #n " s64", "tC", \
	  sim_f##n((type)S64(A)))

/* X(operation, opcodes, modifiers, types, operands, result) */
#define SIM_OPERATIONS(X) \
	X(ADD, "add", "", SIM_INTEGERS, "ttt", A + B) \
	X(SUB, "sub", "", SIM_INTEGERS, "ttt", A - B) \
	X(MUL, "mul", "lo", SIM_INTEGERS, "ttt", A * B) \
	X(MAD, "mad", "lo", SIM_INTEGERS, "tttt", A * B + C) \
	X(NEG, "neg", "", SIM_SIGNED, "tt", -A) \
	X(AND, "and", "", SIM_BITS "|pred", "ttt", A & B) \
	X(OR, "or", "", SIM_BITS, "ttt", A | B) \
	X(OR_PRED, "or", "", "pred", "ttt", (A | B) & 1) \
	X(XOR, "xor", "", SIM_BITS "|pred", "ttt", A ^ B) \
	X(NOT, "not", "", SIM_BITS, "tt", ~A) \
	X(NOT_PRED, "not", "", "pred", "tt", !A) \
	X(SHL, "shl", "", SIM_BITS, "ttu", U32(B) > 63 ? 0 : A << U32(B)) \
	X(SELECT, "selp", "", SIM_BITS "|" SIM_INTEGERS "|f32|f64", "tttp", \
	  (A & -C) | (B & (C - 1))) \
	X(FUNNEL_LEFT, "shf", "l wrap", "b32", "tttu", \
	  (B << 32 | U32(A)) << (C & 31) >> 32) \
	X(FUNNEL_RIGHT, "shf", "r wrap", "b32", "tttu", \
	  (B << 32 | U32(A)) >> (C & 31)) \
	X(EXTRACT32, "bfe", "", "u32", "ttuu", \
	  sim_field(U32(A), U8(B), U8(C))) \
	X(EXTRACT64, "bfe", "", "u64", "ttuu", sim_field(A, U8(B), U8(C))) \
	X(ADD3, "vadd", "add", "u32|s32 u32|s32 u32|s32", "tttt", A + B + C) \
	X(SUB3, "vsub", "add", "u32|s32 u32|s32 u32|s32", "tttt", A - B + C) \
	X(F32_TO_F64, "cvt", "", "f64 f32", "tC", sim_f64(F32(A))) \
	X(F64_TO_F32, "cvt", "rn", "f32 f64", "tC", sim_f32((float)F64(A))) \
	SIM_WIDTH_OPERATIONS(X, 16) \
	SIM_WIDTH_OPERATIONS(X, 32) \
	SIM_WIDTH_OPERATIONS(X, 64) \
	SIM_WIDENING_OPERATIONS(X, 16) \
	SIM_WIDENING_OPERATIONS(X, 32) \
	SIM_FLOAT_OPERATIONS(X, 32, float, fmaf, sqrtf) \
	SIM_FLOAT_OPERATIONS(X, 64, double, fma, sqrt)

/* X(operation, result): parts from which the decoder builds instructions */
#define SIM_PARTS(X) \
	X(MOVE, A) \
	X(FROM_U8, U8(A)) \
	X(FROM_U16, U16(A)) \
	X(FROM_U32, U32(A)) \
	X(FROM_S8, S8(A)) \
	X(FROM_S16, S16(A)) \
	X(FROM_S32, S32(A)) \
	X(DEPOSIT, (A & ~(E << C % 64)) | (B & E) << C % 64)

#define SIM_INTEGER_COMPARISONS(X, n) \
	X(EQ##n, "eq", "b" #n "|u" #n "|s" #n, U##n(A) == U##n(B)) \
	X(NE##n, "ne", "b" #n "|u" #n "|s" #n, U##n(A) != U##n(B)) \
	X(LT_U##n, "lt|lo|gt|hi", "u" #n, U##n(A) < U##n(B)) \
	X(LE_U##n, "le|ls|ge|hs", "u" #n, U##n(A) <= U##n(B)) \
	X(LT_S##n, "lt|gt", "s" #n, S##n(A) < S##n(B)) \
	X(LE_S##n, "le|ge", "s" #n, S##n(A) <= S##n(B))

/* Not islessgreater(), whose vector instruction Valgrind takes for !=. */
#define SIM_DIFFER(a, b) (((a) < (b)) != ((a) > (b)))

#define SIM_FLOAT_COMPARISONS(X, n) \
	X(EQ_F##n, "eq", "f" #n, F##n(A) == F##n(B)) \
	X(NE_F##n, "ne", "f" #n, SIM_DIFFER(F##n(A), F##n(B))) \
	X(LT_F##n, "lt|gt", "f" #n, F##n(A) < F##n(B)) \
	X(LE_F##n, "le|ge", "f" #n, F##n(A) <= F##n(B)) \
	X(EQU_F##n, "equ", "f" #n, !SIM_DIFFER(F##n(A), F##n(B))) \
	X(NEU_F##n, "neu", "f" #n, F##n(A) != F##n(B)) \
	X(LTU_F##n, "ltu|gtu", "f" #n, !(F##n(A) >= F##n(B))) \
	X(LEU_F##n, "leu|geu", "f" #n, !(F##n(A) > F##n(B))) \
	X(NUM_F##n, "num", "f" #n, !isunordered(F##n(A), F##n(B))) \
	X(NAN_F##n, "nan", "f" #n, isunordered(F##n(A), F##n(B)))

/* X(operation, relations, types, result); "greater" swaps A and B */
#define SIM_COMPARISONS(X) \
	SIM_INTEGER_COMPARISONS(X, 16) \
	SIM_INTEGER_COMPARISONS(X, 32) \
	SIM_INTEGER_COMPARISONS(X, 64) \
	SIM_FLOAT_COMPARISONS(X, 32) \
	SIM_FLOAT_COMPARISONS(X, 64)

/* X(operation, type in memory) */
#define SIM_LOADS(X) \
	X(LOAD_U8, uint8_t) \
	X(LOAD_U16, uint16_t) \
	X(LOAD_U32, uint32_t) \
	X(LOAD_U64, uint64_t) \
	X(LOAD_S8, int8_t) \
	X(LOAD_S16, int16_t) \
	X(LOAD_S32, int32_t)

#define SIM_STORES(X) \
	X(STORE8, uint8_t) \
	X(STORE16, uint16_t) \
	X(STORE32, uint32_t) \
	X(STORE64, uint64_t)

/* X(operation, meaning): those that each interpreter spells out itself */
#define SIM_CONTROLS(X) \
	X(LOAD128, "d, c = [a + b]") \
	X(STORE128, "[a + b] = d, c") \
	X(SPECIAL, "d = special register number a") \
	X(COMPUTE, "d = the form's function of a, b, c and e") \
	X(FOLLOW, "d = the next result's unset bits, from a, b, c and e") \
	X(PROBE, "check the next instruction, a plain load or store") \
	X(EFFECT, "the form's action, for each thread") \
	X(COLLECTIVE, "the form's action, for lanes together") \
	X(JUMP, "to the target; e instructions are behind") \
	X(JUMP_IF, "the same, if a") \
	X(JUMP_UNLESS, "the same, unless a") \
	X(SWITCH, "skip a instructions, and at most b") \
	X(CALL, "a is the address, if there is no callee") \
	X(RETURN, "e instructions are behind") \
	X(EXIT, "end the thread") \
	X(TRAP, "end the kernel")
/* clang-format on */

#define SIM_OP(name, ...) SIM_OP_##name,
#define SIM_OP_AND_JUMPS(name, ...) \
	SIM_OP_##name, SIM_OP_##name##_JUMP_IF, SIM_OP_##name##_JUMP_UNLESS,

/* clang-format off */
enum sim_op {
	SIM_OPERATIONS(SIM_OP)
	SIM_PARTS(SIM_OP)
	SIM_COMPARISONS(SIM_OP_AND_JUMPS)
	SIM_LOADS(SIM_OP)
	SIM_STORES(SIM_OP)
	SIM_CONTROLS(SIM_OP)
	SIM_OP_COUNT
};
/* clang-format on */

#endif

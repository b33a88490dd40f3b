/*
 * Every instruction that the simulator takes. The first form that fits wins.
 *
 * Opcodes, modifiers and types are lists such as "rn|rz", separated by spaces.
 * An instruction has one word from each list, unless the list ends in "?".
 *
 * Each letter of the operands fills the next of the slots d, a, b, c and e:
 *   t  the first type      T  the second type     w  twice as wide as t
 *   u  32 bits             l  64 bits             C  T, or a wider register
 *   p  a predicate         -  nothing
 */
#include "src/sim/decode/decoder.h"
#include "src/sim/run/compute.h"
#include "src/sim/run/machine.h"

#define INTEGERS SIM_INTEGERS
#define WORDS "u32|s32|u64|s64"
#define THREE_WORDS "u32|s32 u32|s32 u32|s32"
#define ALL_INTEGERS "u8|s8|" INTEGERS
#define HALVES "f16|f16x2|bf16|bf16x2"
#define FLOATS "f32|f64|" HALVES
#define SCALARS SIM_BITS "|" INTEGERS "|f32|f64"
#define IN_MEMORY "b8|u8|s8|b128|" SCALARS
#define CONVERTIBLE ALL_INTEGERS "|f16|bf16|f32|f64"
#define ROUND "rn|rz|rm|rp"
#define RELATION                                                         \
	"eq|ne|lt|le|gt|ge|lo|ls|hi|hs|equ|neu|ltu|leu|gtu|geu|num|nan " \
	"and|or|xor? ftz?"
#define SCOPE "cta|cluster|gpu|sys"
#define HINTS                                                          \
	"v2|v4? L1::evict_normal|L1::evict_unchanged|L1::evict_first|" \
	"L1::evict_last|L1::no_allocate? L2::64B|L2::128B|L2::256B? "  \
	"L2::cache_hint? "
#define ATOMIC                                                        \
	"relaxed|acquire|release|acq_rel? " SCOPE "? global|shared? " \
	"L2::cache_hint? "

#define LOWER(name) .lower = sim_lower_##name
#define INTEGER(name) .compute = sim_##name
#define FLOAT(name) .compute = sim_float_arithmetic, .variant = SIM_FLOAT_##name
#define CARRY(how) LOWER(carry), .compute = sim_carry, .variant = (how)
#define PACKED(name, count) \
	.compute = sim_packed, .variant = SIM_PACKED_##name | (count)
#define EXCHANGE(name) LOWER(exchange), .collective = sim_##name

/* clang-format off */
#define VIDEO(opcode, name) \
	{ opcode, "sat?", THREE_WORDS, "uuu", PACKED(name, 1) }, \
	{ opcode, "add", THREE_WORDS, "uuuu", PACKED(name, 1) }, \
	{ opcode "2", "sat|add?", THREE_WORDS, "uuuu", PACKED(name, 2) }, \
	{ opcode "4", "sat|add?", THREE_WORDS, "uuuu", PACKED(name, 4) }

#define ATOMICS(opcode, operands) \
	{ opcode, ATOMIC "and|or|xor", "b32|b64", operands, \
	  LOWER(atomic), .effect = sim_atomic }, \
	{ opcode, ATOMIC "add|min|max", WORDS, operands, \
	  LOWER(atomic), .effect = sim_atomic }, \
	{ opcode, ATOMIC "inc|dec", "u32", operands, \
	  LOWER(atomic), .effect = sim_atomic }, \
	{ opcode, ATOMIC "add noftz?", FLOATS, operands, \
	  LOWER(atomic), .effect = sim_atomic }

const struct sim_form sim_forms[] = {
	/* Data movement */
	{ "mov", "v2|v4?", SCALARS "|b128|pred|f16|f16x2", "", LOWER(move) },
	{ "ld|ldu", HINTS "weak? const|global|local|param|shared? "
	  "ca|cg|cs|lu|cv? nc?", IN_MEMORY, "", LOWER(load) },
	{ "st", HINTS "weak? global|local|param|shared? wb|cg|cs|wt?",
	  IN_MEMORY, "", LOWER(store) },
	{ "ld", HINTS "volatile global|local|shared?", IN_MEMORY, "",
	  LOWER(load), .effect = sim_ordered_load },
	{ "ld", HINTS "relaxed|acquire mmio? " SCOPE " global|shared?",
	  IN_MEMORY, "", LOWER(load), .effect = sim_ordered_load },
	{ "st", HINTS "volatile global|local|shared?", IN_MEMORY, "",
	  LOWER(store), .effect = sim_ordered_store },
	{ "st", HINTS "relaxed|release mmio? " SCOPE " global|shared?",
	  IN_MEMORY, "", LOWER(store), .effect = sim_ordered_store },
	{ "cvta", "to? const|global|local|param|shared", "u64", "tt",
	  LOWER(cvta) },
	{ "isspacep", "const|global|local|param|shared", "", "pl",
	  .compute = sim_is_in_space },
	{ "prefetch|prefetchu", "global|local? L1|L2", "", "", LOWER(hint) },
	{ "alloca", "", "u64", "tt", LOWER(alloca), .effect = sim_alloca },
	{ "stacksave", "", "u64", "t", .effect = sim_save_stack },
	{ "stackrestore", "", "u64", "-t", .effect = sim_restore_stack },

#define X(name, opcodes, modifiers, types, operands, result) \
	{ opcodes, modifiers, types, operands, .op = SIM_OP_##name },
	SIM_OPERATIONS(X)
#undef X

	/* Comparison */
#define X(name, relations, types, result) \
	{ "setp", relations, types, "", LOWER(setp), .op = SIM_OP_##name, \
	  .variant = SIM_COMPARISON_KNOWN },
	SIM_COMPARISONS(X)
#undef X
	{ "setp", RELATION, SCALARS "|" HALVES, "", LOWER(setp) },
	{ "set", RELATION, "u32|s32|f16x2|bf16x2 f16x2|bf16x2", "", LOWER(set) },
	{ "set", RELATION, "u16|s16|u32|s32|f16|bf16|f32 " SCALARS "|f16|bf16",
	  "", LOWER(set) },
	{ "slct", "ftz?", SCALARS " s32|f32", "tttT", INTEGER(select_by_sign) },
	{ "testp", "finite|infinite|number|notanumber|normal|subnormal",
	  "f32|f64", "pt", .compute = sim_classify },

	/* Conversion */
	{ "cvt", "", ALL_INTEGERS " " ALL_INTEGERS, "", LOWER(integer_convert) },
	{ "cvt", ROUND "|rni|rzi|rmi|rpi? ftz? sat? relu? satfinite?",
	  CONVERTIBLE " " CONVERTIBLE, "", LOWER(convert),
	  .compute = sim_convert },
	{ "cvt", "rn|rz relu? satfinite?", "f16x2|bf16x2 f32", "tTT",
	  .compute = sim_convert_pair },

	/* Integers */
	{ "add", "sat", "s32", "ttt", INTEGER(saturating_sum), .variant = 1 },
	{ "sub", "sat", "s32", "ttt", INTEGER(saturating_sum), .variant = -1 },
	{ "add", "cc", WORDS, "ttt", CARRY(0) },
	{ "addc", "cc?", WORDS, "ttt", CARRY(SIM_CARRY_IN) },
	{ "sub", "cc", WORDS, "ttt", CARRY(SIM_BORROW) },
	{ "subc", "cc?", WORDS, "ttt", CARRY(SIM_BORROW | SIM_CARRY_IN) },
	{ "mad", "hi|lo cc", WORDS, "tttt", CARRY(SIM_PRODUCT) },
	{ "madc", "hi|lo cc?", WORDS, "tttt", CARRY(SIM_PRODUCT | SIM_CARRY_IN) },
	{ "mad", "hi sat?", INTEGERS, "tttt", INTEGER(multiply_add_high) },
	{ "mul24", "hi|lo", "u32|s32", "ttt", INTEGER(multiply24) },
	{ "mad24", "hi|lo sat?", "u32|s32", "tttt", INTEGER(multiply24),
	  .variant = 1 },
	{ "min", "relu", "s32", "ttt", PACKED(MIN, 1) },
	{ "max", "relu", "s32", "ttt", PACKED(MAX, 1) },
	{ "add", "u16x2|s16x2", "", "uuu", PACKED(ADD, 2) },
	{ "min", "u16x2|s16x2 relu?", "", "uuu", PACKED(MIN, 2) },
	{ "max", "u16x2|s16x2 relu?", "", "uuu", PACKED(MAX, 2) },
	VIDEO("vadd", ADD),
	VIDEO("vsub", SUB),
	VIDEO("vabsdiff", DISTANCE),
	VIDEO("vmin", MIN),
	VIDEO("vmax", MAX),
	{ "sad", "", INTEGERS, "tttt", INTEGER(absolute_difference) },
	{ "dp4a", "", "u32|s32 u32|s32", "uuuu", INTEGER(dot_product),
	  .variant = 4 },
	{ "dp2a", "hi|lo", "u32|s32 u32|s32", "uuuu", INTEGER(dot_product),
	  .variant = 2 },
	{ "popc", "", "b32|b64", "ut", INTEGER(count_ones) },
	{ "clz", "", "b32|b64", "ut", INTEGER(count_leading_zeros) },
	{ "bfind", "shiftamt?", WORDS, "ut", INTEGER(find_top_bit) },
	{ "fns", "", "b32", "tuuu", INTEGER(find_nth_bit) },
	{ "brev", "", "b32|b64", "tt", INTEGER(reverse_bits) },
	{ "bfe", "", WORDS, "ttuu", INTEGER(extract_field) },
	{ "bfi", "", "b32|b64", "tttuu", INTEGER(insert_field) },
	{ "bmsk", "clamp|wrap", "b32", "ttt", INTEGER(bit_mask) },
	{ "szext", "clamp|wrap", "u32|s32", "ttu", INTEGER(extend_field) },
	{ "shf", "l|r clamp", "b32", "tttu", INTEGER(clamped_funnel_shift) },
	{ "lop3", "", "b32", "ttttu", INTEGER(truth_table) },
	{ "prmt", "f4e|b4e|rc8|ecl|ecr|rc16?", "b32", "tttt", INTEGER(permute) },

	/* Floating point, in any rounding and width */
	{ "add", ROUND "? ftz? sat?", FLOATS, "ttt", FLOAT(ADD) },
	{ "sub", ROUND "? ftz? sat?", FLOATS, "ttt", FLOAT(SUB) },
	{ "mul", ROUND "? ftz? sat?", FLOATS, "ttt", FLOAT(MUL) },
	{ "fma|mad", ROUND " ftz? sat|relu?", FLOATS, "tttt", FLOAT(FMA) },
	{ "div", ROUND "|approx|full ftz?", "f32|f64", "ttt", FLOAT(DIV) },
	{ "rcp", ROUND "|approx ftz?", "f32|f64", "tt", FLOAT(RCP) },
	{ "sqrt", ROUND "|approx ftz?", "f32|f64", "tt", FLOAT(SQRT) },
	{ "abs", "ftz?", FLOATS, "tt", FLOAT(ABS) },
	{ "neg", "ftz?", FLOATS, "tt", FLOAT(NEG) },
	{ "min", "ftz? NaN?", FLOATS, "ttt", FLOAT(MIN) },
	{ "max", "ftz? NaN?", FLOATS, "ttt", FLOAT(MAX) },
	{ "rsqrt", "approx ftz?", "f32|f64", "tt", FLOAT(RSQRT) },
	{ "sin", "approx ftz?", "f32", "tt", FLOAT(SIN) },
	{ "cos", "approx ftz?", "f32", "tt", FLOAT(COS) },
	{ "lg2", "approx ftz?", "f32", "tt", FLOAT(LOG2) },
	{ "ex2", "approx ftz?", "f32|" HALVES, "tt", FLOAT(EXP2) },
	{ "tanh", "approx", "f32|" HALVES, "tt", FLOAT(TANH) },

	/* Control */
	{ "bra", "uni?", "", "", LOWER(branch) },
	{ "brx", "idx uni?", "", "", LOWER(switch) },
	{ "call", "uni?", "", "", LOWER(call) },
	{ "ret", "uni?", "", "", LOWER(return) },
	{ "exit", "", "", "", .op = SIM_OP_EXIT },
	{ "trap|brkpt", "", "", "", .op = SIM_OP_TRAP },
	{ "nanosleep", "", "u32", "-t", .effect = sim_sleep },

	/* Synchronisation */
	ATOMICS("atom", "t"),
	ATOMICS("red", "-"),
	{ "atom", ATOMIC "exch|cas", SIM_BITS, "t", LOWER(atomic),
	  .effect = sim_atomic },
	{ "membar", "cta|gl|sys", "", "", .effect = sim_fence },
	{ "fence", "sc|acq_rel|acquire|release? " SCOPE, "", "",
	  .effect = sim_fence },
	{ "bar", "warp sync", "", "----u", .collective = sim_warp_barrier },
	{ "bar|barrier", "cta? sync|arrive aligned?", "", "", LOWER(barrier),
	  .collective = sim_block_barrier },
	{ "bar|barrier", "cta? red popc aligned?", "u32", "", LOWER(barrier),
	  .collective = sim_block_barrier },
	{ "bar|barrier", "cta? red and|or aligned?", "pred", "", LOWER(barrier),
	  .collective = sim_block_barrier },
	{ "activemask", "", "b32", "t", .collective = sim_active_mask },
	{ "shfl", "sync? up|down|bfly|idx", "b32", "uuuu", EXCHANGE(shuffle) },
	{ "vote", "sync? all|any|uni", "pred", "pp", EXCHANGE(vote) },
	{ "vote", "sync? ballot", "b32", "up", EXCHANGE(vote) },
	{ "elect", "sync", "", "u", EXCHANGE(elect) },
	{ "match", "sync any|all", "b32|b64", "ut", EXCHANGE(match) },
	{ "redux", "sync add|min|max", "u32|s32", "ut", EXCHANGE(reduce) },
	{ "redux", "sync and|or|xor", "b32", "ut", EXCHANGE(reduce) },

	/* The driver's own */
	{ "runtime", "clock", "", "l", .effect = sim_read_clock },
	{ "runtime", "malloc", "", "ll", .effect = sim_device_malloc },
	{ "runtime", "free", "", "-l", .effect = sim_device_free },
	{ "runtime", "vprintf", "", "ull", .effect = sim_device_vprintf },
	{ "runtime", "assert", "", "-llul", .effect = sim_device_assert },
};
/* clang-format on */

const size_t sim_form_count = sizeof(sim_forms) / sizeof(*sim_forms);

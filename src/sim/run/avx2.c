/*
 * The vector interpreter for AVX2, four lanes at a time. The usual operations
 * are written by hand: a compiler would pack values of 32 bits together and
 * spread them out again, where these work on them in place.
 */
#include "src/sim/run/batch.h"

#ifdef __x86_64__
#include <immintrin.h>

#define VECTOR_TARGET __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))

#define AHEAD 256 /* bytes */
#define QUADS (SIM_WARP_SIZE / 4)
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration
#define for_all_quads(q) _Pragma("GCC unroll 8") for (int q = 0; q < QUADS; q++)

/* The same bytes, as four slots or as their halves. */
typedef uint64_t quad __attribute__((vector_size(32), may_alias));
typedef uint32_t u32s __attribute__((vector_size(32)));
typedef int32_t s32s __attribute__((vector_size(32)));

#define QUAD(value) ((quad){ 0 } + (uint64_t)(value))
#define AVX(name, a, b) ((quad)_mm256_##name((__m256i)(a), (__m256i)(b)))
#define LOW(a) ((quad)(a) & UINT32_MAX)
#define SIGNED(a) AVX(mul_epi32, a, QUAD(1))
#define TRUTH(a) ((quad)(a) & 1)

#define BITS(n) 1ULL << (n), 2ULL << (n), 4ULL << (n), 8ULL << (n)
static const ROW_OF(lane_bits) = { BITS(0),  BITS(4),  BITS(8),	 BITS(12),
				   BITS(16), BITS(20), BITS(24), BITS(28) };

VECTOR_INLINE bool any(quad bits)
{
	return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
}

VECTOR_INLINE quad single(__m256 value)
{
	__m256 nan = (__m256)QUAD(sim_f32(NAN));

	return LOW(_mm256_blendv_ps(value, nan, (__m256)(value != value)));
}

/* Of a comparison of halves, those of the slots' low ones. */
VECTOR_INLINE uint32_t lanes_where(const quad *truths)
{
	__m256i eights[QUADS / 2], bytes;

	for_all_quads(q)
		if (q % 2)
			eights[q / 2] = (__m256i)_mm256_shuffle_ps(
				(__m256)truths[q - 1], (__m256)truths[q], 0x88);
	bytes = _mm256_packs_epi16(_mm256_packs_epi32(eights[0], eights[1]),
				   _mm256_packs_epi32(eights[2], eights[3]));
	/* Packing keeps to each 16 bytes, so pairs of lanes are interleaved. */
	return _mm256_movemask_epi8(_mm256_set_m128i(
		_mm_unpackhi_epi16(_mm256_castsi256_si128(bytes),
				   _mm256_extracti128_si256(bytes, 1)),
		_mm_unpacklo_epi16(_mm256_castsi256_si128(bytes),
				   _mm256_extracti128_si256(bytes, 1))));
}

VECTOR_INLINE uint32_t lanes_unlike(const uint64_t *values, uint64_t value)
{
	quad like[QUADS];

	for_all_quads(q)
		like[q] = (quad)(((const quad *)values)[q] == value);
	return ~lanes_where(like);
}

VECTOR_INLINE void make_mask(uint64_t *mask, uint32_t lanes)
{
	const quad *bits = (const quad *)lane_bits;

	for_all_quads(q)
		((quad *)mask)[q] = (quad)((bits[q] & lanes) == bits[q]);
}

VECTOR_INLINE void put(const struct batch *batch, sim_slot slot,
		       const quad *out)
{
	const quad *mask = (const quad *)batch->mask;
	quad *to = (quad *)row(batch, slot);

	if (batch->is_whole)
		for_all_quads(q)
			to[q] = out[q];
	else
		for_all_quads(q)
			to[q] ^= (to[q] ^ out[q]) & mask[q];
}

#define A ((const quad *)row(batch, insn->a))[q]
#define B ((const quad *)row(batch, insn->b))[q]
#define C ((const quad *)row(batch, insn->c))[q]

/* NOLINTBEGIN(bugprone-macro-parentheses): types */
/* clang-format off */
#define COMPARISONS_BY_HAND(X) \
	X(EQ32, (u32s)A == (u32s)B) \
	X(NE32, (u32s)A != (u32s)B) \
	X(LT_U32, (u32s)A < (u32s)B) \
	X(LE_U32, (u32s)A <= (u32s)B) \
	X(LT_S32, (s32s)A < (s32s)B) \
	X(LE_S32, (s32s)A <= (s32s)B) \
	X(LT_F32, (__m256)A < (__m256)B) \
	X(LE_F32, (__m256)A <= (__m256)B)

/* Each gives the same 64 bits as its row in operations.h. */
#define BY_HAND(X) \
	X(MOVE, A) \
	X(ADD, A + B) \
	X(SUB, A - B) \
	X(MUL, A * B) \
	X(MAD, A * B + C) \
	X(AND, A & B) \
	X(OR, A | B) \
	X(OR_PRED, TRUTH(A | B)) \
	X(XOR, A ^ B) \
	X(SELECT, (A & -C) | (B & (C - 1))) \
	X(SHL, AVX(sllv_epi64, A, LOW(B))) \
	X(SHR_U32, LOW(AVX(srlv_epi32, A, B))) \
	X(SHR_S32, SIGNED(AVX(srav_epi32, A, B))) \
	X(SHR_U64, AVX(srlv_epi64, A, LOW(B))) \
	X(MIN_S32, SIGNED(AVX(min_epi32, A, B))) \
	X(MAX_S32, SIGNED(AVX(max_epi32, A, B))) \
	X(FROM_U32, LOW(A)) \
	X(FROM_S32, SIGNED(A)) \
	X(MULWIDE_U32, AVX(mul_epu32, A, B)) \
	X(MULWIDE_S32, AVX(mul_epi32, A, B)) \
	X(MADWIDE_U32, AVX(mul_epu32, A, B) + C) \
	X(MADWIDE_S32, AVX(mul_epi32, A, B) + C) \
	X(ADD_F32, single((__m256)A + (__m256)B)) \
	X(SUB_F32, single((__m256)A - (__m256)B)) \
	X(MUL_F32, single((__m256)A * (__m256)B)) \
	X(FMA_F32, single(_mm256_fmadd_ps((__m256)A, (__m256)B, (__m256)C)))
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

enum shape {
	SCATTERED, /* or not valid */
	REPEATED,  /* the lanes of each quad have one address */
	IN_RUNS,   /* they have consecutive ones */
};

/* The first lanes of four quads. */
VECTOR_INLINE quad firsts_of(const quad *quads)
{
	return (quad)_mm256_permute2x128_si256(
		(__m256i)AVX(unpacklo_epi64, quads[0], quads[1]),
		(__m256i)AVX(unpacklo_epi64, quads[2], quads[3]), 0x20);
}

/* Fills @firsts with the offset of each quad's first lane. */
VECTOR_INLINE enum shape shape_of(const struct batch *batch,
				  const struct sim_insn *insn, uint64_t size,
				  struct span span, quad firsts[2])
{
	const quad *addresses = (const quad *)row(batch, insn->a);
	quad run = { 0, size, 2 * size, 3 * size };
	quad in_any = { 0 }, in_all = ~in_any, bad;
	enum shape shape = IN_RUNS;

	for_all_quads(q) {
		quad steps =
			addresses[q] - (quad)_mm256_broadcast_sd(
					       (const double *)&addresses[q]);

		in_any |= steps;
		in_all &= steps;
	}
	if (!any(((in_any ^ run) | (in_all ^ run)) & span.width))
		span.last -= 3 * size;
	else if (!any(in_any & span.width))
		shape = REPEATED;
	else
		return SCATTERED;
	/* If this is negative, the differences may overflow. */
	bad = QUAD(span.last);
#pragma GCC unroll 2
	for (int half = 0; half < 2; half++) {
		firsts[half] = (firsts_of(addresses + 4 * half) + span.shift) &
			       span.width;
		bad |= firsts[half] | (span.last - firsts[half]);
	}
	return any(bad & bad_bits(insn)) ? SCATTERED : shape;
}

VECTOR_INLINE quad load_quad(enum sim_op op, enum shape shape, const void *at)
{
	__m128i words;

	if (op == SIM_OP_LOAD_U64 && shape == IN_RUNS)
		return (quad)_mm256_loadu_si256(at);
	if (op == SIM_OP_LOAD_U64)
		return QUAD(*(const SIM_ALIASING(uint64_t) *)at);
	words = shape == IN_RUNS ?
			_mm_loadu_si128(at) :
			_mm_set1_epi32(*(const SIM_ALIASING(int32_t) *)at);
	return (quad)(op == SIM_OP_LOAD_S32 ? _mm256_cvtepi32_epi64(words) :
					      _mm256_cvtepu32_epi64(words));
}

VECTOR_INLINE void store_quad(enum sim_op op, void *at, quad values)
{
	u32s low_halves = { 0, 2, 4, 6 };

	if (op == SIM_OP_STORE64)
		_mm256_storeu_si256(at, (__m256i)values);
	else
		_mm_storeu_si128(
			at, _mm256_castsi256_si128((__m256i)AVX(
				    permutevar8x32_epi32, values, low_halves)));
}

/* Of a whole warp whose lanes use the same or neighbouring words. */
VECTOR_INLINE bool access_by_quads(const struct batch *batch,
				   const struct sim_insn *insn, enum sim_op op)
{
	const struct sim_region *region = batch->last_regions[insn->site];
	bool writes = op >= SIM_OP_STORE8;
	quad *d = (quad *)row(batch, insn->d);
	uint64_t size = op == SIM_OP_LOAD_U64 || op == SIM_OP_STORE64 ? 8 : 4;
	_Alignas(quad) uint64_t firsts[QUADS];
	enum shape shape;
	uint8_t *host;

	if (batch->lanes != SIM_ALL_LANES || region->kind == SIM_STACK ||
	    insn->a < 0)
		return false;
	shape = shape_of(batch, insn, size, span_of(insn, region, writes),
			 (quad *)firsts);
	if (shape == SCATTERED || (writes && shape == REPEATED))
		return false;
	host = region->host;
	/* The next warp or block usually goes on from here. */
	__builtin_prefetch(host + firsts[0] + AHEAD);
	__builtin_prefetch(host + firsts[QUADS / 2] + AHEAD);
	if (writes)
		for_all_quads(q)
			store_quad(op, host + firsts[q], d[q]);
	else if (shape == IN_RUNS)
		for_all_quads(q)
			d[q] = load_quad(op, IN_RUNS, host + firsts[q]);
	else
		for_all_quads(q)
			d[q] = load_quad(op, REPEATED, host + firsts[q]);
	return true;
}

#define COMPUTE(name, result)              \
	case SIM_OP_##name:                \
		for_all_quads(q)           \
			out[q] = (result); \
		break;
#define COMPARE(name, truth) COMPUTE(name, TRUTH(truth))
#define TEST(name, truth)                       \
	case SIM_OP_##name:                     \
		for_all_quads(q)                \
			out[q] = (quad)(truth); \
		break;
#define ACCESS(name)        \
	case SIM_OP_##name: \
		return access_by_quads(batch, insn, SIM_OP_##name);

/* Returns false, and does nothing, where the portable way must serve. */
VECTOR_INLINE bool run_by_hand(const struct batch *batch,
			       const struct sim_insn *insn)
{
	quad out[QUADS];

	/* clang-format off */
	switch (insn->op) {
	BY_HAND(COMPUTE)
	COMPARISONS_BY_HAND(COMPARE)
	ACCESS(LOAD_U32) ACCESS(LOAD_S32) ACCESS(LOAD_U64)
	ACCESS(STORE32) ACCESS(STORE64)
	case SIM_OP_SPECIAL:
		if (insn->a >= SIM_OWN_SPECIALS)
			for_all_quads(q)
				out[q] = QUAD(batch->warp->block->special[insn->a]);
		else
			for_all_quads(q)
				out[q] = load_quad(SIM_OP_LOAD_U32, IN_RUNS,
						   &batch->warp->special[insn->a][4 * q]);
		break;
	default:
		return false;
	}
	/* clang-format on */
	put(batch, insn->d, out);
	return true;
}

/* Of a comparison, finds where it holds; or returns false, likewise. */
VECTOR_INLINE bool test_by_hand(const struct batch *batch,
				const struct sim_insn *insn, uint32_t *yeas)
{
	quad out[QUADS];

	/* clang-format off */
	switch (insn->op) {
	COMPARISONS_BY_HAND(TEST)
	default:
		return false;
	}
	/* clang-format on */
	*yeas = lanes_where(out);
	return true;
}

#undef A
#undef B
#undef C
#include "src/sim/run/vector.h"

VECTOR_TARGET enum sim_stop sim_run_avx2_vectors(struct sim_warp *warp,
						 int64_t *fuel)
{
	return run(warp, fuel);
}
#else
/* The settings never choose it. */
enum sim_stop sim_run_avx2_vectors(struct sim_warp *warp, int64_t *fuel)
{
	return sim_run_vectors(warp, fuel);
}
#endif

/*
 * mma: D = A B + C.
 *
 * The ISA leaves the order and the rounding of the sums open, but for doubles.
 * Here the others are summed as doubles, which hold each product exactly, and
 * are rounded once, to nearest.
 */
#include "src/sim/check/check.h"
#include "src/sim/run/compute.h"
#include "src/sim/run/machine.h"
#include "src/sim/run/matrix.h"

#define MAX_M 16
#define MAX_K 256
#define TF32_MASK 0xffffe000

/* The rows of A and the columns of B. Doubles hold their integers too. */
struct factors {
	double a[MAX_M * MAX_K], b[SIM_MATRIX_N * MAX_K];
};

/* Of an element of C or D. */
struct position {
	unsigned int row, column;
};

static double value_of(uint64_t bits, unsigned int type)
{
	switch (type) {
	case PTX_U8:
	case SIM_U4:
	case SIM_B1:
		return bits;
	case PTX_S8:
		return S8(bits);
	case SIM_S4:
		return S8(bits << 4) >> 4;
	case PTX_S32:
		return S32(bits);
	case SIM_TF32:
		return F32(bits & TF32_MASK);
	case SIM_E4M3:
	case SIM_E5M2:
		return sim_from_float8(bits, type == SIM_E4M3);
	default:
		/* NOLINTNEXTLINE(*EnumCastOutOfRange): the others are above */
		return sim_to_double(bits, type);
	}
}

/* Elements fill each register from its low end. */
static double element_of(const uint64_t *fragment, unsigned int index,
			 unsigned int type)
{
	unsigned int bits = sim_element_bits(type);
	unsigned int width = SIM_MAX(bits, 32), at = index * bits;

	return value_of(
		fragment[(at >> __builtin_ctz(width)) * SIM_WARP_SIZE] >>
				(at & (width - 1)) &
			sim_low_bits(bits),
		type);
}

/*
 * Reads @count lines of @k elements. Four lanes share a line, with a register's
 * worth each. A lane's next registers go down by eight lines, and then along.
 */
static void read_lines(double *lines, unsigned int count, unsigned int k,
		       const struct sim_warp *warp, sim_slot slot,
		       unsigned int type)
{
	unsigned int run = SIM_MAX(32 / sim_element_bits(type), 1);

	for (unsigned int line = 0; line < count; line++) {
		for (unsigned int piece = 0; piece < k / run; piece++) {
			const uint64_t *source = &SLOT(
				&warp->lanes[line % 8 * 4 + piece % 4],
				slot + piece / 4 * (count / 8) + line / 8);

			for (unsigned int i = 0; i < run; i++)
				*lines++ = element_of(source, i, type);
		}
	}
}

/* Lanes 0 to 3 and 16 to 19 have the first of four products, and so on. */
static unsigned int lane_of(unsigned int product, unsigned int line)
{
	return 4 * product + line % 4 + line / 4 * 16;
}

/*
 * Reads eight lines for each of four products. A lane has one line, or @across
 * them, one element of each of four.
 */
static void read_short_lines(double *lines, bool across,
			     const struct sim_warp *warp, sim_slot slot)
{
	for (unsigned int n = 0; n < 4 * 8 * 4; n++) {
		unsigned int product = n / 32, line = n / 4 % 8, i = n % 4;
		unsigned int lane =
			lane_of(product, across ? (line & 4) + i : line);

		lines[n] = element_of(&SLOT(&warp->lanes[lane], slot),
				      across ? line % 4 : i, PTX_F16);
	}
}

static void read_factors(struct factors *factors, const struct sim_warp *warp)
{
	const struct sim_insn *insn = sim_pc(warp->lanes);
	const struct sim_mnemonic *mnemonic = insn->mnemonic;
	const struct sim_shape *shape = &mnemonic->shape;

	if (sim_product_count(mnemonic) > 1) {
		read_short_lines(factors->a, shape->a_by_column, warp, insn->a);
		read_short_lines(factors->b, !shape->b_by_column, warp,
				 insn->b);
		return;
	}
	read_lines(factors->a, shape->m, shape->k, warp, insn->a,
		   mnemonic->types[1]);
	read_lines(factors->b, SIM_MATRIX_N, shape->k, warp, insn->b,
		   mnemonic->types[2]);
}

/* Four products number their rows and columns on from those before them. */
static struct position position_of(const struct sim_mnemonic *mnemonic,
				   unsigned int type, unsigned int lane,
				   unsigned int i)
{
	unsigned int first = lane / 4 % 4 * 8, top = first + lane / 16 * 4;

	if (sim_product_count(mnemonic) == 1)
		return (struct position){ lane / 4 + i / 2 * 8,
					  lane % 4 * 2 + i % 2 };
	if (type == PTX_F16)
		return (struct position){ top + lane % 4, first + i };
	return (struct position){ top + (lane & 1) + (i & 2),
				  first + (i & 5) + (lane & 2) };
}

static uint64_t fused_sum(const struct sim_mnemonic *mnemonic, const double *a,
			  const double *b, double c)
{
	static const struct sim_form form = { .operands = "tttt",
					      .variant = SIM_FLOAT_FMA };
	struct sim_mnemonic step;
	uint64_t sum = sim_f64(c);

	if (!HAS(mnemonic, rz) && !HAS(mnemonic, rm) && !HAS(mnemonic, rp)) {
		for (unsigned int i = 0; i < mnemonic->shape.k; i++)
			c = fma(a[i], b[i], c);
		return sim_f64(c);
	}
	step = *mnemonic;
	step.form = &form;
	for (unsigned int i = 0; i < mnemonic->shape.k; i++)
		sum = sim_float_arithmetic(&step, sim_f64(a[i]), sim_f64(b[i]),
					   sum, 0);
	return sum;
}

/* The bits of an element of D. Single bits are multiplied by .and. */
static uint64_t sum_of(const struct sim_mnemonic *mnemonic, const double *a,
		       const double *b, double c)
{
	bool counts_differences = HAS(mnemonic, xor);

	if (mnemonic->type == PTX_F64)
		return fused_sum(mnemonic, a, b, c);
	for (unsigned int i = 0; i < mnemonic->shape.k; i++)
		c += counts_differences ? a[i] != b[i] : a[i] * b[i];
	if (mnemonic->type == PTX_F32)
		return sim_f32((float)c);
	if (mnemonic->type == PTX_F16)
		return sim_from_double(c, PTX_F16, SIM_NEAREST);
	return HAS(mnemonic, satfinite) ? sim_saturate(S64(c), PTX_S32) :
					  U64(S64(c));
}

enum sim_stop sim_multiply_matrices(struct sim_warp *warp, uint32_t lanes)
{
	const struct sim_insn *insn = sim_pc(warp->lanes);
	double addends[4 * 8][SIM_MATRIX_N];
	const struct sim_mnemonic *mnemonic;
	struct factors factors;
	unsigned int count, k;

	if (!sim_is_whole_warp(warp, lanes))
		return SIM_FAULTED;
	mnemonic = insn->mnemonic;
	k = mnemonic->shape.k;
	count = sim_product_count(mnemonic) * mnemonic->shape.m * SIM_MATRIX_N /
		SIM_WARP_SIZE;
	read_factors(&factors, warp);
	for (unsigned int lane = 0; lane < SIM_WARP_SIZE; lane++) {
		for (unsigned int i = 0; i < count; i++) {
			struct position at = position_of(
				mnemonic, mnemonic->last_type, lane, i);

			addends[at.row][at.column % SIM_MATRIX_N] =
				element_of(&SLOT(&warp->lanes[lane], insn->c),
					   i, mnemonic->last_type);
		}
	}
	for (unsigned int lane = 0; lane < SIM_WARP_SIZE; lane++) {
		struct sim_thread *thread = &warp->lanes[lane];

		for (unsigned int i = 0; i < count; i++) {
			struct position at =
				position_of(mnemonic, mnemonic->type, lane, i);
			const double *a = &factors.a[at.row * k];
			const double *b = &factors.b[at.column * k];
			double c = addends[at.row][at.column % SIM_MATRIX_N];
			uint64_t sum = sum_of(mnemonic, a, b, c);

			if (warp->block->checks)
				sim_check_sum(thread, sum, a, b, c);
			if (mnemonic->type != PTX_F16)
				SLOT(thread, insn->d + i) = sum;
			else if (i % 2)
				SLOT(thread, insn->d + i / 2) |= sum << 16;
			else
				SLOT(thread, insn->d + i / 2) = sum;
		}
	}
	return sim_end_exchange(warp, lanes);
}

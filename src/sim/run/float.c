/* Floating point with every rounding, width and clamp; and conversions. */
#include <float.h>

#include "src/sim/run/compute.h"

static enum sim_rounding rounding_of(const struct sim_mnemonic *mnemonic)
{
	if (HAS(mnemonic, rz) || HAS(mnemonic, rzi))
		return SIM_TOWARD_ZERO;
	if (HAS(mnemonic, rm) || HAS(mnemonic, rmi))
		return SIM_DOWN;
	return HAS(mnemonic, rp) || HAS(mnemonic, rpi) ? SIM_UP : SIM_NEAREST;
}

static uint64_t flush(uint64_t bits, enum ptx_type type, bool ftz)
{
	return ftz && sim_is_subnormal(bits, type) ? bits & sim_sign_bit(type) :
						     bits;
}

/*
 * .ftz flushes a single that would be below the least normal if exponents had
 * no limit. The coarser steps of subnormals must not first round it up to that.
 */
static uint64_t round_real(const struct sim_mnemonic *mnemonic,
			   struct sim_real value, enum ptx_type type)
{
	enum sim_rounding rounding = rounding_of(mnemonic);
	uint64_t bits = sim_round_real(value, type, rounding);

	if (type != PTX_F32 || !HAS(mnemonic, ftz) ||
	    fabsf(F32(bits)) != FLT_MIN)
		return bits;
	value.exponent++;
	return fabsf(F32(sim_round_real(value, type, rounding))) < 2 * FLT_MIN ?
		       bits & sim_sign_bit(type) :
		       bits;
}

static double operand(uint64_t bits, enum ptx_type type, bool ftz)
{
	return sim_to_double(flush(bits, type, ftz), type);
}

static uint64_t clamp(const struct sim_mnemonic *mnemonic, uint64_t bits,
		      enum ptx_type type)
{
	double value = sim_to_double(bits, type);

	if (HAS(mnemonic, sat))
		return value > 1 ? sim_one(type) : value > 0 ? bits : 0;
	if (HAS(mnemonic, relu) && value <= 0)
		return 0;
	return HAS(mnemonic, satfinite) && isinf(value) ? bits - 1 : bits;
}

/* Of two zeros, the negative one is less. */
static double limit(const struct sim_mnemonic *mnemonic, double a, double b,
		    bool least)
{
	if (isnan(a) || isnan(b))
		return HAS(mnemonic, NaN) ? NAN : isnan(a) ? b : a;
	return (a == b ? !!signbit(a) : a < b) == least ? a : b;
}

/* Right to the last bit of a double, which approximations need not be. */
static double in_double(const struct sim_mnemonic *mnemonic, double a, double b,
			double c)
{
	switch ((enum sim_float_operation)mnemonic->form->variant) {
	case SIM_FLOAT_ADD:
		return a + b;
	case SIM_FLOAT_SUB:
		return a - b;
	case SIM_FLOAT_MUL:
		return a * b;
	case SIM_FLOAT_FMA:
		return fma(a, b, c);
	case SIM_FLOAT_DIV:
		return a / b;
	case SIM_FLOAT_RCP:
		return 1 / a;
	case SIM_FLOAT_SQRT:
		return sqrt(a);
	case SIM_FLOAT_ABS:
		return fabs(a);
	case SIM_FLOAT_NEG:
		return -a;
	case SIM_FLOAT_MIN:
		return limit(mnemonic, a, b, true);
	case SIM_FLOAT_MAX:
		return limit(mnemonic, a, b, false);
	case SIM_FLOAT_RSQRT:
		return 1 / sqrt(a);
	case SIM_FLOAT_SIN:
		return sin(a);
	case SIM_FLOAT_COS:
		return cos(a);
	case SIM_FLOAT_LOG2:
		return log2(a);
	case SIM_FLOAT_EXP2:
		return exp2(a);
	default:
		return tanh(a);
	}
}

/* Returns false where the result is not finite or needs no exact rounding. */
static bool exactly(const struct sim_mnemonic *mnemonic, double a, double b,
		    double c, struct sim_real *result)
{
	enum sim_rounding rounding = rounding_of(mnemonic);
	struct sim_real x = sim_real_from_double(a);
	struct sim_real y = sim_real_from_double(b);
	int operation = mnemonic->form->variant;

	if (!isfinite(a) || !isfinite(b) || !isfinite(c))
		return false;
	y.negative ^= operation == SIM_FLOAT_SUB;
	if (operation == SIM_FLOAT_ADD || operation == SIM_FLOAT_SUB)
		*result = sim_real_sum(x, y, rounding);
	else if (operation == SIM_FLOAT_MUL)
		*result = sim_real_product(x, y);
	else if (operation == SIM_FLOAT_FMA)
		*result = sim_real_sum(sim_real_product(x, y),
				       sim_real_from_double(c), rounding);
	else if (operation == SIM_FLOAT_DIV && y.digits)
		*result = sim_real_quotient(x, y);
	else if (operation == SIM_FLOAT_RCP && x.digits)
		*result = sim_real_quotient(sim_real_from_integer(1, false), x);
	else if (operation == SIM_FLOAT_SQRT && a > 0)
		*result = sim_real_root(x);
	else
		return false;
	return true;
}

/* A double has more than twice a single's digits, which is enough but for fma.
 */
static bool rounds_twice_safely(const struct sim_mnemonic *mnemonic,
				enum ptx_type type)
{
	return type == PTX_F32 && rounding_of(mnemonic) == SIM_NEAREST &&
	       mnemonic->form->variant != SIM_FLOAT_FMA;
}

static uint64_t calculate(const struct sim_mnemonic *mnemonic, uint64_t a,
			  uint64_t b, uint64_t c)
{
	enum ptx_type type = sim_element_of(mnemonic->type);
	size_t sources = strlen(mnemonic->form->operands) - 1;
	bool ftz = HAS(mnemonic, ftz);
	double x = operand(a, type, ftz);
	double y = sources > 1 ? operand(b, type, ftz) : 0;
	double z = sources > 2 ? operand(c, type, ftz) : 0;
	struct sim_real exact;
	uint64_t bits;

	/* div.approx multiplies by a reciprocal, which is 0 if subnormal. */
	if (mnemonic->form->variant == SIM_FLOAT_DIV && HAS(mnemonic, approx) &&
	    fabs(y) > 0x1p126)
		y *= INFINITY;
	if (rounds_twice_safely(mnemonic, type)) {
		float single = (float)in_double(mnemonic, x, y, z);

		if (fabsf(single) > FLT_MIN)
			return clamp(mnemonic, sim_f32(single), type);
	}
	if (exactly(mnemonic, x, y, z, &exact))
		bits = round_real(mnemonic, exact, type);
	else
		bits = sim_from_double(in_double(mnemonic, x, y, z), type,
				       SIM_NEAREST);
	return clamp(mnemonic, flush(bits, type, ftz), type);
}

/* rcp and rsqrt with .approx.ftz.f64 read and write only the upper word. */
static uint64_t calculate_coarsely(const struct sim_mnemonic *mnemonic,
				   uint64_t a)
{
	const uint64_t upper = UINT64_MAX << 32;
	uint64_t bits = calculate(mnemonic, a & upper, 0, 0);

	return (isnan(F64(bits)) ? INT64_MAX : bits + (1U << 31)) & upper;
}

SIM_COMPUTATION(sim_float_arithmetic)
{
	uint64_t low;

	if (mnemonic->type == PTX_F64 && HAS(mnemonic, approx) &&
	    HAS(mnemonic, ftz))
		return calculate_coarsely(mnemonic, a);
	low = calculate(mnemonic, a, b, c);
	if (sim_element_of(mnemonic->type) == mnemonic->type)
		return low;
	return U16(low) | calculate(mnemonic, a >> 16, b >> 16, c >> 16) << 16;
}

SIM_COMPUTATION(sim_classify)
{
	double value = sim_to_double(a, mnemonic->type);
	bool subnormal = sim_is_subnormal(a, mnemonic->type);

	if (HAS(mnemonic, finite))
		return isfinite(value) != 0;
	if (HAS(mnemonic, infinite))
		return isinf(value) != 0;
	if (HAS(mnemonic, number) || HAS(mnemonic, notanumber))
		return !isnan(value) == HAS(mnemonic, number);
	/* PTX counts zero as normal. */
	return HAS(mnemonic, normal) ? isfinite(value) && !subnormal :
				       subnormal;
}

static uint64_t to_integer(double value, enum ptx_type from, enum ptx_type to)
{
	if (isnan(value))
		return from == PTX_F64 || sim_type_size(to) == 8 ?
			       sim_extend(sim_sign_bit(to), to) :
			       0;
	if (fabs(value) < 0x1p63)
		return sim_saturate((int64_t)value, to);
	return sim_saturate((sim_s128)fmax(-0x1p65, fmin(value, 0x1p65)), to);
}

static double to_integral(const struct sim_mnemonic *mnemonic, double value)
{
	if (HAS(mnemonic, rzi))
		return trunc(value);
	if (HAS(mnemonic, rmi))
		return floor(value);
	if (HAS(mnemonic, rpi))
		return ceil(value);
	return HAS(mnemonic, rni) ? rint(value) : value;
}

SIM_COMPUTATION(sim_convert)
{
	enum ptx_type to = sim_element_of(mnemonic->type);
	enum ptx_type from = mnemonic->second_type;
	enum sim_rounding rounding = rounding_of(mnemonic);
	bool ftz = HAS(mnemonic, ftz);
	uint64_t bits;

	if (sim_is_float(from)) {
		double value = to_integral(
			mnemonic, operand(a, from, ftz && from == PTX_F32));

		if (!sim_is_float(to))
			return to_integer(value, from, to);
		bits = isfinite(value) ?
			       round_real(mnemonic, sim_real_from_double(value),
					  to) :
			       sim_from_double(value, to, rounding);
	} else if (sim_is_float(to)) {
		bits = sim_round_real(
			sim_real_from_integer(sim_extend(a, from),
					      sim_is_signed(from)),
			to, rounding);
	} else {
		return sim_saturate(sim_integer(a, from), to);
	}
	return clamp(mnemonic, flush(bits, to, ftz && to == PTX_F32), to);
}

SIM_COMPUTATION(sim_convert_pair)
{
	return sim_convert(mnemonic, a, 0, 0, 0) << 16 |
	       U16(sim_convert(mnemonic, b, 0, 0, 0));
}

/* A single with the fraction of a half. With .rna, a tie goes away from zero.
 */
SIM_COMPUTATION(sim_to_tf32)
{
	const uint32_t unit = 1 << 13;
	uint32_t bits = a;

	if (isnan(F32(a)))
		return sim_f32(NAN) & -unit;
	if (!HAS(mnemonic, rz))
		bits += unit / 2 - (HAS(mnemonic, rn) && !(bits & unit));
	return clamp(mnemonic, bits & -unit, PTX_F32) & -unit;
}

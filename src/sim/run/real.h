/*
 * Exact binary arithmetic, rounded once into any of PTX's floating-point
 * formats. It does not depend on the host's rounding mode.
 */
#ifndef SIM_REAL_H
#define SIM_REAL_H

#include "src/sim/code.h"

enum sim_rounding {
	SIM_NEAREST,
	SIM_TOWARD_ZERO,
	SIM_DOWN,
	SIM_UP,
};

/* A finite digits * 2^exponent. An inexact one has its last digit set. */
struct sim_real {
	sim_u128 digits;
	int exponent;
	bool negative;
};

struct sim_real sim_real_from_integer(uint64_t bits, bool is_signed);
struct sim_real sim_real_from_double(double value);
struct sim_real sim_real_product(struct sim_real a, struct sim_real b);
struct sim_real sim_real_sum(struct sim_real a, struct sim_real b,
			     enum sim_rounding rounding);
struct sim_real sim_real_quotient(struct sim_real a, struct sim_real b);
struct sim_real sim_real_root(struct sim_real a);
uint64_t sim_round_real(struct sim_real value, enum ptx_type type,
			enum sim_rounding rounding);

/* Between a format's bits and a double, which holds any of them exactly. */
double sim_to_double(uint64_t bits, enum ptx_type type);
uint64_t sim_from_double(double value, enum ptx_type type,
			 enum sim_rounding rounding);
bool sim_is_subnormal(uint64_t bits, enum ptx_type type);

static inline uint64_t sim_convert_float(uint64_t bits, enum ptx_type from,
					 enum ptx_type to,
					 enum sim_rounding rounding)
{
	return sim_from_double(sim_to_double(bits, from), to, rounding);
}

static inline uint64_t sim_one(enum ptx_type type)
{
	return sim_from_double(1, type, SIM_NEAREST);
}

static inline uint64_t sim_sign_bit(enum ptx_type type)
{
	return 1ULL << (8 * sim_type_size(type) - 1);
}

#endif

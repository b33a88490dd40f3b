/* Each rounding mode against the host's floating-point unit. */
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/sim/harness.h"

#define CASES (WORDS / 4)
#define ROUNDS 24

union number {
	uint64_t bits;
	int64_t integer;
	double f64;
	float f32;
};

/* X(name, instruction with %s for the mode, field of the result, in C) */
/* clang-format off */
#define OPERATIONS(X) \
	X(add32, "add.%s.f32 a, a, b", f32, x.f32 + y.f32) \
	X(sub32, "sub.%s.f32 a, a, b", f32, x.f32 - y.f32) \
	X(mul32, "mul.%s.f32 a, a, b", f32, x.f32 * y.f32) \
	X(div32, "div.%s.f32 a, a, b", f32, x.f32 / y.f32) \
	X(rcp32, "rcp.%s.f32 a, a", f32, 1 / x.f32) \
	X(sqrt32, "sqrt.%s.f32 a, a", f32, sqrtf(x.f32)) \
	X(fma32, "fma.%s.f32 a, a, b, c", f32, fmaf(x.f32, y.f32, z.f32)) \
	X(narrow, "cvt.%s.f32.f64 a, x", f32, (float)x.f64) \
	X(signed32, "cvt.%s.f32.s64 a, x", f32, (float)x.integer) \
	X(add64, "add.%s.f64 x, x, y", f64, x.f64 + y.f64) \
	X(mul64, "mul.%s.f64 x, x, y", f64, x.f64 * y.f64) \
	X(div64, "div.%s.f64 x, x, y", f64, x.f64 / y.f64) \
	X(sqrt64, "sqrt.%s.f64 x, x", f64, sqrt(x.f64)) \
	X(fma64, "fma.%s.f64 x, x, y, z", f64, fma(x.f64, y.f64, z.f64)) \
	X(signed64, "cvt.%s.f64.s64 x, x", f64, (double)x.integer)
/* clang-format on */

/* Volatile operands keep the arithmetic between the changes of mode. */
#define X(name, code, field, expression)                                   \
	static uint64_t name(const uint64_t *operands)                     \
	{                                                                  \
		volatile union number x = { operands[0] },                 \
				      y = { operands[1] },                 \
				      z = { operands[2] }, result = { 0 }; \
		(void)y, (void)z;                                          \
		result.field = (expression);                               \
		return result.bits;                                        \
	}
OPERATIONS(X)
#undef X

static const struct operation {
	const char *code;
	bool single;
	uint64_t (*on_host)(const uint64_t *operands);
} operations[] = {
#define X(name, code, field, expression) \
	{ code, sizeof((union number){ 0 }.field) == 4, name },
	OPERATIONS(X)
#undef X
};

static const struct mode {
	const char *name;
	int on_host;
} modes[] = {
	{ "rn", FE_TONEAREST },
	{ "rz", FE_TOWARDZERO },
	{ "rm", FE_DOWNWARD },
	{ "rp", FE_UPWARD },
};

/* Each half is a float near an edge; together they make such a double. */
static uint64_t awkward_number(void)
{
	static const uint32_t exponents[] = {
		0,	    0x00800000, 0x1f800000, 0x38000000, 0x3f000000,
		0x3f800000, 0x47800000, 0x7f000000, 0x7f800000
	};
	uint64_t bits = 0;

	for (int half = 0; half < 2; half++) {
		uint32_t noise = mrand48(), tail = (1U << lrand48() % 24) - 1;

		noise = lrand48() & 1 ? noise | tail : noise & ~tail;
		bits = bits << 32 | (noise & 0x807fffff) |
		       exponents[lrand48() % COUNT(exponents)];
	}
	return bits;
}

static bool same(union number a, union number b, bool single)
{
	if (single)
		return (uint32_t)a.bits == (uint32_t)b.bits ||
		       (isnan(a.f32) && isnan(b.f32));
	return a.bits == b.bits || (isnan(a.f64) && isnan(b.f64));
}

static CUfunction kernel_for(const struct operation *operation,
			     const struct mode *mode)
{
	char text[1024];
	char *end =
		stpcpy(text, HEADER KERNEL("mad.wide.u32 mine, id, 32, data; "
					   "ld.v2.u64 {x, y}, [mine];"
					   "ld.u64 z, [mine+16]; cvt.u32.u64 "
					   "a, x; cvt.u32.u64 b, y;"
					   "cvt.u32.u64 c, z;")) -
		strlen("}\n");

	end += sprintf(end, operation->code, mode->name);
	sprintf(end, "; st.%s; }",
		operation->single ? "u32 [mine+24], a" : "u64 [mine+24], x");
	return load_kernel(text);
}

static void compare_round(CUfunction kernel, const struct operation *operation,
			  const struct mode *mode)
{
	for (int i = 0; i < WORDS; i++)
		device.words[i] = awkward_number();
	CHECK(cuMemcpyHtoD_v2(device.data, device.words, sizeof(device.words)));
	launch(kernel, 1, CASES, NULL);
	CHECK(finish());
	for (const uint64_t *row = device.words; row < device.words + WORDS;
	     row += 4) {
		union number wanted;

		fesetround(mode->on_host);
		wanted.bits = operation->on_host(row);
		fesetround(FE_TONEAREST);
		if (!same(wanted, (union number){ row[3] }, operation->single))
			fail_msg("%s with %s of %#" PRIx64 ", %#" PRIx64
				 ", %#" PRIx64 " gave %#" PRIx64
				 ", not %#" PRIx64,
				 operation->code, mode->name, row[0], row[1],
				 row[2], row[3], wanted.bits);
	}
}

static bool host_has_rounding_modes(void)
{
	const uint64_t one_and_a_little[] = { 0x3f800000, 1, 0 };
	uint64_t sum;

	fesetround(FE_UPWARD);
	sum = add32(one_and_a_little);
	fesetround(FE_TONEAREST);
	return sum == 0x3f800001;
}

static void every_mode_matches_the_host(STATE)
{
	if (!host_has_rounding_modes()) {
		print_message("# Valgrind, for one, has no rounding modes\n");
		skip();
	}
	srand48(1);
	for (size_t i = 0; i < COUNT(operations) * COUNT(modes); i++) {
		const struct operation *operation =
			&operations[i / COUNT(modes)];
		const struct mode *mode = &modes[i % COUNT(modes)];
		CUfunction kernel = kernel_for(operation, mode);

		for (int round = 0; round < ROUNDS; round++)
			compare_round(kernel, operation, mode);
	}
}

static void the_applications_mode_does_not_reach_kernels(STATE)
{
	CUresult status;

	device.words[0] = 0x3f800000;
	fesetround(FE_UPWARD);
	status = run(
		HEADER KERNEL("ld.b32 a, [data]; add.rn.f32 a, a, 0f00800000;"
			      "st.b32 [data+8], a;"),
		1, 1);
	fesetround(FE_TONEAREST);
	CHECK(status);
	assert_int_equal(device.words[1], 0x3f800000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DEVICE_TEST(every_mode_matches_the_host),
		DEVICE_TEST(the_applications_mode_does_not_reach_kernels),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

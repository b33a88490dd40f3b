/* Symbols, initialisers, calls, and what the JIT refuses. */
#include "tests/sim/harness.h"

#define RETURNS(linkage, value)                                              \
	HEADER linkage " .func (.param .u32 r) f { st.param.u32 [r], " value \
		       "; }"
#define CALLS_F                                                    \
	HEADER ".extern .func (.param .s32 r) f;" KERNEL(          \
		".param .s32 r; call (r), f; ld.param.s32 x, [r];" \
		"st.u64 [data], x;")

static uint64_t result_of(CUmodule module)
{
	CUfunction kernel;

	CHECK(cuModuleGetFunction(&kernel, module, "k"));
	launch(kernel, 1, 1, NULL);
	CHECK(finish());
	return device.words[0];
}

static void strong_beats_weak_in_either_order(STATE)
{
	CUmodule module;

	CHECK(link_modules(&module, RETURNS(".weak", "1"), CALLS_F,
			   RETURNS(".visible", "2"), RETURNS(".weak", "3"),
			   RETURNS("", "4")));
	assert_int_equal(result_of(module), 2);
}

static void an_alias_is_its_target(STATE)
{
	CUmodule module;

	CHECK(link_modules(&module, CALLS_F,
			   HEADER ".func (.param .u32 r) g"
				  "{ st.param.u32 [r], -5; }"
				  ".visible .func (.param .u32 r) f;"
				  ".alias f, g;"));
	assert_int_equal(result_of(module), -5);
}

static void a_program_may_define_malloc(STATE)
{
	CHECK(run(
		HEADER
		".visible .func (.reg .u32 r) malloc { mov.u32 r, 7; }" KERNEL(
			"call (a), malloc; st.u32 [data], a;"),
		1, 1));
	assert_int_equal(device.words[0], 7);
}

static void initialisers_hold_numbers_and_addresses(STATE)
{
	CHECK(run(HEADER
		  ".const .u16 rows[][2] = { {1, 2}, {3, -4} };"
		  ".global .f32 half = 0.5;"
		  ".func (.reg .u32 r) f { mov.u32 r, 9; }"
		  ".global .u64 links[2] = { generic(rows)+4, f };"
		  ".global .u8 packed[1] = { 0xff(generic(half)) };" KERNEL(
			  "ld.global.v2.u64 {x, y}, [links]; ld.u32 a, [x];"
			  "proto: .callprototype (.reg .u32 _) _;"
			  "call (b), y, proto; ld.f32 c, [half];"
			  "st.v2.u32 [data], {a, b}; st.u32 [data+8], c;"
			  "ld.u8 x, [packed]; cvta.global.u64 y, half;"
			  "xor.b64 x, x, y; st.u8 [data+16], x;"),
		  1, 1));
	assert_int_equal(device.words[0], 0x9fffc0003);
	assert_int_equal(device.words[1], 0x3f000000);
	assert_int_equal(device.words[2], 0);
}

/* As from ptxas 13.0, although the ISA would pad each row. */
static void a_short_row_is_followed_at_once_by_the_next(STATE)
{
	CHECK(run(HEADER ".global .align 8 .u8 v[2][2][2] ="
			 "{ {{1}, {2, WARP_SZ}}, {{4}} };"
			 ".global .u64 w = (.u64)-1 >> 60;" KERNEL(
				 "ld.u64 x, [v]; ld.u64 y, [w];"
				 "st.v2.u64 [data], {x, y};"),
		  1, 1));
	assert_int_equal(device.words[0], 0x04200201);
	assert_int_equal(device.words[1], 15);
}

static void a_structure_parameter_has_an_address(STATE)
{
	CHECK(run(
		HEADER
		".func (.param .align 8 .b8 r[16]) f(.param .align 4 .b8 s[12])"
		"{ .reg .b64 at, v; mov.b64 at, s; cvta.local.u64 at, at;"
		"ld.u32 v, [at+8]; st.param.v2.u64 [r], {0, v}; }" KERNEL(
			".param .align 4 .b8 s[12]; .param .align 8 .b8 r[16];"
			"st.param.u32 [s+8], 42; call (r), f, (s);"
			"ld.param.u64 x, [r+8]; st.u64 [data], x;"),
		1, 1));
	assert_int_equal(device.words[0], 42);
}

static void inner_scopes_hide_names(STATE)
{
	CHECK(run(HEADER KERNEL(
			  ".reg .u32 r<2>; mov.u32 r1, 1;"
			  "{ .reg .u32 r<2>; bra l; trap; l: mov.u32 r1, 2; }"
			  "{ .reg .u32 r1; bra l; trap; l: mov.u32 r1, 3; }"
			  "st.u32 [data], r1;"),
		  1, 1));
	assert_int_equal(device.words[0], 1);
}

/* nvlink 13.0 takes these too. */
static void what_nothing_uses_is_forgiven(STATE)
{
	CHECK(link_modules(NULL,
			   HEADER ".extern .func f; .func g { call f; }"));
	CHECK(link_modules(NULL, HEADER ".extern .func f(.param .f32 x);",
			   RETURNS(".visible", "1")));
}

/* As GCC's mkoffload writes its tables, and as ptxas 13.0 takes them. */
static void the_address_size_may_be_left_out(STATE)
{
	CHECK(link_modules(NULL, RETURNS(".visible", "1"),
			   ".version 7.3.target sm_52.file 1 \"<dummy>\""
			   ".visible .global .align 8 .u64 table[] = {0};"));
}

static void a_visible_function_has_a_handle_but_no_launch(STATE)
{
	CUfunction function;
	CUmodule module;

	CHECK(link_modules(&module, HEADER ".visible .func f {} .func g {}"));
	assert_int_equal(cuModuleGetFunction(&function, module, "g"),
			 CUDA_ERROR_NOT_FOUND);
	CHECK(cuModuleGetFunction(&function, module, "f"));
	assert_int_equal(
		cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
		CUDA_ERROR_INVALID_HANDLE);
}

#define TAKES_F HEADER ".extern .func f(.param .u64 x); .global .u64 v = f;"

/* So does nvlink 13.0. GCC gives such prototypes to what a vtable inherits. */
static void a_wrong_prototype_may_serve_for_an_address(STATE)
{
	CHECK(link_modules(NULL, HEADER ".weak .func f {}", TAKES_F));
	CHECK(link_modules(NULL, TAKES_F,
			   HEADER ".weak .func f {} .global .u64 w = f;"));
	assert_int_equal(link_modules(NULL, TAKES_F, HEADER ".weak .func f {}"),
			 CUDA_ERROR_INVALID_PTX);
}

static void bad_links_name_module_and_line(STATE)
{
	static const char *const cases[][3] = {
		{ "a, line 4: error: undefined reference to 'f'", CALLS_F },
		{ "b, line 4: error: multiple definition of 'f'",
		  RETURNS(".visible", "1"), RETURNS(".visible", "2") },
		{ "(.s32) f() does not match (.f32) f() in b", CALLS_F,
		  HEADER ".visible .func (.param .f32 r) f {}" },
		{ "does not match", RETURNS(".visible", "1"),
		  HEADER ".weak .func f {}" },
		{ "another kind", CALLS_F, HEADER ".visible .global .u8 f;" },
		{ "undefined reference to 'v'",
		  HEADER ".extern .global .u8 v; .func g { st.u8 [v], 1; }" },
		{ "size of 'v'",
		  HEADER ".extern .global .u8 v; .func g { st.u8 [v], 1; }",
		  HEADER ".visible .global .u8 v[2];" },
		{ ".const data", HEADER ".const .u8 v[40000];",
		  HEADER ".const .u8 v[40000];" },
		{ ".shared data", HEADER KERNEL(".shared .u8 v[50000];") },
		{ "too many initial", HEADER ".global .u8 v[1] = {1, 2};" },
		{ "expected '{'", HEADER ".global .u8 v[2][1] = {1, 2};" },
		{ "expected a number", HEADER ".global .u8 v[1] = {{1}};" },
		{ "cannot be a .f32", HEADER ".global .f32 v = 1;" },
		{ "no constant", HEADER ".shared .u8 s; .global .u64 v = s;" },
		{ "'g' is used before",
		  HEADER ".func f { call g; } .func g {}" },
		{ "'v' is used before", HEADER ".global .u64 v = generic(v);" },
		{ "same linkage", HEADER ".extern .func f; .func f {}" },
		{ "same linkage", HEADER ".func f; .weak .func f {}" },
		{ "declared before", HEADER ".func f {} .func f;" },
		{ "'n' is read-only",
		  HEADER ".func f(.param .u32 n) { st.param.u32 [n], 1; }" },
		{ "line 4: error: a character is not ASCII",
		  HEADER "// caf\303\251" },
		{ "line 2: error: .target sm_100 cannot run on this sm_90",
		  ".version 8.8\n.target sm_100\n.address_size 64" },
		{ "unsupported .target sm_13", ".version 2.3\n.target sm_13" },
		{ "needs .version 7.8", ".version 6.0\n.target sm_90" },
		{ ".address_size 64",
		  ".version 6.0\n.target sm_30\n.address_size 32" },
		{ "needs .target sm_70",
		  OLD_HEADER KERNEL("nanosleep.u32 1;") },
		{ "needs .target sm_60",
		  OLD_HEADER KERNEL("atom.add.f64 x, [data], y;") },
		{ "needs .target sm_32",
		  OLD_HEADER KERNEL("red.or.b64 [data], y;") },
		{ "needs .target sm_53",
		  OLD_HEADER KERNEL("add.f16x2 a, a, a;") },
		{ "needs .version 7.8",
		  OLD_HEADER KERNEL("bar.cta.red.or.pred p, 0, q;") },
		{ "needs .sync", HEADER KERNEL("vote.all.pred p, q;") },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		assert_int_equal(link_modules(NULL, cases[i][1], cases[i][2]),
				 CUDA_ERROR_INVALID_PTX);
		expect_log(cases[i][0]);
	}
}

static void bad_instructions_are_named(STATE)
{
#define BAD(code, message) \
	{ HEADER ".func f(.param .u32 n) {}\n" KERNEL(code), message }
	static const char *const cases[][2] = {
		BAD("tex.4d.v4.s32.s32 a, b;", "'tex.4d.v4.s32.s32'"),
		BAD("add.u8 a, a, a;", "'add.u8'"),
		BAD("runtime.malloc x, x;", "'runtime.malloc'"),
		BAD("add.u32 a, a;", "add.u32: expected ','"),
		BAD("add.u32 a, a, x;", "'x' is a .b64, where a .u32"),
		BAD("mov.u32 %frame, 0;", "unknown register '%frame'"),
		BAD("mov.u64 x, nothing;", "unknown symbol 'nothing'"),
		BAD("mov.f32 a, 1;", "cannot be a .f32"),
		BAD("mov.u32 a, %tid.w;", "element of the vector"),
		BAD("setp.lo.s32 p, a, b;", "no such comparison"),
		BAD("cvt.s32.f32 a, b;", "rounding modifier"),
		BAD("cvt.rn.ftz.f64.s32 x, a;", ".ftz needs"),
		BAD("cvt.sat.s32.s32 a, b;", ".sat does not apply"),
		BAD("cvt.sat.s64.u32 x, a;", ".sat does not apply"),
		BAD(".reg .b16 h; cvt.rn.sat.bf16.f32 h, a;", ".sat does not"),
		BAD("cvt.rn.bf16.f32 a, b;", "where a .bf16 is needed"),
		BAD(".reg .b16 h; cvt.rn.bf16.s8 h, h;", "a .s8 is needed"),
		BAD(".reg .b16 h; set.eq.ftz.bf16.f16 h, h, h;", "'set.eq.ftz"),
		BAD("mov.v2.pred {p, p}, {p, p};", "'mov.v2.pred'"),
		BAD("add.sat.f64 x, x, x;", "'add.sat.f64'"),
		BAD("atom.add.s64 x, [data], y;", "'atom.add.s64'"),
		BAD("ld.nc.u32 a, [data];", "'ld.nc.u32'"),
		BAD("ld.u32 a, [data], x;", "expected ';'"),
		BAD("ld.u32 a, [data-4];", "written '+-'"),
		BAD("ld.u32 a, [b];", "needs 64 bits"),
		BAD(".reg .f64 d; ld.f32 d, [data];", "'d' is a .f64"),
		BAD("add.u32 a, %tid.x, 1;", "only mov and cvt can"),
		BAD(".local .u8 v; add.u64 x, v, 1;", "only mov and cvta"),
		BAD("bar.arrive 1;", "number of operands"),
		BAD("bra away;", "unknown label 'away'"),
		BAD("l: l: ret;", "defined twice"),
		BAD(".reg .u32 a;", "declared twice"),
		BAD("call f, (x);", "does not match"),
		BAD("call f, (a, b);", "1 parameters, not 2"),
		BAD(".local .u8 v; ld.global.u8 a, [v];", "not in the .global"),
		BAD(".param .u32 v; st.param.u32 [v+8], a;", "outside 'v'"),
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		assert_int_equal(link_modules(NULL, cases[i][0]),
				 CUDA_ERROR_INVALID_PTX);
		expect_log("a, line 5: error: ");
		expect_log(cases[i][1]);
	}
}

static void a_small_text_cannot_ask_for_much_memory(STATE)
{
#define TIMES_4(text) text text text text
	assert_int_equal(
		link_modules(NULL,
			     HEADER ".func f(.param .b8 s[500000]) {}" KERNEL(
				     ".param .b8 s[500000];" TIMES_4(TIMES_4(
					     TIMES_4("call f, (s);"))))),
		CUDA_ERROR_INVALID_PTX);
	expect_log("out of all proportion");
}

static void machine_code_is_refused(STATE)
{
	CUmodule module;

	assert_int_equal(cuModuleLoadData(&module, "\177ELF"),
			 CUDA_ERROR_NO_BINARY_FOR_GPU);
	fetch_log();
	expect_log("not cubins");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		DEVICE_TEST(strong_beats_weak_in_either_order),
		DEVICE_TEST(an_alias_is_its_target),
		DEVICE_TEST(a_program_may_define_malloc),
		DEVICE_TEST(initialisers_hold_numbers_and_addresses),
		DEVICE_TEST(a_short_row_is_followed_at_once_by_the_next),
		DEVICE_TEST(a_structure_parameter_has_an_address),
		DEVICE_TEST(inner_scopes_hide_names),
		DEVICE_TEST(what_nothing_uses_is_forgiven),
		DEVICE_TEST(a_visible_function_has_a_handle_but_no_launch),
		DEVICE_TEST(the_address_size_may_be_left_out),
		DEVICE_TEST(a_wrong_prototype_may_serve_for_an_address),
		DEVICE_TEST(bad_links_name_module_and_line),
		DEVICE_TEST(bad_instructions_are_named),
		DEVICE_TEST(a_small_text_cannot_ask_for_much_memory),
		DEVICE_TEST(machine_code_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

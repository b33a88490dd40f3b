/* The PTX reader. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/ptx/walk.h"
#include "tests/sim/harness.h"

static const char sample[] =
	"// caf\xc3\xa9 {\n"
	".version 7.8\n"
	".target sm_90a, debug\n"
	".address_size 64\n"
	".file 2 \"a}.c\", 0, 0\n"
	".extern .func (.param .b32 r) put(.param .align 8 .b8 s[16]);\n"
	".weak .const .align 16 .v2 .f32 grid[3][4] = { {1.5} }, more;\n"
	".func stop;\n"
	".func stop\n"
	"{ /* } */ .pragma \"}\";\n"
	"again: @%p exit; .loc 2 1 1\n"
	"mov.b64 {low, %high}, grid; call put; bra again; }\n"
	".func other;\n"
	".alias other, stop;\n"
	".visible .entry go(.param .u64 .ptr .global .align 4 p)\n"
	".maxntid 32, 2 .minnctapersm 1 { ret; }\n"
	".common .global .u64 link = generic(more)+8;\n"
	".section .debug_info { .b8 1, 2\n .b64 stop }";

static struct ptx_module module;
static struct ptx_diagnostic error;

/* An exact copy on the heap, so that a read past its end is caught. */
static int parse(const char *text, size_t size)
{
	static char *copy;

	ptx_release(&module);
	free(copy);
	copy = malloc(size ? size : 1);
	assert_non_null(copy);
	return ptx_parse(&module, memcpy(copy, text, size), size, 1, &error);
}

static const struct ptx_item *item(const char *name)
{
	const struct ptx_item *found = ptx_find(&module, name, strlen(name));

	assert_non_null(found);
	return found;
}

static void expect_text(struct ptx_range range, const char *text)
{
	assert_int_equal(range.end - range.start, strlen(text));
	assert_memory_equal(module.text + range.start, text, strlen(text));
}

static int parse_sample(STATE)
{
	return parse(sample, strlen(sample));
}

static void the_header_is_read(STATE)
{
	assert_int_equal(module.version, 78);
	assert_int_equal(module.target, 90);
	assert_int_equal(module.target_suffix, 'a');
	assert_int_equal(module.address_size_line, 4);
	assert_true(module.debug);
	assert_string_equal(ptx_file_name(&module, 2), "a}.c");
	assert_null(ptx_file_name(&module, 1));
}

static void items_are_described(STATE)
{
	assert_int_equal(module.item_count, 8);
	assert_false(item("put")->defined);
	assert_int_equal(item("grid")->variable.size, 96);
	assert_int_equal(item("grid")->variable.align, 16);
	assert_int_equal(item("more")->linkage, PTX_WEAK);
	assert_int_equal(item("more")->variable.space, PTX_CONST);
	assert_int_equal(item("stop")->line, 9);
	assert_string_equal(item("other")->alias_of, "stop");
	assert_int_equal(item("go")->max_threads, 64);
	assert_int_equal(item("go")->signature.params[0].align, 8);
	expect_text(item("go")->body, "{ ret; }");
	expect_text(item("link")->text,
		    ".common .global .u64 link = generic(more)+8;");
	assert_null(ptx_find(&module, "sto", 3));
}

static int collect(void *names, const char *name, size_t length)
{
	sprintf(strchr(names, '\0'), "%.*s ", (int)length, name);
	return 0;
}

static void references_leave_out_opcodes(STATE)
{
	char names[64] = "";

	ptx_visit_references(&module, item("stop"), collect, names);
	ptx_visit_references(&module, item("other"), collect, names);
	ptx_visit_references(&module, item("link"), collect, names);
	assert_string_equal(names, "low grid put again stop more ");
}

static void a_mark_and_crlf_change_nothing(STATE)
{
	char text[2 * sizeof(sample)] = "\xef\xbb\xbf", *end = text + 3;

	for (const char *c = sample; *c; *end++ = *c++)
		if (*c == '\n')
			*end++ = '\r';
	assert_int_equal(parse(text, end - text), 0);
	assert_int_equal(module.item_count, 8);
	assert_int_equal(item("link")->line, 17);
}

static void no_prefix_has_a_partial_item(STATE)
{
	for (size_t size = 0; size < strlen(sample); size++) {
		if (parse(sample, size)) {
			assert_in_range(error.line, 1, 19);
		} else if (module.item_count) {
			size_t end =
				module.items[module.item_count - 1].text.end;

			assert_non_null(strchr(";}", sample[end - 1]));
		}
	}
}

static void errors_name_line_and_cause(STATE)
{
	static const struct {
		const char *text, *message;
		unsigned int line;
	} cases[] = {
		{ "", "not PTX", 1 },
		{ "\n#include <stdio.h>", "not PTX", 2 },
		{ ".version 6", "a version such as", 1 },
		{ ".version 6.0\n.target debug", "no architecture", 2 },
		{ HEADER ".func f {\nret;\n", "never closed", 5 },
		{ HEADER "/* \n", "never ends", 4 },
		{ HEADER ".file 1 \"a\n\"", "never ends", 4 },
		{ HEADER ".func f {}\n.func f {}", "defined on line 4", 5 },
		{ HEADER ".extern .func f {}", "has a body", 4 },
		{ HEADER ".global .u7 x;", "expected a type", 4 },
		{ HEADER ".global .align 3 .u8 x;", "power of two", 4 },
		{ HEADER ".global .u8 x[09];", "not a valid number", 4 },
		{ HEADER ".global .u8 x[1/0];", "division by zero", 4 },
		{ HEADER ".global .u8 x[1<<30][1<<40];", "1 TiB", 4 },
		{ HEADER ".global .u8 x[1.0+1];", "needs integers", 4 },
		{ HEADER ".entry (.param .u32 r) k {}", "no result", 4 },
		{ HEADER ".alias a, b;", "declared and not defined", 4 },
		{ HEADER "\x80", "stray byte 0x80", 4 },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		assert_int_equal(parse(cases[i].text, strlen(cases[i].text)),
				 -EINVAL);
		if (!strstr(error.message, cases[i].message))
			fail_msg("%s: %s", cases[i].text, error.message);
		assert_int_equal(error.line, cases[i].line);
	}
}

static void nesting_is_limited(STATE)
{
	static const char *const starts[] = { HEADER ".func f {",
					      HEADER ".global .u8 x[(" };
	static char text[1 << 20];

	for (size_t i = 0; i < COUNT(starts); i++) {
		size_t length = strlen(starts[i]);

		memset(text, starts[i][length - 1], sizeof(text));
		memcpy(text, starts[i], length);
		assert_int_equal(parse(text, sizeof(text)), -EINVAL);
		assert_non_null(strstr(error.message, "256 deep"));
	}
}

static void constants_follow_c(STATE)
{
	static const char text[] =
		HEADER ".global .u8 x[(0x10 | 0b11 ^ 1) * 010 - -7 / 2 + "
		       "(-1 >> 70 & 5U) + !0 + 7 % 4 + (1 << WARP_SZ - 30)];";

	assert_int_equal(parse(text, strlen(text)), 0);
	assert_int_equal(item("x")->variable.size, 18 * 8 + 3 + 5 + 1 + 3 + 4);
}

/* Each answer is what nvlink 13.0 gave. */
static void signatures_match_as_in_nvlink(STATE)
{
	static const struct {
		const char *a, *b;
		bool match;
	} cases[] = {
		{ ".u32 x", ".b32 x", true },
		{ ".align 4 .b8 x[8]", ".align 8 .b8 x[8]", true },
		{ ".b32 x", ".f32 x", false },
		{ ".b16 x", ".b32 x", false },
		{ ".b64 x", ".b8 x[8]", false },
		{ ".b8 x[16]", ".b64 x[2]", false },
		{ ".b32 x", ".b32 x, .param .b32 y", false },
	};
	char text[256];

	for (size_t i = 0; i < COUNT(cases); i++) {
		sprintf(text, HEADER ".func a(.param %s); .func b(.param %s);",
			cases[i].a, cases[i].b);
		assert_int_equal(parse(text, strlen(text)), 0);
		assert_int_equal(ptx_signatures_match(&item("a")->signature,
						      &item("b")->signature),
				 cases[i].match);
	}
}

static void signatures_print_and_are_cut(STATE)
{
	const struct ptx_signature *put = &item("put")->signature;
	char text[32];

	assert_string_equal(
		ptx_signature_format(text, sizeof(text), "put", put),
		"(.b32) put(.b8[16])");
	assert_string_equal(ptx_signature_format(text, 9, "put", put),
			    "(.b32) p");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(the_header_is_read, parse_sample),
		cmocka_unit_test_setup(items_are_described, parse_sample),
		cmocka_unit_test_setup(references_leave_out_opcodes,
				       parse_sample),
		cmocka_unit_test_setup(signatures_print_and_are_cut,
				       parse_sample),
		cmocka_unit_test(a_mark_and_crlf_change_nothing),
		cmocka_unit_test(no_prefix_has_a_partial_item),
		cmocka_unit_test(errors_name_line_and_cause),
		cmocka_unit_test(nesting_is_limited),
		cmocka_unit_test(constants_follow_c),
		cmocka_unit_test(signatures_match_as_in_nvlink),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

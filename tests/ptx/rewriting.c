/* Walking PTX, and editing it by token. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/ptx/edit.h"
#include "tests/sim/harness.h"

#define HEAD ".version 7.0\n.target sm_70, debug\n.address_size 64\n"

static struct ptx_module module;
static struct ptx_edits edits;
static char *copy;

static int release(STATE)
{
	ptx_release(&module);
	ptx_edits_release(&edits);
	free(copy);
	copy = NULL;
	return 0;
}

/* An exact copy on the heap, so that a read past its end is caught. */
static void keep_copy(const char *text, size_t size)
{
	release(NULL);
	copy = malloc(size ? size : 1);
	assert_non_null(copy);
	memcpy(copy, text, size);
}

static void parse(const char *text)
{
	struct ptx_diagnostic error;

	keep_copy(text, strlen(text));
	if (ptx_parse(&module, copy, strlen(text), 1, &error) < 0)
		fail_msg("line %u: %s", error.line, error.message);
}

static void expect_span(struct ptx_span span, const char *text)
{
	assert_int_equal(span.end - span.start, strlen(text));
	assert_memory_equal(span.start, text, strlen(text));
}

static void expect_edited(const char *wanted)
{
	size_t size;
	char *text;

	assert_int_equal(ptx_apply_edits(&edits, &module, &text, &size), 0);
	assert_string_equal(text, wanted);
	assert_int_equal(size, strlen(wanted));
	free(text);
}

static void expect_refused(unsigned int line, const char *message)
{
	size_t size;
	char *text;

	assert_int_equal(ptx_apply_edits(&edits, &module, &text, &size),
			 -EINVAL);
	assert_null(text);
	assert_int_equal(edits.error.line, line);
	assert_string_equal(edits.error.message, message);
}

static struct ptx_new_name add_prefix(const struct ptx_item *item,
				      const void *prefix)
{
	return (struct ptx_new_name){ prefix, item->name };
}

static void renaming_tells_names_from_keywords(STATE)
{
	parse(HEAD ".global .u64 debug, generic = generic(debug);\n"
		   ".func exit { @!%p exit; call exit; { exit; } l: exit; }");
	ptx_rename(&edits, &module, add_prefix, "N");
	expect_edited(
		HEAD
		".global .u64 Ndebug, Ngeneric = generic(Ndebug);\n"
		".func Nexit { @!%p exit; call Nexit; { exit; } l: exit; }");
}

static void renaming_reaches_aliases_and_sections(STATE)
{
	parse(HEAD ".func /* f */ f { ret; } .func g; .alias g, f;\n"
		   ".file 1 \"f\" .section .debug_info { .b64 f .b64 g }");
	ptx_rename(&edits, &module, add_prefix, "N");
	expect_edited(HEAD
		      ".func /* f */ Nf { ret; } .func Ng; .alias Ng, Nf;\n"
		      ".file 1 \"f\" .section .debug_info { .b64 Nf .b64 Ng }");
}

static void a_local_name_goes_on_hiding_a_renamed_one(STATE)
{
	parse(HEAD ".global .u8 a, b, c; .func f(.reg .b32 a)\n"
		   "{ .reg .b32 b; c: mov.b64 {a, b}, 0; bra c; }");
	ptx_rename(&edits, &module, add_prefix, "N");
	expect_edited(HEAD
		      ".global .u8 Na, Nb, Nc; .func Nf(.reg .b32 Na)\n"
		      "{ .reg .b32 Nb; Nc: mov.b64 {Na, Nb}, 0; bra Nc; }");
}

static void a_location_need_not_end_its_line(STATE)
{
	parse(HEAD
	      ".loc 1 2 3 .func f { .loc 1 2 3 call f;\n"
	      ".loc 1 2 3, function_name $s+4, inlined_at 1 5 6 call f; }");
	ptx_rename(&edits, &module, add_prefix, "N");
	expect_edited(
		HEAD
		".loc 1 2 3 .func Nf { .loc 1 2 3 call Nf;\n"
		".loc 1 2 3, function_name $s+4, inlined_at 1 5 6 call Nf; }");
}

static void a_malformed_token_fails_the_renaming(STATE)
{
	parse(HEAD ".func f {\n` call f; }");
	ptx_rename(&edits, &module, add_prefix, "N");
	expect_refused(5, "stray '`'");
}

static void edits_come_in_any_order_and_keep_the_lines(STATE)
{
	parse(HEAD ".func\nf\n(); .weak .global .u8 v = 1; // end");
	ptx_add_text(&edits, &module, "one ");
	ptx_replace(&edits, ptx_item_head(&module, &module.items[1]), "V");
	ptx_add_text(&edits, &module, "%d", 2);
	ptx_replace(&edits, ptx_item_head(&module, &module.items[0]), "F");
	expect_edited(HEAD "F\n\n; .weak V = 1; // end\none 2");
}

static void overlapping_edits_are_refused(STATE)
{
	parse(HEAD ".func f;");
	ptx_replace(&edits, ptx_item_head(&module, module.items), "F");
	ptx_rename(&edits, &module, add_prefix, "N");
	expect_refused(1, "two edits of this module overlap");
}

static void a_statement_has_its_parts(STATE)
{
	struct ptx_statement statement;
	const struct ptx_operand *operands = statement.operands;
	struct ptx_walk walk;
	uint64_t value;

	parse(HEAD ".func f { .local .align 8 .b8 frame[4];\n"
		   "l: { @ %p st.v2.f32 [ %a + 4 ] , {1, %b}; }\n"
		   "op - 1, 2 * 3, 1.0, x, 5, 6, 7; }");
	ptx_walk_body(&walk, &module, module.items);
	assert_true(ptx_next_statement(&walk, &statement));
	expect_span(ptx_token_span(&statement.head), ".local");
	expect_span(operands[0].text, "frame[4]");

	assert_true(ptx_next_statement(&walk, &statement));
	assert_true(statement.guarded && ptx_has_modifier(&statement, "v2"));
	assert_int_equal(ptx_statement_type(&statement), PTX_F32);
	assert_int_equal(statement.operand_count, 2);
	assert_int_equal(operands[0].bracket, '[');
	expect_span(operands[0].text, "[ %a + 4 ]");
	expect_span(ptx_token_span(&operands[1].name), "%b");

	assert_true(ptx_next_statement(&walk, &statement));
	assert_false(statement.guarded);
	assert_true(ptx_operand_integer(&operands[0], &value) &&
		    value == UINT64_MAX);
	assert_true(ptx_operand_integer(&operands[1], &value) && value == 6);
	assert_false(ptx_operand_integer(&operands[2], &value));
	assert_false(ptx_operand_integer(&operands[3], &value));
	expect_span(operands[PTX_MAX_OPERANDS - 1].text, "6, 7");
	assert_false(ptx_next_statement(&walk, &statement));
}

static void a_string_is_known_by_its_values(STATE)
{
	parse(HEAD
	      ".const .u8 a[3] = { 0x25, 99, 0 }, b[3] = {37,99},\n"
	      "c[2] = {37,99}, d[4] = {37,99,0,1}, e[3] = {37,100,0}, f[3];");
	for (size_t i = 0; i < module.item_count; i++)
		assert_int_equal(
			ptx_holds_string(&module, &module.items[i], "%c"),
			i < 2);
}

static const char commented[] = "\"// a b 0\" 1 / 2 //a b 1\r\n"
				"{ /* a\n\tb  2 */ // a bc 3\n"
				"// a b";

static void comments_are_read_by_their_words(STATE)
{
	struct ptx_token comment, rest;
	struct ptx_walk walk;
	char found[64] = "";

	ptx_walk_comments(&walk, commented, strlen(commented));
	while (ptx_next_comment(&walk, &comment))
		if (ptx_comment_says(&comment, "a b", &rest))
			(void)sprintf(strchr(found, '\0'), "%u<%.*s>",
				      comment.line, PTX_QUOTE(rest));
	assert_string_equal(found, "1<1>2<2>4<>");
}

static void no_comment_is_read_past_the_end_of_the_text(STATE)
{
	for (size_t size = 0; size < strlen(commented); size++) {
		struct ptx_token comment, rest;
		struct ptx_walk walk;

		keep_copy(commented, size);
		ptx_walk_comments(&walk, copy, size);
		while (ptx_next_comment(&walk, &comment)) {
			assert_true(ptx_comment_says(&comment, "", &rest));
			assert_true(ptx_token_span(&rest).end <= copy + size);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(renaming_tells_names_from_keywords),
		cmocka_unit_test(renaming_reaches_aliases_and_sections),
		cmocka_unit_test(a_local_name_goes_on_hiding_a_renamed_one),
		cmocka_unit_test(a_location_need_not_end_its_line),
		cmocka_unit_test(a_malformed_token_fails_the_renaming),
		cmocka_unit_test(edits_come_in_any_order_and_keep_the_lines),
		cmocka_unit_test(overlapping_edits_are_refused),
		cmocka_unit_test(a_statement_has_its_parts),
		cmocka_unit_test(a_string_is_known_by_its_values),
		cmocka_unit_test(comments_are_read_by_their_words),
		cmocka_unit_test(no_comment_is_read_past_the_end_of_the_text),
	};

	return cmocka_run_group_tests_name("rewriting", tests, NULL, release);
}

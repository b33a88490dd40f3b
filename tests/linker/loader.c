/* What the loader adds to a program, and what it refuses. */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "host/linker/image.h"
#include "host/linker/units.h"

#define HEADER(target) ".version 6.3\n.target " target "\n.address_size 64\n"
#define MAIN ".visible .func main() { ret; }\n"
#define CLOSE ".func (.param .b32 r) close(.param .b32 fd)"
#define BUILD(text) build(*state, text, sizeof(text) - 1)

struct load {
	struct ptxio_program program;
	struct ptxio_image image;
	struct ptxio_error error;
};

static int release(void **state)
{
	struct load *load = *state;

	ptxio_image_release(&load->image);
	ptxio_program_release(&load->program);
	memset(load, 0, sizeof(*load));
	return 0;
}

static int build(struct load *load, const char *text, size_t size)
{
	int status;

	release((void **)&load);
	status = ptxio_program_parse(&load->program, "p", text, size,
				     &load->error);
	return status < 0 ? status :
			    ptxio_image_build(&load->image, &load->program,
					      &load->error);
}

static int modules_with(const struct load *load, const char *text)
{
	int count = 0;

	for (size_t i = 0; i < load->image.count; i++)
		count += strstr(load->image.modules[i].text, text) != NULL;
	return count;
}

static void expect_message(const struct load *load, const char *start)
{
	if (strncmp(load->error.text, start, strlen(start)) != 0)
		fail_msg("the message is: %s", load->error.text);
}

static void only_reachable_functions_are_added(void **state)
{
	assert_int_equal(BUILD(HEADER("sm_30") ".extern " CLOSE ";\n" MAIN), 0);
	assert_int_equal(modules_with(*state, "ptxio_close("), 1);
	assert_int_equal(modules_with(*state, ".entry __main("), 1);
	assert_int_equal(modules_with(*state, "ptxio_open"), 0);
	assert_int_equal(modules_with(*state, "strerror"), 0);
}

static void a_kernel_that_needs_nothing_gets_nothing(void **state)
{
	const struct load *load = *state;

	assert_int_equal(BUILD(HEADER("sm_30") ".visible .entry k() { ret; }"),
			 0);
	assert_int_equal(load->image.count, 1);
}

static void the_programs_own_definitions_stay(void **state)
{
	assert_int_equal(
		BUILD(HEADER("sm_30") ".extern " CLOSE ";\n" MAIN "\0" HEADER(
			"sm_30") ".weak " CLOSE "{ ret; }"),
		0);
	assert_int_equal(modules_with(*state, "ptxio_close"), 0);
}

static void the_library_follows_the_oldest_target(void **state)
{
	assert_int_equal(BUILD(HEADER("sm_75") ".extern " CLOSE ";\n" MAIN), 0);
	assert_int_equal(modules_with(*state, "nanosleep"), 1);
	assert_int_equal(modules_with(*state, "sm_30"), 0);
	assert_int_equal(BUILD(HEADER("sm_75") ".extern " CLOSE ";\n"
					       "\0" HEADER("sm_60") MAIN),
			 0);
	assert_int_equal(modules_with(*state, "nanosleep"), 0);
	assert_int_equal(modules_with(*state, "sm_70"), 0);
}

static void cuda_printf_costs_no_shared_memory(void **state)
{
	assert_int_equal(
		BUILD(HEADER("sm_75") ".extern .func (.param .b32 r) "
				      "vprintf(.param .b64 f, .param .b64 a);"),
		0);
	assert_int_equal(modules_with(*state, "ptxio_vdprintf("), 1);
	assert_int_equal(modules_with(*state, ".shared"), 0);
}

static void a_wrong_prototype_is_named(void **state)
{
	assert_int_equal(BUILD(HEADER("sm_30") MAIN ".extern .func close();"),
			 -ENOEXEC);
	expect_message(*state, "p:5: the program declares close()");
	assert_int_equal(
		BUILD(HEADER("sm_30") ".visible .func main(.param .f64 x)"
				      "{ ret; }"),
		-ENOEXEC);
	expect_message(*state, "p:4: main must be");
}

static void lines_count_from_the_start_of_the_file(void **state)
{
	assert_int_equal(BUILD(HEADER("sm_30") MAIN "\0" HEADER("sm_30") "\n?"),
			 -ENOEXEC);
	expect_message(*state, "p:9: ");
}

static void the_driver_gets_only_ascii(void **state)
{
	assert_int_equal(
		BUILD("\xef\xbb\xbf// \xc3\xa9\n" HEADER("sm_30") MAIN), 0);
	assert_int_equal(modules_with(*state, "// \\303\\251\n"), 1);
	assert_int_equal(modules_with(*state, "\\357"), 0);
}

static void names_in_messages_stay_text(void **state)
{
	(void)state;
	assert_string_equal(PTXIO_ESCAPED("a\n\033[2J\xc2\x9b%n\xc3\xa9"),
			    "a\\n\\033[2J\\302\\233%n\xc3\xa9");
}

#define GCC_HEADER "// BEGIN PREAMBLE\n" HEADER("sm_30")

static void only_declarations_of_the_library_get_bits(void **state)
{
	assert_int_equal(BUILD(GCC_HEADER
			       ".extern .func (.param .f64 r) /* .f32 */\n"
			       "ptxio_unknown(.param\t.f32 x);\n"
			       ".extern .func other(.param .f64 y);\n"
			       ".extern .global .f64 ptxio_number;"),
			 0);
	assert_int_equal(modules_with(*state, "(.param .b64 r) /* .f32 */\n"
					      "ptxio_unknown(.param\t.b32 x)"),
			 1);
	assert_int_equal(modules_with(*state, ".f64 y"), 1);
	assert_int_equal(modules_with(*state, ".f64 ptxio_number"), 1);
}

#define CRT0(statement)                                                        \
	GCC_HEADER ".file 1 \"main/crt0.c\"\n"                                 \
		   ".visible .global .u64 __exitval_ptr[1];\n"                 \
		   ".extern .func (.param .u32 r) main(.param .u32 c, .param " \
		   ".u64 v);\n"                                                \
		   ".visible .entry other() { ret; }\n"                        \
		   ".visible .entry __main(.param .u64 s, .param .u32 c, "     \
		   ".param .u64 v)\n"                                          \
		   "{\n" statement "\n}\n\0" GCC_HEADER MAIN

static void crt0_changes_only_in_its_names_and_its_kernel(void **state)
{
	assert_int_equal(BUILD(CRT0("call (r), main, (c, v);")), 0);
	assert_int_equal(
		modules_with(*state, ".func ptxio_newlib_crt0(.param .u64 s"),
		1);
	assert_int_equal(modules_with(*state, "(r), ptxio_newlib_main, (c"), 1);
	assert_int_equal(modules_with(*state, "\"main/crt0.c\""), 1);
	assert_int_equal(modules_with(*state, ".entry other"), 1);
}

static void a_body_that_cannot_be_renamed_is_refused(void **state)
{
	assert_int_equal(BUILD(CRT0("# call (r), main, (c, v);")), -ENOEXEC);
	expect_message(*state, "p:11: stray '#'");
}

static void parse_unit(struct ptx_module *module, const char *name,
		       unsigned int mark)
{
	const struct ptxio_unit *unit = ptxio_units;
	struct ptx_diagnostic fault;

	while (unit->name && strcmp(unit->name, name) != 0)
		unit++;
	assert_true(unit->marks & mark);
	assert_int_equal(
		ptx_parse(module, unit->text, strlen(unit->text), 1, &fault),
		0);
}

static void expect_twins(const char *name)
{
	struct ptx_module older, newer;
	char twin[256];

	(void)snprintf(twin, sizeof(twin), "%.*s-sm70.ptx",
		       (int)(strlen(name) - strlen(".ptx")), name);
	parse_unit(&older, name, PTXIO_UNIT_BELOW_SM70);
	parse_unit(&newer, twin, PTXIO_UNIT_FROM_SM70);
	for (size_t i = 0; i < older.item_count; i++) {
		const struct ptx_item *item = &older.items[i];

		if (item->defined && item->linkage != PTX_INTERNAL &&
		    !ptx_defines(&newer, item->name))
			fail_msg("%s lacks %s", twin, item->name);
	}
	ptx_release(&older);
	ptx_release(&newer);
}

/* The linker looks at only one of the two. */
static void a_unit_for_sm70_has_all_of_the_one_that_it_replaces(void **state)
{
	int pairs = 0;

	(void)state;
	for (const struct ptxio_unit *unit = ptxio_units; unit->name; unit++)
		if (unit->marks & PTXIO_UNIT_BELOW_SM70) {
			expect_twins(unit->name);
			pairs++;
		}
	assert_true(pairs > 0);
}

int main(void)
{
#define LOADER_TEST(test) \
	cmocka_unit_test_prestate_setup_teardown(test, NULL, release, &load)
	static struct load load;
	const struct CMUnitTest tests[] = {
		LOADER_TEST(only_reachable_functions_are_added),
		LOADER_TEST(a_kernel_that_needs_nothing_gets_nothing),
		LOADER_TEST(the_programs_own_definitions_stay),
		LOADER_TEST(the_library_follows_the_oldest_target),
		LOADER_TEST(cuda_printf_costs_no_shared_memory),
		LOADER_TEST(a_wrong_prototype_is_named),
		LOADER_TEST(lines_count_from_the_start_of_the_file),
		LOADER_TEST(the_driver_gets_only_ascii),
		LOADER_TEST(names_in_messages_stay_text),
		LOADER_TEST(only_declarations_of_the_library_get_bits),
		LOADER_TEST(crt0_changes_only_in_its_names_and_its_kernel),
		LOADER_TEST(a_body_that_cannot_be_renamed_is_refused),
		LOADER_TEST(
			a_unit_for_sm70_has_all_of_the_one_that_it_replaces),
	};

	return cmocka_run_group_tests_name("loader", tests, NULL, NULL);
}

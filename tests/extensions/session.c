/* Host calls and traces, as an application has them. */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ptxio/host.h>

#include <cmocka.h>

/* Calls record(thread * 2.5), as GCC would declare it. */
static const char program[] = ".version 6.0\n.target sm_30\n.address_size 64\n"
			      ".extern .func record(.param .f32 value);\n"
			      ".visible .entry kernel()\n{\n"
			      "	.reg .u32 %thread;\n"
			      "	.reg .f32 %value;\n"
			      "	mov.u32 %thread, %tid.x;\n"
			      "	cvt.rn.f32.u32 %value, %thread;\n"
			      "	mul.f32 %value, %value, 0f40200000;\n"
			      "	{\n"
			      "	.param .f32 argument;\n"
			      "	st.param.f32 [argument], %value;\n"
			      "	call record, (argument);\n"
			      "	}\n"
			      "	ret;\n}\n";

static float total;

static void record(float value)
{
	total += value;
}

static int set_up(void **state)
{
	return ptxio_session_new((struct ptxio_session **)state);
}

static int tear_down(void **state)
{
	ptxio_session_free(*state);
	return 0;
}

static int load(struct ptxio_session *session, const char *prototype,
		struct ptxio_module **module)
{
	const char *device = getenv("PTXIO_DEVICE");

	assert_int_equal(ptxio_session_open(session, device ? device : "sim"),
			 0);
	assert_int_equal(
		ptxio_server_add_function(ptxio_session_server(session),
					  prototype, (void (*)(void))record),
		0);
	return ptxio_session_load(session, "k", program, strlen(program),
				  module);
}

static void a_kernel_calls_the_applications_function(void **state)
{
	struct ptxio_session *session = *state;
	struct ptxio_shape shape = { .block = { 4 } };
	struct ptxio_module *module;
	char trace[1024] = "";
	int ends[2];

	assert_int_equal(pipe(ends), 0);
	assert_int_equal(load(session, "void record(float)", &module), 0);
	assert_int_equal(ptxio_server_trace(ptxio_session_server(session),
					    ends[1], PTXIO_TRACE_TEXT),
			 0);
	assert_int_equal(ptxio_module_launch(module, "kernel", &shape, NULL, 0),
			 0);
	assert_int_equal(ptxio_session_wait(session, -1), 0);
	assert_float_equal(total, 15, 0);
	assert_true(read(ends[0], trace, sizeof(trace) - 1) > 0);
	assert_non_null(strstr(
		trace, "thread 3,0,0] host_call(\"record\", 7.5) = 0\n"));
	close(ends[0]);
	close(ends[1]);
}

static void a_prototype_that_disagrees_fails_the_load(void **state)
{
	struct ptxio_module *module;

	assert_int_equal(load(*state, "void record(int)", &module), -ENOEXEC);
	assert_string_equal(
		ptxio_session_error(*state),
		"k:4: the prototype of host call record is void (int), "
		"but the program declares record(.f32)");
}

#define SESSION_TEST(test) \
	cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		SESSION_TEST(a_kernel_calls_the_applications_function),
		SESSION_TEST(a_prototype_that_disagrees_fails_the_load),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

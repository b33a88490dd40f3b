/* Prototypes, and what the server makes of calls that do not keep to them. */
#include "host/extensions/ffi/prototype.h"
#include "host/extensions/staging.h"
#include "tests/core/fixture.h"

#define FUNCTION(function) ((void (*)(void))(function))
#define ADDRESS(pointer) ((uintptr_t)(pointer))

/* The encoding is part of the wire format. */
#define ADD_AND_SPOIL_SIGNATURE 0x55510
#define AFTER_FIRST_SIGNATURE 0x55

static int calls_made;

static void add(struct fixture *fx, const char *prototype,
		void (*function)(void))
{
	assert_int_equal(
		ptxio_server_add_function(fx->server, prototype, function), 0);
}

static void prototypes_are_read_as_c(void **state PTXIO_UNUSED)
{
	static const char *const cases[][2] = {
		{ "double cbrt(double)", "double (double)" },
		{ " extern int\tf ( void ) ;\r\n", "int ()" },
		{ "void f()", "void ()" },
		{ "unsigned f(long long x, short unsigned int, signed char, "
		  "bool)",
		  "int (long, int, int, int)" },
		{ "size_t f(char const *restrict s, float, uint8_t out_of)",
		  "long (pointer, float, int)" },
		{ "const char *f(void to[.n], int n)",
		  "pointer (pointer, int)" },
		{ "void f(int m, int n, out float a[m][2 * n], long "
		  "t[_Nullable 1])",
		  "void (int, int, pointer, pointer)" },
	};
	char text[PTXIO_SIGNATURE_TEXT_SIZE];
	struct ptxio_prototype prototype;
	struct ptxio_error error;

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		if (ptxio_prototype_parse(&prototype, cases[i][0], &error) < 0)
			fail_msg("%s", error.text);
		assert_string_equal(
			ptxio_signature_text(text, prototype.signature),
			cases[i][1]);
	}
}

static void bad_prototypes_are_refused_with_the_cause(void **state PTXIO_UNUSED)
{
	static const char *const cases[][2] = {
		{ "", "column 1: expected a type" },
		{ "cbrt(double)", "expected a type" },
		{ "int (int)", "expected a name" },
		{ "int f", "expected '('" },
		{ "int f(int", "expected ',' or ')'" },
		{ "int f(int,)", "expected a type" },
		{ "int f(int) \033", "\\033', at column 12: expected the end" },
		{ "int f(struct s)", "expected a type" },
		{ "int f(int, void)", "cannot be void" },
		{ "long double f(void)", "cannot pass this type" },
		{ "int printf(const char *, ...)", "variadic" },
		{ "void *malloc(size_t)", "only pointer that can be returned" },
		{ "void free(void *)", "needs a length" },
		{ "char *gets(char *)", "needs a length" },
		{ "int f(const char **)", "pointers to pointers" },
		{ "int f(const char *v[2])", "pointers to pointers" },
		{ "int f(int x[])", "expected the buffer's length" },
		{ "int f(int x[n + 1], int n)", "expected '*' or ']'" },
		{ "int f(int x[n], double n)",
		  "column 13: no integer parameter" },
		{ "int f(int x[99999999999999999999])", "too large" },
		{ "int f(int x[n*n*n*n*n], int n)", "at most 4" },
		{ "int f(out const int x[1])", "can be 'out'" },
		{ "int "
		  "f(int,int,int,int,int,int,int,int,int,int,int,int,int,int,"
		  "int,int)",
		  "at most 15" },
	};
	struct ptxio_prototype prototype;
	struct ptxio_error error;

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		assert_int_equal(
			ptxio_prototype_parse(&prototype, cases[i][0], &error),
			-EINVAL);
		if (!strstr(error.text, cases[i][1]))
			fail_msg("%s", error.text);
	}
}

static void only_a_function_that_exists_is_listed_once(void **state)
{
	struct ptxio_server *server = ((struct fixture *)*state)->server;

	assert_int_equal(
		ptxio_server_load_function(server, "./none.so", "int f()"),
		-ENOENT);
	assert_int_equal(
		ptxio_server_load_function(server, "libc.so.6", "int none()"),
		-ENOENT);
	assert_int_equal(
		ptxio_server_load_function(server, "libc.so.6", "int stdin()"),
		-ENOENT);
	assert_int_equal(ptxio_server_add_function(server, "int f()", NULL),
			 -EINVAL);
	assert_int_equal(
		ptxio_server_load_function(server, "libc.so.6", "int abs(int)"),
		0);
	assert_int_equal(
		ptxio_server_load_function(server, "libc.so.6", "int abs(int)"),
		-EEXIST);
}

static void add_and_spoil(int n, short *in, short *both, short *out)
{
	calls_made++;
	for (int i = 0; i < n; i++) {
		out[i] += both[i];
		both[i] += in[i];
		in[i] = -1;
	}
}

#define ADD_AND_SPOIL \
	"void f(int n, const short a[n], short b[n], out short c[n])"

static void buffers_travel_only_in_their_direction(void **state)
{
	const uint64_t signature = ADD_AND_SPOIL_SIGNATURE;
	static short in[2001], both[2001], out[2001];

	add(*state, ADD_AND_SPOIL, FUNCTION(add_and_spoil));
	for (int i = 0; i <= 2000; i++) {
		in[i] = 1;
		both[i] = (short)i;
		out[i] = 9;
	}
	ptxio_call_host("f", signature,
			(ptxio_u64[]){ 2000, ADDRESS(in), ADDRESS(both),
				       ADDRESS(out) });
	for (int i = 0; i <= 2000; i++) {
		assert_int_equal(in[i], 1);
		assert_int_equal(both[i], i + (i < 2000));
		assert_int_equal(out[i], i < 2000 ? i : 9);
	}
	ptxio_call_host("f", signature, (ptxio_u64[]){ 0, 0, 0, 0 });
	assert_int_equal(((struct ptxio_stagings *)ptxio_server_find(
				  ((struct fixture *)*state)->server,
				  &ptxio_staging_extension))
				 ->size,
			 0);
}

static const char *after_first(const char *text)
{
	calls_made++;
	return text ? text + 1 : NULL;
}

static void strings_go_both_ways(void **state)
{
	const uint64_t signature = AFTER_FIRST_SIGNATURE;
	static char text[3 * PTXIO_PATH_MAX];
	char *result;

	add(*state, "const char *f(const char *_Nullable)",
	    FUNCTION(after_first));
	memset(text, 'x', sizeof(text) - 1);
	result = (char *)(uintptr_t)ptxio_call_host(
		"f", signature, (ptxio_u64[]){ ADDRESS(text) });
	assert_string_equal(result, text + 1);
	free(result);
	result = (char *)(uintptr_t)ptxio_call_host("f", signature,
						    (ptxio_u64[]){ 0 });
	assert_null(result);
	free(result);
}

/* Sends a call as it is, and expects that the function does not run. */
static void expect_refusal(struct fixture *fx, struct ptxio_host_call call,
			   const char *cause)
{
	int before = calls_made;

	assert_true(ptxio_host_send(&call, PTXIO_OP_host_call, NULL, 0) < 0);
	assert_int_equal(calls_made, before);
	if (!strstr(ptxio_server_ending(fx->server)->cause, cause))
		fail_msg("%s", ptxio_server_ending(fx->server)->cause);
	ptxio_server_resume(fx->server);
}

#define CALL(name, signature, count, ...) \
	((struct ptxio_host_call){        \
		name, signature, count, { __VA_ARGS__ }, { 0 } })

static void the_device_cannot_supply_an_address_or_a_wrong_length(void **state)
{
	struct fixture *fx = *state;
	const uint64_t f = ADD_AND_SPOIL_SIGNATURE, g = AFTER_FIRST_SIGNATURE;
	long parcel;

	add(fx, ADD_AND_SPOIL, FUNCTION(add_and_spoil));
	add(fx, "const char *g(const char *)", FUNCTION(after_first));
	expect_refusal(fx, CALL("getpid", PTXIO_HOST_INT, 0, 0),
		       "no such function is listed");
	expect_refusal(fx, CALL("g", f, 4, 0),
		       "called as void (int, pointer, pointer, pointer), but "
		       "listed as pointer (pointer)");
	expect_refusal(fx, CALL("g", g, 0, 0), "called as");
	expect_refusal(fx, CALL("g", g, 1, 0), "argument 1 is NULL");
	expect_refusal(fx, CALL("g", g, 1, ADDRESS("text")),
		       "argument 1 is not what");
	expect_refusal(fx, CALL("f", f, 4, ~0U, 1, 1, 1),
		       "negative or too large");
	parcel = ptxio_staging_new(2);
	expect_refusal(fx, CALL("f", f, 4, 2, parcel, parcel, parcel),
		       "argument 2 is not what");
	parcel = ptxio_staging_new(2);
	ptxio_staging_move(PTXIO_OP_parcel_put, parcel, 0, "ab", 2);
	expect_refusal(fx, CALL("g", g, 1, parcel), "argument 1 is not what");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(prototypes_are_read_as_c),
		FIXTURE_TEST(bad_prototypes_are_refused_with_the_cause),
		FIXTURE_TEST(only_a_function_that_exists_is_listed_once),
		FIXTURE_TEST(buffers_travel_only_in_their_direction),
		FIXTURE_TEST(strings_go_both_ways),
		FIXTURE_TEST(
			the_device_cannot_supply_an_address_or_a_wrong_length),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

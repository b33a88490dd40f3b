/* Packing and rendering, against the host's own printf. */
#include <float.h>
#include <math.h>

#include "host/extensions/format/format.h"
#include "tests/core/fixture.h"

#define WORDS(...) ((const uint64_t[]){ __VA_ARGS__ })

static char seen[70000], wanted[sizeof(seen)];

static void add_random_flags(char **at, uint64_t *seed)
{
	*(*at)++ = '%';
	for (const char *flag = "-+ #0"; *flag; flag++)
		if (next_random(seed) % 4 == 0)
			*(*at)++ = *flag;
}

/* Every format has "*.*", so the two fields fill the first word. */
static void compare_one(const char *format, int width, int precision,
			uint64_t bits)
{
	uint64_t fields = (uint64_t)(uint32_t)precision << 32 | (uint32_t)width;
	const char *letter = format + strlen(format) - 1;
	int length;
	double real;

	memcpy(&real, &bits, sizeof(real));
	if (strchr("aAeEfFgG", *letter))
		length = snprintf(wanted, sizeof(wanted), format, width,
				  precision, real);
	else if (strchr("ljzt", letter[-1]) || strchr("ps", *letter))
		length = snprintf(wanted, sizeof(wanted), format, width,
				  precision, bits);
	else
		length = snprintf(wanted, sizeof(wanted), format, width,
				  precision, (int)bits);
	assert_int_equal(ptxio_vsnprintf(seen, sizeof(seen), format,
					 WORDS(fields, bits)),
			 length);
	assert_memory_equal(seen, wanted, length + 1);
}

static void random_conversions_match_the_host(void **state PTXIO_UNUSED)
{
	static const char *const endings[] = {
		"d",  "i",  "u",  "o",	 "x",  "X",  "hhd", "hhu", "hd",
		"hx", "ld", "lo", "lld", "jd", "zu", "td",  "a",   "A",
		"e",  "E",  "f",  "lf",	 "F",  "g",  "G",   "c",   "s",
	};
	uint64_t seed = 3;

	for (int i = 0; i < 2000; i++) {
		const char *ending = endings[i % (sizeof(endings) / 8)];
		uint64_t bits = next_random(&seed) << 32 ^ next_random(&seed);
		char format[32], *at = format;

		add_random_flags(&at, &seed);
		stpcpy(stpcpy(at, "*.*"), ending);
		if (*ending == 's')
			bits = (uintptr_t)"a string" + bits % 9;
		compare_one(format, (int)(next_random(&seed) % 50) - 25,
			    (int)(next_random(&seed) % 25) - 5, bits);
	}
}

/* Doubles with the most digits, the fewest, and none. */
static uint64_t awkward_bits(uint64_t *seed)
{
	static const double reals[] = {
		0.0,
		-0.0,
		1.5,
		0.1,
		-1e-5,
		1e22,
		DBL_MAX,
		-DBL_MIN,
		DBL_TRUE_MIN,
		DBL_MIN - DBL_TRUE_MIN,
		1 - DBL_EPSILON / 2,
		INFINITY,
		-NAN,
	};
	size_t choice = next_random(seed) % (2 * sizeof(reals) / 8);
	uint64_t bits = next_random(seed) << 32 ^ next_random(seed);

	if (choice < sizeof(reals) / 8)
		memcpy(&bits, &reals[choice], sizeof(bits));
	return bits;
}

/* Near where the renderer stops asking the C library, or a window ends. */
static int awkward_field(uint64_t *seed)
{
	static const int edges[] = {
		0,
		64,
		128,
		309,
		767,
		1074,
		1088,
		1137,
		1400,
		PTXIO_MIN_CAPACITY,
		3 * PTXIO_MIN_CAPACITY,
	};
	int edge = edges[next_random(seed) % (sizeof(edges) / sizeof(*edges))];

	return edge + (int)(next_random(seed) % 9) - 4;
}

static void large_fields_match_the_host(void **state PTXIO_UNUSED)
{
	static const char *const endings[] = {
		"d", "hhi", "lu", "lo", "x", "lX", "a", "A", "e",
		"E", "f",   "F",  "g",	"G", "c",  "p", "s",
	};
	uint64_t seed = 5;

	for (int i = 0; i < 6000; i++) {
		const char *ending = endings[i % (sizeof(endings) / 8)];
		uint64_t bits = awkward_bits(&seed);
		int precision = awkward_field(&seed);
		int width = awkward_field(&seed);
		char format[32], *at = format;

		add_random_flags(&at, &seed);
		stpcpy(stpcpy(at, "*.*"), ending);
		if (*ending == 's' && bits)
			bits = (uintptr_t)"a string" + bits % 9;
		if (next_random(&seed) % 3 == 0)
			width = precision + (int)(next_random(&seed) % 10);
		compare_one(format, width, precision, bits);
	}
}

static size_t formatted_bytes;

static int count_formatted(char *text, size_t size, const char *format,
			   va_list arguments)
{
	int length = vsnprintf(text, size, format, arguments);

	__atomic_fetch_add(&formatted_bytes, length, __ATOMIC_RELAXED);
	return length;
}

int __wrap_snprintf(char *text, size_t size, const char *format, ...);
int __wrap_snprintf(char *text, size_t size, const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = count_formatted(text, size, format, arguments);
	va_end(arguments);
	return length;
}

/* What _FORTIFY_SOURCE makes of snprintf. */
int __wrap___snprintf_chk(char *text, size_t size, int level, size_t room,
			  const char *format, ...);
int __wrap___snprintf_chk(char *text, size_t size, int level PTXIO_UNUSED,
			  size_t room PTXIO_UNUSED, const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = count_formatted(text, size, format, arguments);
	va_end(arguments);
	return length;
}

/* The text takes many windows, and none may cost the host all of it. */
static void a_huge_field_takes_linear_work(void **state)
{
	static const char *const formats[] = {
		"%*ld",	 "%-*lx", "%0*f", "%*c",   "%*p",  "%.*ld",
		"%.*lo", "%.*f",  "%.*e", "%#.*g", "%.*a", "%.*p",
	};
	static char text[256 * PTXIO_MIN_CAPACITY];
	const size_t field = sizeof(text) - 400;
	const uint64_t ints = (uint64_t)'c' << 32 | field;
	const struct fixture *fx = *state;

	for (size_t i = 0; i < sizeof(formats) / sizeof(*formats); i++) {
		int length;

		formatted_bytes = 0;
		length = ptxio_vsnprintf(text, sizeof(text), formats[i],
					 WORDS(ints, 0x3ff8000000000000));
		assert_in_range(length, field, sizeof(text) - 1);
		assert_int_equal(strlen(text), length);
		assert_in_range(formatted_bytes, 1, length);
	}
	assert_int_equal(ptxio_vsnprintf(text, sizeof(text), "%*s",
					 WORDS(field, (uintptr_t)"end")),
			 field);
	assert_int_equal(strspn(text, " "), field - 3);
	assert_in_range(((struct ptxio_renderer *)ptxio_server_find(
				 fx->server, &ptxio_format_extension))
				->capacity,
			1, 4 * PTXIO_MIN_CAPACITY);
}

static void a_string_may_span_many_messages(void **state PTXIO_UNUSED)
{
	static char string[30001];

	for (size_t i = 0; i < sizeof(string) - 1; i++)
		string[i] = (char)('%' + i % 61);
	compare_one("%*.*s", 60000, -1, (uintptr_t)string);
	compare_one("%*.*s", -60000, 20000, (uintptr_t)string);
}

/* Moves each kind of conversion across the end of the first message. */
static void conversions_survive_a_message_boundary(void **state PTXIO_UNUSED)
{
	static char format[PTXIO_MIN_CAPACITY + 64];

	for (int plain = PTXIO_MIN_CAPACITY - 140; plain <= PTXIO_MIN_CAPACITY;
	     plain++) {
		memset(format, '.', plain);
		stpcpy(format + plain, "%5ld%%%-9s|");
		memset(wanted, '.', plain);
		stpcpy(wanted + plain, "   42%string   |");
		assert_int_equal(
			ptxio_vsnprintf(seen, sizeof(seen), format,
					WORDS(42, (uintptr_t)"string")),
			plain + 16);
		assert_string_equal(seen, wanted);
	}
}

static void there_is_no_cap_on_arguments(void **state PTXIO_UNUSED)
{
	static char format[5000 * 3 + 1];
	static int values[5000];
	char *at = wanted;

	for (size_t i = 0; i < 5000; i++) {
		values[i] = (int)i * 7 - 99;
		stpcpy(format + 3 * i, "%d ");
		at += sprintf(at, "%d ", values[i]);
	}
	assert_int_equal(ptxio_vdprintf(fixture_open_with(""), format, values),
			 at - wanted);
	fixture_expect_file("data", wanted, at - wanted);
}

static void a_line_takes_one_message(void **state)
{
	int fd = fixture_open_with("");

	assert_int_equal(
		ptxio_vdprintf(fd, "%s %ld\n", WORDS((uintptr_t)"a%n", 5)), 6);
	assert_int_equal(fixture_counters(*state).messages, 2);
	fixture_expect_file("data", "a%n 5\n", 6);
}

static void percent_n_stores_only_its_own_bytes(void **state PTXIO_UNUSED)
{
	signed char bytes[2] = { -1, -1 };
	long large = -1;
	int first = -1;

	assert_int_equal(
		ptxio_vsnprintf(seen, 3, "%nab%hhncde%ln",
				WORDS((uintptr_t)&first, (uintptr_t)bytes,
				      (uintptr_t)&large)),
		5);
	assert_string_equal(seen, "ab");
	assert_int_equal(first, 0);
	assert_memory_equal(bytes, "\2\377", 2);
	assert_int_equal(large, 5);
}

static void a_precision_stops_the_reading_of_a_string(void **state PTXIO_UNUSED)
{
	char *unterminated = malloc(2);

	assert_non_null(unterminated);
	memset(unterminated, 'x', 2);
	compare_one("%*.*s", 0, 2, (uintptr_t)unterminated);
	free(unterminated);
}

static void wide_characters_are_those_of_the_c_locale(void **state PTXIO_UNUSED)
{
	assert_int_equal(ptxio_vsnprintf(seen, 99, "%4.2ls%lc",
					 WORDS((uintptr_t)L"abc", 'd')),
			 5);
	assert_string_equal(seen, "  abd");
	assert_int_equal(
		ptxio_vsnprintf(seen, 99, "%ls", WORDS((uintptr_t)L"\x141")),
		-PTXIO_EILSEQ);
	assert_int_equal(ptxio_vsnprintf(seen, 99, "%lc", WORDS(0x141)),
			 -PTXIO_EILSEQ);
}

static void invalid_conversions_stay_text(void **state PTXIO_UNUSED)
{
	assert_int_equal(ptxio_vsnprintf(seen, 99, "%y %1$d %ld %-5", WORDS(7)),
			 13);
	assert_string_equal(seen, "%y %1$d 7 %-5");
}

static void absurd_widths_are_refused(void **state PTXIO_UNUSED)
{
	assert_int_equal(ptxio_vsnprintf(NULL, 0, "%99999999999ld", WORDS(1)),
			 -PTXIO_EOVERFLOW);
	assert_int_equal(ptxio_vsnprintf(NULL, 0, "%.2000000000f", WORDS(0)),
			 -PTXIO_EOVERFLOW);
	assert_int_equal(ptxio_vsnprintf(NULL, 0, "%*ld", WORDS(1u << 31, 1)),
			 -PTXIO_EOVERFLOW);
	assert_int_equal(ptxio_vsnprintf(NULL, 0, "%100000ld", WORDS(1)),
			 100000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(random_conversions_match_the_host),
		FIXTURE_TEST(large_fields_match_the_host),
		FIXTURE_TEST(a_huge_field_takes_linear_work),
		FIXTURE_TEST(a_string_may_span_many_messages),
		FIXTURE_TEST(conversions_survive_a_message_boundary),
		FIXTURE_TEST(there_is_no_cap_on_arguments),
		FIXTURE_TEST(a_line_takes_one_message),
		FIXTURE_TEST(percent_n_stores_only_its_own_bytes),
		FIXTURE_TEST(a_precision_stops_the_reading_of_a_string),
		FIXTURE_TEST(wide_characters_are_those_of_the_c_locale),
		FIXTURE_TEST(invalid_conversions_stay_text),
		FIXTURE_TEST(absurd_widths_are_refused),
	};

	return cmocka_run_group_tests_name("format", tests, NULL, NULL);
}

/*
 * Prints what the C library's functions return. It is built for the device and
 * for the host, to be compared. Volatile keeps compilers from folding the
 * calls.
 */
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <ptxio/posix.h>

#define COUNTED(...) printf(" = %d\n", printf(__VA_ARGS__))
#define EIGHT(n) \
	(n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
#define EIGHT_D "%d %d %d %d %d %d %d %d "

static const char *volatile no_string, *volatile haystack = "abracadabra";
static volatile double zero;

static void formats(void)
{
	char text[8];
	int count = -1;

	COUNTED(EIGHT_D EIGHT_D EIGHT_D EIGHT_D EIGHT_D EIGHT_D EIGHT_D EIGHT_D,
		EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24), EIGHT(32), EIGHT(40),
		EIGHT(48), EIGHT(56));
	COUNTED("%zu %td %jd %hhd %a %.*s %Lf%n", SIZE_MAX, (ptrdiff_t)-2,
		INTMAX_MIN, (signed char)-100, 0.1, 3, haystack, 1.25L, &count);
	COUNTED("%d %s|%.3s|%-8s|%p", count, no_string, no_string, no_string,
		(void *)no_string);
	COUNTED("%c%f%hd%lld%c%e %%", 'a', 1.5f, (short)-3, -1LL, 'b', -zero);
	COUNTED("%f %G %.40f %#o %+05d %*d", 1 / zero, -1 / zero, 0.1, 8, 3, -4,
		1);
	COUNTED("%d ", snprintf(text, sizeof(text), "%s%d", haystack, 1));
	COUNTED("%s %d", text, sprintf(text + 7, "%s", haystack + 11));
}

static long place(const void *found)
{
	return found ? (const char *)found - haystack : -1;
}

static int sign(int value)
{
	return (value > 0) - (value < 0);
}

static void searches(void)
{
	static const char *volatile needles[] = {
		"", "a", "bra", "rac", "zz", "\xe9", "abracadabra!"
	};

	for (size_t i = 0; i < sizeof(needles) / sizeof(*needles); i++) {
		const char *needle = needles[i];

		printf("%ld %ld %ld %ld %ld %zu %zu %d %d %d %zu\n",
		       place(strstr(haystack, needle)),
		       place(strchr(haystack, *needle)),
		       place(strrchr(haystack, *needle)),
		       place(strpbrk(haystack, needle)),
		       place(memchr(haystack, *needle, 5)),
		       strspn(haystack, needle), strcspn(haystack, needle),
		       sign(strcmp(haystack, needle)),
		       sign(strncmp(haystack, needle, 2)),
		       sign(memcmp(haystack, needle, strnlen(needle, 11))),
		       strlen(needle));
	}
}

static void copies(void)
{
	static void *(*volatile move)(void *, const void *, size_t) = memmove;
	static void *(*volatile fill)(void *, int, size_t) = memset;
	static volatile size_t four = 4;
	_Alignas(8) char text[64];

	fill(text, 0, sizeof(text));
	strncat(stpcpy(text, haystack), haystack, four);
	puts(move(text + 8, text, 19));
	puts(move(text, text + 3, 21));
	puts(fill(text + 8, '-', 9));
	puts(strncpy(text + 20, haystack + 9, four));
	for (char *word = strtok(text, "-c"); word; word = strtok(NULL, "-c"))
		puts(word);
}

static void numbers(void)
{
	static const char *const texts[] = {
		"",
		" \t-12x",
		"+0x1F",
		"0x",
		"0779",
		"zZ",
		"- 1",
		"9223372036854775808",
		"-9223372036854775808",
		"-9223372036854775809",
		"18446744073709551616",
	};
	static const int bases[] = { 0, 10, 16, 36 };

	for (size_t i = 0; i < sizeof(texts) / sizeof(*texts) * 4; i++) {
		const char *text = texts[i / 4];
		unsigned long magnitude;
		char *end;
		long value;

		errno = 0;
		value = strtol(text, &end, bases[i % 4]);
		printf("%ld %td %d ", value, end - text, errno);
		errno = 0;
		magnitude = strtoul(text, NULL, bases[i % 4]);
		printf("%lu %d\n", magnitude, errno);
	}
}

static void heap(void)
{
	static volatile size_t huge = SIZE_MAX / 2;
	char *volatile copy = strdup(haystack), *volatile zeros = calloc(9, 9);
	char *grown = realloc(copy, 100000), *volatile none = calloc(huge, 4);

	perror(none ? "allocated" : "calloc");
	printf("%s %d %d\n", grown, zeros[80], (int)((uintptr_t)grown % 16));
	free(grown);
	free(zeros);
	free(none);
}

__attribute__((format(printf, 2, 3))) static void
print_list(FILE *file, const char *format, ...)
{
	va_list list;

	va_start(list, format);
	printf("%d\n", vfprintf(file, format, list));
	va_end(list);
}

__attribute__((format(scanf, 2, 3))) static void
scan_list(FILE *file, const char *format, ...)
{
	va_list list;

	va_start(list, format);
	printf("%d\n", vfscanf(file, format, list));
	va_end(list);
}

/* tests/offload/programs/libc.c has the streams' other cases. */
static void streams(void)
{
	FILE *file = tmpfile();
	char *line = NULL, word[8] = "";
	size_t size = 0;
	double real = 0;

	print_list(file, "%s %.2f\n%300d\n", "word", 0.25, 7);
	rewind(file);
	scan_list(file, "%7s %lf\n", word, &real);
	fprintf(stdout, "%s %g %ld\n", word, real, ftell(file));
	printf("%d\n", fseek(file, 10, SEEK_SET));
	printf("%zd\n", getline(&line, &size, file));
	printf("%g %d\n", line ? strtod(line, NULL) : 0, fgetc(file));
	printf("%d\n", feof(file));
	printf("%d\n", fclose(file));
	free(line);
}

int main(void)
{
	printf("%d\n", errno);
	formats();
	searches();
	copies();
	numbers();
	heap();
	streams();
	for (int error = 0; error < 35; error++)
		puts(error == 15 ? "" : strerror(error));
	puts(strerror(-ENOENT));
	puts(strerror(1000));
	return fclose(stdout);
}

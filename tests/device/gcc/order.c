/* Mixes the ways to print, before and after freopen. It also runs natively. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
}

static void mix(void)
{
	printf("%d", 1);
	fputs("2", stdout);
	putchar('3');
	fprintf(stdout, "%d", 4);
	say("%d", 5);
	fwrite("6", 1, 1, stdout);
	puts("7");
	putc('8', stdout);
}

static void last_words(void)
{
	fputc('.', stdout);
}

int main(int argc, char **argv)
{
	(void)argv;
	mix();
	if (!freopen("reopened", "w", stdout))
		return 1;
	mix();
	printf("%ld", ftell(stdout));
	printf(" %ld", ftell(stdout));
	fputs("never closed", fopen("left-open", "w"));
	for (int i = 0; i < 40; i++)
		atexit(last_words);
	if (argc > 1)
		exit(3);
	return 3;
}

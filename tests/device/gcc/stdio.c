/* ISO C's streams, and the calls that go with them. It also passes natively. */
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void check_text(void)
{
	FILE *file = fopen("text", "w");
	char word[16];
	double real;
	int number;

	assert(fprintf(file, "%d %.2f %s\n", -7, 1.5, "word") == 13);
	assert(fputs("rest\n", file) >= 0 && !fclose(file));
	file = fopen("text", "r");
	assert(fscanf(file, "%d %lf %15s\n", &number, &real, word) == 3);
	assert(number == -7 && real == 1.5 && !strcmp(word, "word"));
	assert(fgets(word, sizeof(word), file) && !strcmp(word, "rest\n"));
	assert(getc(file) == EOF && feof(file) && !ferror(file));
	assert(putc('x', file) == EOF && ferror(file));
	assert(!fclose(file));
}

static void check_positions(void)
{
	FILE *file = tmpfile();
	fpos_t position;

	for (int i = 0; i < 3000; i++)
		putc(i % 251, file);
	assert(ftell(file) == 3000);
	assert(!fseek(file, 1500, SEEK_SET) && getc(file) == 1500 % 251);
	assert(!fgetpos(file, &position));
	assert(ungetc('!', file) == '!' && ftell(file) == 1500);
	assert(!fseek(file, 10, SEEK_CUR) && getc(file) == 1510 % 251);
	assert(!fseek(file, -1, SEEK_END) && getc(file) == 2999 % 251);
	assert(getc(file) == EOF && !fsetpos(file, &position) && !feof(file));
	assert(putc('?', file) == '?' && ftell(file) == 1502);
	rewind(file);
	assert(getc(file) == 0);
	assert(!fseek(file, 1501, SEEK_SET) && getc(file) == '?');
	assert(fseek(file, -1, SEEK_SET) == -1 && errno == EINVAL);
	assert(!fclose(file));
}

static void check_names(void)
{
	FILE *file = fopen("other", "a");

	assert(fwrite("12345", 1, 5, file) == 5 && !fclose(file));
	assert(!rename("other", "text") && !fopen("other", "r"));
	assert(errno == ENOENT);
	file = fopen("text", "a+");
	assert(putc('6', file) == '6' && ftell(file) == 6 && !fclose(file));
	assert(!remove("text") && remove("text"));
	assert(!mkdir("empty", 0700) && !remove("empty") && remove("empty"));
}

static void check_descriptors(void)
{
	char name[] = "tempXXXXXX", second[] = "tempXXXXXX", bad[] = "tempXX";
	int fd = mkstemp(name);

	assert(fd >= 0 && mkstemp(second) > fd && strcmp(name, second) != 0);
	assert(mkstemp(bad) == -1 && errno == EINVAL);
	assert(!fcntl(fd, F_SETFL, O_APPEND));
	assert((fcntl(fd, F_GETFL) & (O_ACCMODE | O_APPEND | O_TRUNC)) ==
	       (O_RDWR | O_APPEND));
	assert(fcntl(fd, F_DUPFD, 20) == 20);
	assert(!ftruncate(20, 9) && lseek(fd, 0, SEEK_END) == 9);
	assert(!unlink(name) && !unlink(second));
}

static void check_surroundings(void)
{
	time_t epoch = 0;
	clock_t start = clock();
	char text[32];
	int number;

	assert(time(NULL) >= atol(getenv("NOW")) && !getenv("NOT_SET"));
	assert(start != (clock_t)-1 && clock() >= start);
	assert(strftime(text, sizeof(text), "%a %B %y", gmtime(&epoch)));
	assert(!strcmp(text, "Thu January 70"));
	assert(scanf("%d", &number) == 1 && number == 17);
}

int main(void)
{
	check_text();
	check_positions();
	check_names();
	check_descriptors();
	check_surroundings();
	return 0;
}

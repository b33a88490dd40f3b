/*
 * Prints what many calls return. On the host they are glibc's, so its output is
 * the right answer for the device.
 */
#define _GNU_SOURCE
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "region.h"

#define SHOW(value) show(__LINE__, (long)(value))
#define FAILS(call) (errno = 0, SHOW(call), SHOW(errno))

ROUTINE __attribute__((noinline)) void show(int line, long value)
{
	printf("%d: %ld\n", line, value);
}

ROUTINE __attribute__((noinline)) void say(FILE *file, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(file, format, arguments);
	va_end(arguments);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
}

ROUTINE void descriptors(void)
{
	int fd = open("a", O_RDWR | O_CREAT | O_EXCL, 0640);
	char text[300] = "";
	struct stat status;

	SHOW(write(fd, "hello world", 11));
	SHOW(pread(fd, text, 5, 6));
	puts(text);
	SHOW(fstat(fd, &status));
	printf("%o %ld %lu %d %d\n", status.st_mode, status.st_size,
	       status.st_nlink, status.st_uid == geteuid(),
	       labs(status.st_mtime - time(NULL)) < 1000);
	SHOW(fcntl(fd, F_GETFL) & (O_ACCMODE | O_APPEND));
	SHOW(close(fd));
	fd = open("a", O_WRONLY | O_APPEND);
	SHOW(write(fd, "!", 1));
	SHOW(lseek(fd, 0, SEEK_CUR));
	FAILS(read(fd, text, 1));
	SHOW(close(fd));
	SHOW(truncate("a", 4));
	SHOW(stat("a", &status) + status.st_size);
	FAILS(truncate("missing", 0));
	FAILS(open("a", O_WRONLY | O_CREAT | O_EXCL, 0600));

	/* newlib has other numbers for these errors. */
	memset(text, 'x', sizeof(text) - 1);
	FAILS(open(text, O_RDONLY));
	FAILS(fopen(text, "w") == NULL);
	SHOW(symlink("loop", "loop"));
	FAILS(fopen("loop", "r") == NULL);
	puts(strerror(errno));
	SHOW(mkdir("folder", 0777) + rename("a", "folder/b"));
	FAILS(rmdir("folder"));
}

ROUTINE void folders(void)
{
	DIR *folder = opendir("folder");
	struct dirent *entry;
	char name[] = "tempXXXXXX";
	struct timeval now;

	while ((entry = readdir(folder)))
		if (entry->d_name[0] != '.')
			printf("%s %d\n", entry->d_name, entry->d_type);
	SHOW(closedir(folder));
	SHOW(remove("folder/b") + remove("folder"));
	SHOW(close(mkstemp(name)) + unlink(name));
	SHOW(gettimeofday(&now, NULL) + (labs(now.tv_sec - time(NULL)) < 1000));
	SHOW(usleep(1));
	puts(getenv("GREETING"));
}

ROUTINE void writing(void)
{
	FILE *file = fopen("s", "w");
	char text[32];

	SHOW(fprintf(file, "%zu %hhd %a %.3f\n", sizeof(long), 300, 0.5, 2.5));
	SHOW(fputs("second line\n", file) >= 0);
	SHOW(fputc(0xe9, file) + putc_unlocked('\n', file));
	SHOW(fwrite("abcdef", 2, 3, file));
	say(file, "%s %d\n", "listed", 7);
	FAILS(fgetc(file));
	SHOW(ferror(file) && ferror_unlocked(file));
	clearerr(file);
	SHOW(ferror(file) + ftell(file));
	SHOW(fclose(file));
	file = fopen("s", "a");
	SHOW(ftell(file));
	for (int i = 0; i < 50; i++)
		fprintf(file, "%100d", i);
	SHOW(fclose(file));
	FAILS(fopen("s", "wx") == NULL);
	FAILS(fopen("s", "q") == NULL);
	SHOW(snprintf(text, 8, "%td-%s", (char *)text - text, "truncated"));
	puts(text);
	SHOW(sprintf(text, "%5.1e", 1234.5));
	putchar(text[0]);
	fprintf(stdout, "%s\n", text);
}

ROUTINE void reading(void)
{
	FILE *file = fopen("s", "r+");
	char text[4200], *line = NULL;
	size_t size = 0;
	fpos_t mark;

	fputs(fgets(text, 5, file), stdout);
	fputs(fgets(text, sizeof(text), file), stdout);
	SHOW(fgetpos(file, &mark) + ftell(file));
	SHOW(getc_unlocked(file));
	SHOW(ungetc('S', file));
	SHOW(getline(&line, &size, file));
	fputs(line, stdout);
	SHOW(fgetc(file));
	SHOW(getdelim(&line, &size, '7', file));
	SHOW(getline(&line, &size, file));
	SHOW(getline(&line, &size, file));
	SHOW(strlen(line) + (size > 5000));
	SHOW(feof(file) && feof_unlocked(file));
	SHOW(getline(&line, &size, file));
	free(line);

	SHOW(fsetpos(file, &mark) + feof(file));
	SHOW(fread(text, 3, 2, file));
	SHOW(fseek(file, 1, SEEK_CUR) + (fputs("LINE", file) < 0));
	rewind(file);
	SHOW(fread(text, 1, sizeof(text), file));
	printf("%.40s\n", text);
	SHOW(fread(text, 100, 42, file));
	SHOW(fseeko(file, -2, SEEK_END) + ftello(file));
	FAILS(fseek(file, -1, SEEK_SET));
	SHOW(fgetc(file));
	SHOW(fflush(file));
	SHOW(lseek(fileno(file), 0, SEEK_CUR));
	SHOW(freopen("s", "r", file) == file);
	FAILS(fputc('x', file));
	SHOW(fclose(file));

	file = fdopen(open("s", O_RDONLY), "r");
	FAILS(fdopen(fileno(file), "w") == NULL);
	setvbuf(file, NULL, _IONBF, 0);
	SHOW(fgetc(file));
	SHOW(lseek(fileno(file), 0, SEEK_CUR));
	SHOW(fclose(file));

	file = fopen("s", "r");
	int fd = fileno(file);

	FAILS(freopen("missing", "r", file) == NULL);
	FAILS(close(fd));
}

ROUTINE void scanning(void)
{
	FILE *file = tmpfile();
	char word[16] = "", set[16] = "", *end;
	signed char tiny = 0;
	double real = 0;
	float single = 0;
	size_t size = 0;
	long wide = 0;
	int a = 0, b = 0, count = 0;

	/* The first number lies across the end of the stream's buffer. */
	fprintf(file, "%4100.17g,-0x1p-3 word:12%%\n", 0.1);
	rewind(file);
	SHOW(fscanf(file, "%lf,%f %[a-z]:%zu%%%n", &real, &single, set, &size,
		    &count));
	printf("%a %a %s %zu %d\n", real, single, set, size, count);
	SHOW(fscanf(file, "%d", &a));
	SHOW(fclose(file));

	SHOW(sscanf(" 017 0x1F -300 99999999999999999999", "%i %x %hhd %ld", &a,
		    &b, &tiny, &wide));
	printf("%d %d %d %ld\n", a, b, tiny, wide);
	SHOW(sscanf("123456abc]d", "%2d%*2d%2o%2c%[]c]%s", &a, &b, word, set,
		    word + 2));
	printf("%d %d %s %s\n", a, b, word, set);
	SHOW(sscanf("x", "%d", &a) + 10 * sscanf("", "%d", &a));
	SHOW(sscanf("1;2", "%d,%d", &a, &b) +
	     10 * sscanf("1", "%d %d", &a, &b));
	SHOW(sscanf("1.5e3-2 inf", "%3lf%*s %f", &real, &single) >= 1);
	end = word;
	SHOW(sscanf(" (nil) 8", "%p%d", (void **)&end, &a));
	printf("%p %d\n", end, a);
	SHOW(scanf("%d %5s", &a, word));
	printf("%d %s %c\n", a, word, getchar());

	printf("%a %a\n", strtod(" 2.2250738585072011e-308,", &end),
	       strtof("0.1", NULL));
	SHOW(*end);
	(void)strtod("-nan(ind),", &end);
	SHOW(*end);
	(void)strtod("1.5)(2", &end);
	SHOW(*end);
	FAILS(strtod("1e999", NULL) > 1e308);
	FAILS(strtol("99999999999999999999", NULL, 10));
}

ROUTINE void characters(void)
{
	unsigned long sum = 0;

	for (int c = -128; c < 256; c++)
		sum = 31 * sum + (*__ctype_b_loc())[c] +
		      3 * (*__ctype_tolower_loc())[c] +
		      5 * (*__ctype_toupper_loc())[c];
	SHOW(sum);
}

int main(void)
{
	REGION
	{
		SAY_WHERE();
		descriptors();
		folders();
		writing();
		reading();
		scanning();
		characters();
		errno = ENOTEMPTY;
		perror("last");
	}
	return 0;
}

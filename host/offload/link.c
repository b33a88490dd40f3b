/*
 * offload-link rename|complete FILE: what ptxio-cc does to an offload image.
 *
 * The program's own code was compiled against glibc's headers, and libgomp and
 * libgfortran against newlib's: each needs its own `write`. So `rename` takes
 * the assembler's output, and gives a prefix to whatever it uses that the
 * library has in glibc's form. `complete` takes the linker's output, and adds
 * the library as nvptx-run would.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "host/linker/lanes.h"
#include "host/linker/rename.h"
#include "host/linker/units.h"

#define PREFIX PTXIO_GLIBC_PREFIX
#define MARKER "// BEGIN GLOBAL "
#define FORTRAN_WRITE "_gfortran_st_write"
#define MAX_NAME 64

/*
 * Without a C library, flags, errors and struct stat are those of x86-64 Linux.
 * The newlib units add only calls in which the two libraries agree.
 */
static const char *const shared_units[] = {
	"ptxio/bare/dirent.ptx",  "ptxio/bare/errno.ptx",
	"ptxio/bare/io.ptx",	  "ptxio/bare/malloc.ptx",
	"ptxio/bare/mkstemp.ptx", "ptxio/bare/numbers.ptx",
	"ptxio/bare/process.ptx", "ptxio/bare/stdio.ptx",
	"ptxio/bare/streams/",	  "ptxio/newlib/files.ptx",
	"ptxio/newlib/time.ptx",
};

/* What glibc's headers add to a name, with no effect here. */
static const char *const decorations[] = { "__isoc99_", "__isoc23_", "64",
					   "_unlocked" };

struct job {
	const char *path;
	char *text;
	size_t size;
	struct ptxio_program program;
	struct ptxio_program glibc; /* the units, under their plain names */
	struct ptxio_unit *units;
	size_t unit_count;
	struct ptxio_image renamed; /* the units again, with the prefix */
	struct ptxio_image image;
	struct ptxio_error error;
};

static void check(const struct job *job, int status)
{
	if (status < 0)
		errx(EXIT_FAILURE, "%s", job->error.text);
}

static void *need(void *allocated)
{
	if (!allocated)
		errx(EXIT_FAILURE, "out of memory");
	return allocated;
}

static void add_unit(struct job *job, const struct ptxio_unit *unit)
{
	*(struct ptxio_unit *)need(PTX_APPEND(job->units, job->unit_count)) =
		*unit;
	check(job, ptxio_program_add(&job->glibc, unit->text,
				     strlen(unit->text), 1, &job->error));
}

/* Where several units define a name, the first that fits is taken. */
static void gather_units(struct job *job)
{
	const struct ptxio_unit *unit;

	for (unit = ptxio_units; unit->name; unit++)
		if (unit->libc == PTXIO_LIBC_OFFLOAD)
			add_unit(job, unit);
	for (size_t i = 0; i < sizeof(shared_units) / sizeof(*shared_units);
	     i++)
		for (unit = ptxio_units; unit->name; unit++)
			if (strncmp(unit->name, shared_units[i],
				    strlen(shared_units[i])) == 0)
				add_unit(job, unit);
}

/* The definition that a program means by @name, or NULL. */
static const struct ptx_item *find_in_glibc(const struct job *job,
					    const char *name)
{
	char plain[MAX_NAME];

	if (snprintf(plain, sizeof(plain), "%s", name) >= MAX_NAME)
		return NULL;
	for (size_t i = 0; i < sizeof(decorations) / sizeof(*decorations);
	     i++) {
		char *at = strstr(plain, decorations[i]), *rest;

		if (at) {
			rest = at + strlen(decorations[i]);
			memmove(at, rest, strlen(rest) + 1);
		}
	}
	return ptxio_program_find(&job->glibc, plain);
}

static bool rename_in_library(FILE *stream, const struct ptx_item *item,
			      const void *data)
{
	const struct job *job = data;

	return item->linkage != PTX_INTERNAL &&
	       ptxio_program_find(&job->glibc, item->name) &&
	       fprintf(stream, PREFIX "%s", item->name) > 0;
}

static bool rename_in_program(FILE *stream, const struct ptx_item *item,
			      const void *job)
{
	const struct ptx_item *meant = item->linkage == PTX_EXTERN ?
					       find_in_glibc(job, item->name) :
					       NULL;

	return meant && fprintf(stream, PREFIX "%s", meant->name) > 0;
}

/* nvptx-none-ld goes by the comment before each declaration. */
static void hide_from_linker(struct job *job, const struct ptx_item *item)
{
	char *line = memrchr(job->text, '\n', item->text.start - 1);

	if (line && strncmp(line + 1, MARKER, strlen(MARKER)) == 0)
		memset(line + 1, '/', strlen(MARKER) - 1);
}

/* Returns whether the item allocates memory for the program to free. */
static bool adapt_declaration(struct job *job, const struct ptx_item *item)
{
	const struct ptx_item *meant = find_in_glibc(job, item->name);

	if (item->linkage != PTX_EXTERN || !meant)
		return false;
	hide_from_linker(job, item);
	return strstr(meant->name, "getdelim") ||
	       strcmp(meant->name, "getline") == 0;
}

/*
 * libgfortran has I/O from GCC 15 on. It would flush its units in a destructor,
 * when the server has gone, so its environment tells it to buffer nothing.
 */
static void write_fortran_environment(FILE *stream)
{
	(void)fputs(".global .u8 $ptxio_setting[] = { ", stream);
	for (const char *at = "GFORTRAN_UNBUFFERED_ALL=y"; *at; at++)
		(void)fprintf(stream, "%d, ", *at);
	(void)fputs("0 };\n"
		    ".global .u64 $ptxio_settings[2] = { "
		    "generic($ptxio_setting), 0 };\n" MARKER
		    "VAR DEF: environ\n"
		    ".visible .global .u64 environ[1] = { "
		    "generic($ptxio_settings) };\n",
		    stream);
}

static void write_renamed_object(struct job *job, FILE *stream)
{
	const struct ptx_module *module = &job->program.parts->module;
	bool allocates = false;

	for (size_t i = 0; i < module->item_count; i++)
		allocates |= adapt_declaration(job, &module->items[i]);
	ptxio_write_renamed(stream, module, rename_in_program, job);
	if (allocates)
		(void)fputs(MARKER "FUNCTION DECL: __nvptx_realloc\n", stream);
	if (ptx_find(module, FORTRAN_WRITE, strlen(FORTRAN_WRITE)))
		write_fortran_environment(stream);
}

static void rename_units(struct job *job)
{
	for (size_t i = 0; i < job->unit_count; i++) {
		FILE *stream = need(ptxio_image_open(&job->renamed, "%zu", i));

		ptxio_write_renamed(stream, &job->glibc.parts[i].module,
				    rename_in_library, job);
		if (ptxio_image_close(stream) < 0)
			need(NULL);
		job->units[i].text = job->renamed.modules[i].text;
	}
	need(PTX_APPEND(job->units, job->unit_count));
}

static void write_complete_image(struct job *job, FILE *stream)
{
	if (!ptxio_program_find(&job->program, "ptxio_standard_streams"))
		errx(EXIT_FAILURE, "to link offloaded code, ptxio-cc needs one "
				   "of -fopenmp and -fopenacc");
	rename_units(job);
	job->program.more_units = job->units;
	check(job, ptxio_image_build(&job->image, &job->program, &job->error));
	for (size_t i = 0; i < job->image.count; i++)
		(void)fwrite(job->image.modules[i].text, 1,
			     job->image.modules[i].size + 1, stream);
}

int main(int argc, char **argv)
{
	static struct job job;
	bool renaming = argc == 3 && strcmp(argv[1], "rename") == 0;
	FILE *stream;

	if (!renaming && (argc != 3 || strcmp(argv[1], "complete") != 0))
		errx(EXIT_FAILURE, "usage: offload-link rename|complete FILE");
	job.path = argv[2];
	check(&job,
	      ptxio_read_program(job.path, &job.text, &job.size, &job.error));
	check(&job, ptxio_program_parse(&job.program, job.path, job.text,
					job.size, &job.error));
	gather_units(&job);

	stream = fopen(job.path, "w");
	if (stream && renaming)
		write_renamed_object(&job, stream);
	else if (stream)
		write_complete_image(&job, stream);
	if (!stream || ptxio_image_close(stream) < 0)
		err(EXIT_FAILURE, "%s", job.path);
	return EXIT_SUCCESS;
}

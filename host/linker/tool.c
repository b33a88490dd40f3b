/* ptxio-link: all that ptxio-cc and its wrappers do to PTX. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/linker/archive.h"
#include "host/linker/debug_names.h"
#include "host/linker/image.h"
#include "host/linker/offload/errors.h"
#include "host/linker/offload/flushes.h"
#include "host/linker/offload/fortran_units.h"
#include "host/linker/offload/glibc.h"
#include "host/linker/offload/stack_note.h"
#include "host/linker/offload/statements.h"
#include "host/linker/offload/variable_order.h"
#include "host/linker/placeholders.h"
#include "host/linker/save.h"

#define ANY_NUMBER (-1)

struct input {
	char *text;
	size_t size;
	bool mapped;
};

struct job {
	char **paths; /* the arguments after OUTPUT, up to a NULL */
	FILE *output; /* in memory, so that a failure harms no file */
	struct input *inputs;
	size_t input_count;
	struct ptxio_program program;
	struct ptxio_error error;
};

static int fail_on(const char *path, int status, struct ptxio_error *error)
{
	return ptxio_fail(error, status, "%s: %s", PTXIO_ESCAPED(path),
			  strerror(-status));
}

/* @input's text lasts as long as the job. */
static int read_input(struct job *job, const char *path, struct input *input)
{
	struct input *kept = PTX_APPEND(job->inputs, job->input_count);
	int status;

	*input = (struct input){ 0 };
	if (!kept)
		return ptxio_fail_memory(&job->error);
	status =
		ptxio_read_program(path, &kept->text, &kept->size, &job->error);
	*input = *kept;
	if (status == 0 && kept->size > (size_t)PTXIO_MAX_PROGRAM_MIB << 20)
		return ptxio_fail(&job->error, -EFBIG,
				  "%s: an input may have at most %d MiB",
				  PTXIO_ESCAPED(path), PTXIO_MAX_PROGRAM_MIB);
	return status;
}

/* For libraries, which are large and have no limit. Leaves others empty. */
static int map_input(struct job *job, const char *path, struct input *input)
{
	struct input *kept = PTX_APPEND(job->inputs, job->input_count);
	void *bytes = NULL;
	struct stat about;
	int fd, status = 0;

	*input = (struct input){ 0 };
	if (!kept)
		return ptxio_fail_memory(&job->error);
	fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return 0;
	if (fstat(fd, &about) == 0 && S_ISREG(about.st_mode) && about.st_size)
		bytes = mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, fd,
			     0);
	if (bytes == MAP_FAILED)
		status = fail_on(path, -errno, &job->error);
	else if (bytes)
		*input = *kept = (struct input){ bytes, about.st_size, true };
	(void)close(fd);
	return status;
}

static void release_inputs(struct job *job)
{
	for (size_t i = 0; i < job->input_count; i++)
		if (job->inputs[i].mapped)
			(void)munmap(job->inputs[i].text, job->inputs[i].size);
		else
			free(job->inputs[i].text);
	free(job->inputs);
}

static int read_program(struct job *job, struct input *input)
{
	int status = read_input(job, job->paths[0], input);

	if (status < 0)
		return status;
	return ptxio_program_parse(&job->program, job->paths[0], input->text,
				   input->size, &job->error);
}

static void write_program(const struct job *job)
{
	for (size_t i = 0; i < job->program.part_count; i++) {
		const struct ptx_module *module = &job->program.parts[i].module;

		if (i)
			(void)fputc('\0', job->output);
		(void)fwrite(module->text, 1, module->size, job->output);
	}
}

/* Options such as -emit-llvm make clang write something else, which is kept. */
static int debug_names(struct job *job)
{
	struct input input;
	int status = read_program(job, &input);

	if (status == -ENOEXEC) {
		(void)fwrite(input.text, 1, input.size, job->output);
		return 0;
	}
	if (status == 0)
		status = ptxio_mend_debug_names(&job->program, &job->error);
	if (status == 0)
		write_program(job);
	return status;
}

static int join(struct job *job)
{
	for (char **path = job->paths; *path; path++) {
		struct input input;
		int status = read_input(job, *path, &input);

		if (status < 0)
			return status;
		if (path != job->paths)
			(void)fputc('\0', job->output);
		(void)fwrite(input.text, 1, input.size, job->output);
	}
	return 0;
}

/* A library that cannot be opened is for the linker to find, or to report. */
static int placeholders(struct job *job)
{
	struct ptx_table defined = { 0 };
	int status = 0;

	for (char **path = job->paths; *path && status == 0; path++) {
		struct input input;

		status = map_input(job, *path, &input);
		if (status == 0 &&
		    ptxio_archive_index(input.text, input.size, &defined) < 0)
			status = ptxio_fail_memory(&job->error);
	}
	if (status == 0)
		status = ptxio_write_placeholders(job->output, &defined,
						  &job->error);
	ptx_table_release(&defined);
	return status;
}

static int host_calls(struct job *job)
{
	ptxio_write_host_call_placeholders(job->output, job->paths);
	return 0;
}

static int restore_order(struct job *job, const char *path)
{
	struct input source;
	int status = read_input(job, path, &source);

	if (status < 0)
		return status;
	return ptxio_restore_variable_order(&job->program, source.text,
					    source.size, &job->error);
}

static int offload_object(struct job *job)
{
	struct input input;
	int status = read_program(job, &input);

	if (status == 0 && job->paths[1])
		status = restore_order(job, job->paths[1]);
	if (status == 0)
		status = ptxio_lock_statements(&job->program, &job->error);
	if (status == 0)
		status = ptxio_rename_for_glibc(&job->program, &job->error);
	if (status == 0)
		status = ptxio_unbuffer_fortran_units(&job->program,
						      &job->error);
	if (status == 0)
		write_program(job);
	return status;
}

static int write_image(struct job *job)
{
	struct ptxio_image image = { 0 };
	struct ptxio_glibc glibc;
	int status = ptxio_glibc_make(&glibc, &job->error);

	job->program.more_units = glibc.units;
	if (status == 0)
		status = ptxio_redirect_errors(&job->program, &glibc,
					       &job->error);
	if (status == 0)
		status =
			ptxio_flush_at_kernels_ends(&job->program, &job->error);
	if (status == 0)
		status = ptxio_image_build(&image, &job->program, &job->error);
	if (status == 0 && ptxio_note_stack(&image) < 0)
		status = ptxio_fail_memory(&job->error);
	for (size_t i = 0; i < image.count && status == 0; i++)
		(void)fwrite(image.modules[i].text, 1,
			     image.modules[i].size + 1, job->output);
	ptxio_image_release(&image);
	ptxio_glibc_release(&glibc);
	return status;
}

static int offload_image(struct job *job)
{
	struct input input;
	int status = read_program(job, &input);

	if (status < 0)
		return status;
	if (!ptxio_program_find(&job->program, PTXIO_OFFLOAD_STREAMS))
		return ptxio_fail(&job->error, -ENOEXEC,
				  "to link offloaded code, ptxio-cc needs one "
				  "of -fopenmp and -fopenacc");
	return write_image(job);
}

static const struct command {
	const char *name, *arguments;
	int fewest, most;
	int (*run)(struct job *job);
	const char *help;
} commands[] = {
	{ "debug-names", "OBJECT", 1, 1, debug_names,
	  "mend the names in clang's debug sections" },
	{ "join", "OBJECT...", 1, ANY_NUMBER, join,
	  "make a program of clang's objects" },
	{ "placeholders", "[ARCHIVE...]", 0, ANY_NUMBER, placeholders,
	  "archive a placeholder for each function of ptxio that these lack" },
	{ "host-calls", "NAME...", 1, ANY_NUMBER, host_calls,
	  "write an object that stands for these host functions" },
	{ "offload-object", "OBJECT [SOURCE]", 1, 2, offload_object,
	  "adapt what the offload assembler made of SOURCE" },
	{ "offload-image", "IMAGE", 1, 1, offload_image,
	  "add the device library to what the offload linker made" },
	{ 0 },
};

static void print_usage(FILE *stream)
{
	(void)fputs("Usage: ptxio-link COMMAND OUTPUT [ARGUMENT...]\n"
		    "A part of ptxio-cc. OUTPUT may be one of the inputs, or - "
		    "for standard output.\n\n",
		    stream);
	for (const struct command *command = commands; command->name; command++)
		(void)fprintf(stream, "  %s OUTPUT %s\n      %s\n",
			      command->name, command->arguments, command->help);
}

static const struct command *find_command(const char *name, int count)
{
	for (const struct command *command = commands; command->name; command++)
		if (strcmp(command->name, name) == 0 &&
		    count >= command->fewest &&
		    (command->most == ANY_NUMBER || count <= command->most))
			return command;
	return NULL;
}

static int run(struct job *job, const struct command *command,
	       const char *output)
{
	char *text = NULL;
	size_t size;
	int status;

	job->output = open_memstream(&text, &size);
	if (!job->output)
		return ptxio_fail_memory(&job->error);
	status = command->run(job);
	if (ptxio_image_close(job->output) < 0 && status == 0)
		status = ptxio_fail_memory(&job->error);
	if (status == 0)
		status = ptxio_save(output, text, size, &job->error);
	free(text);
	ptxio_program_release(&job->program);
	release_inputs(job);
	return status;
}

int main(int argc, char **argv)
{
	const struct command *command =
		argc > 2 ? find_command(argv[1], argc - 3) : NULL;
	struct job job = { 0 };

	if (argc == 2 && strcmp(argv[1], "--help") == 0) {
		print_usage(stdout);
		return EXIT_SUCCESS;
	}
	if (!command) {
		print_usage(stderr);
		return EXIT_FAILURE;
	}
	job.paths = argv + 3;
	if (run(&job, command, argv[2]) == 0)
		return EXIT_SUCCESS;
	warnx("%s", job.error.text);
	return EXIT_FAILURE;
}

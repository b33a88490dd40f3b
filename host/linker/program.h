/* A program file: one PTX module, or several separated by NULs. */
#ifndef PTXIO_LINKER_PROGRAM_H
#define PTXIO_LINKER_PROGRAM_H

#include "host/error.h"
#include "src/ptx/ptx.h"

#define PTXIO_MAX_PROGRAM_MIB 256
#define PTXIO_MAX_MODULES 65536

/* Arguments: the major and minor version, and the target. */
#define PTXIO_PTX_HEADER ".version %u.%u\n.target sm_%u\n.address_size 64\n"

struct ptxio_part {
	struct ptx_module module;
	unsigned int first_line; /* in the file */
	char *changed_text;	 /* or NULL; it stands in for the file's */
};

struct ptxio_program {
	char name[1024]; /* escaped, for messages */
	struct ptxio_part *parts;
	size_t part_count;
	struct ptx_table definitions; /* the items that other modules can see */
	/* The host functions that it may call, or NULL; and their stubs' text.
	 */
	const struct ptxio_functions *functions;
	char *host_calls;
	char *start_up; /* the text of the part that calls main */
	bool uniform;	/* compiled with -mgomp */
	/* NULL, or more of the library, up to a zeroed unit. */
	const struct ptxio_unit *more_units;
	char *crt0; /* the text of GCC's start-up code, once adapted */
};

/* Reads a file or a pipe into malloc'ed memory. */
int ptxio_read_program(const char *path, char **text, size_t *size,
		       struct ptxio_error *error);

/*
 * @text must outlive @program, which needs releasing even after a failure.
 * Return: 0, -ENOEXEC or -ENOMEM.
 */
int ptxio_program_parse(struct ptxio_program *program, const char *name,
			const char *text, size_t size,
			struct ptxio_error *error);
void ptxio_program_release(struct ptxio_program *program);

/* Parses one more module into the program. */
int ptxio_program_add(struct ptxio_program *program, const char *text,
		      size_t size, unsigned int first_line,
		      struct ptxio_error *error);

/* Finds the definitions anew, after parts have changed. */
int ptxio_program_index(struct ptxio_program *program,
			struct ptxio_error *error);

/* The visible definition of a name, or NULL. */
const struct ptx_item *ptxio_program_find(const struct ptxio_program *program,
					  const char *name);

/*
 * The .target for what is added to the program: sm_70 if none of its modules is
 * older, else sm_30. Both take .version 6.0.
 */
unsigned int ptxio_program_added_target(const struct ptxio_program *program);

/* If there is a main and no __main, adds what ties it to the library's. */
int ptxio_program_add_start_up(struct ptxio_program *program,
			       struct ptxio_error *error);

/* What a file that is not PTX seems to be, and what to do; or NULL. */
const char *ptxio_identify_file(const char *text, size_t size);

#endif

#include "host/linker/debug_names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/linker/output.h"

#define VALID_DOT "_$_"

/* The tokens of a name with dots touch each other. */
static bool continues(const struct ptx_walk *walk, struct ptx_span name)
{
	return walk->parser.token.kind == PTX_DOTTED &&
	       walk->parser.token_start == name.end;
}

/* Reads the name that is ahead. Returns its valid form, or NULL. */
static char *read_name(struct ptx_walk *walk, struct ptx_span *span)
{
	struct ptx_token token;
	char *valid = NULL;
	size_t size;
	FILE *stream = open_memstream(&valid, &size);

	if (!stream)
		return NULL;
	span->start = span->end = walk->parser.token_start;
	do {
		if (!ptx_next_token(walk, &token))
			break;
		(void)fprintf(stream, "%s%.*s",
			      token.kind == PTX_DOTTED ? VALID_DOT : "",
			      (int)token.length, token.text);
		span->end = ptx_token_span(&token).end;
	} while (continues(walk, *span));
	if (ptxio_image_close(stream) == 0)
		return valid;
	free(valid);
	return NULL;
}

/* A section's name has a dot too, but is no variable's. */
static void mend_address(struct ptx_edits *edits,
			 const struct ptx_module *module, struct ptx_walk *walk)
{
	struct ptx_span span;
	char *valid = read_name(walk, &span);

	if (!valid)
		edits->status = -ENOMEM;
	else if (strlen(valid) > (size_t)(span.end - span.start) &&
		 ptx_named(module, valid))
		ptx_replace(edits, span, "%s", valid);
	free(valid);
}

/* clang writes the sections after the last function or variable. */
static void mend_module(struct ptx_edits *edits,
			const struct ptx_module *module, const void *context)
{
	struct ptx_token token;
	struct ptx_walk walk;

	(void)context;
	ptx_walk_tail(&walk, module);
	while (ptx_next_token(&walk, &token))
		if (ptx_token_type(&token) == PTX_B64 &&
		    (walk.parser.token.kind == PTX_NAME ||
		     walk.parser.token.kind == PTX_DOTTED))
			mend_address(edits, module, &walk);
	ptx_check_walk(edits, &walk);
}

int ptxio_mend_debug_names(struct ptxio_program *program,
			   struct ptxio_error *error)
{
	return ptxio_program_edit(program, mend_module, NULL, error);
}

/*
 * Changes PTX token by token. Edits are collected in any order and applied at
 * once. Every line keeps its number, so messages still point into the file.
 *
 * The first failure sticks, and ptx_apply_edits() reports it.
 */
#ifndef PTX_EDIT_H
#define PTX_EDIT_H

#include "src/ptx/walk.h"

/* A zeroed one is empty. */
struct ptx_edits {
	struct ptx_edit *list;
	size_t count;
	struct ptx_arena texts;
	bool adds_text;
	int status; /* 0, -EINVAL or -ENOMEM */
	struct ptx_diagnostic error;
};

/* The new text must be one line. Spans must not overlap. */
__attribute__((format(printf, 3, 4))) void ptx_replace(struct ptx_edits *edits,
						       struct ptx_span span,
						       const char *format, ...);

/* Adds text after the module's last line, and after what was added before. */
__attribute__((format(printf, 3, 4))) void
ptx_add_text(struct ptx_edits *edits, const struct ptx_module *module,
	     const char *format, ...);

void ptx_refuse(struct ptx_edits *edits, unsigned int line,
		const char *message);
/* Takes over the failure of a walk, which has missed the rest of its text. */
void ptx_check_walk(struct ptx_edits *edits, const struct ptx_walk *walk);

/* The new name of @item is these two joined; it stays if @name is NULL. */
struct ptx_new_name {
	const char *prefix, *name;
};

typedef struct ptx_new_name ptx_renamer(const struct ptx_item *item,
					const void *context);

/*
 * Renames functions and variables wherever the module mentions them: also in
 * aliases and debug sections, but not in comments and strings. A local name
 * that hides one changes with it, and so goes on hiding it.
 */
void ptx_rename(struct ptx_edits *edits, const struct ptx_module *module,
		ptx_renamer *renamer, const void *context);

/**
 * ptx_apply_edits() - make the edited copy of a module's text
 * @text: gets malloc'ed memory with a NUL after @size bytes, or NULL on failure
 *
 * Return: 0, -EINVAL with @edits->error filled, or -ENOMEM.
 */
int ptx_apply_edits(struct ptx_edits *edits, const struct ptx_module *module,
		    char **text, size_t *size);
void ptx_edits_release(struct ptx_edits *edits);

#endif

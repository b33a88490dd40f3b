#include "src/ptx/edit.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct ptx_edit {
	struct ptx_span span;
	const char *text;
	size_t length, order;
};

__attribute__((format(printf, 3, 0))) static void
add_edit(struct ptx_edits *edits, struct ptx_span span, const char *format,
	 va_list arguments)
{
	struct ptx_edit *edit;
	char *text, *kept;
	int length;

	if (edits->status)
		return;
	length = vasprintf(&text, format, arguments);
	if (length < 0) {
		edits->status = -ENOMEM;
		return;
	}
	kept = ptx_arena_string(&edits->texts, text, length);
	free(text);
	edit = kept ? PTX_APPEND(edits->list, edits->count) : NULL;
	if (edit)
		*edit = (struct ptx_edit){ span, kept, length, edits->count };
	else
		edits->status = -ENOMEM;
}

void ptx_replace(struct ptx_edits *edits, struct ptx_span span,
		 const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_edit(edits, span, format, arguments);
	va_end(arguments);
}

void ptx_add_text(struct ptx_edits *edits, const struct ptx_module *module,
		  const char *format, ...)
{
	const char *end = module->text + module->size;
	struct ptx_span after = { end, end };
	va_list arguments;

	if (!edits->adds_text && end[-1] != '\n')
		ptx_replace(edits, after, "\n");
	edits->adds_text = true;
	va_start(arguments, format);
	add_edit(edits, after, format, arguments);
	va_end(arguments);
}

void ptx_refuse(struct ptx_edits *edits, unsigned int line, const char *message)
{
	if (edits->status)
		return;
	edits->status = -EINVAL;
	edits->error.line = line;
	(void)snprintf(edits->error.message, sizeof(edits->error.message), "%s",
		       message);
}

void ptx_check_walk(struct ptx_edits *edits, const struct ptx_walk *walk)
{
	if (walk->parser.status)
		ptx_refuse(edits, walk->error.line, walk->error.message);
}

static bool renames_any(const struct ptx_module *module, ptx_renamer *renamer,
			const void *context)
{
	for (size_t i = 0; i < module->item_count; i++)
		if (renamer(&module->items[i], context).name)
			return true;
	return false;
}

void ptx_rename(struct ptx_edits *edits, const struct ptx_module *module,
		ptx_renamer *renamer, const void *context)
{
	struct ptx_token token;
	struct ptx_walk walk;

	if (!renames_any(module, renamer, context))
		return;
	ptx_walk_module(&walk, module);
	while (ptx_next_token(&walk, &token)) {
		const struct ptx_item *item;
		struct ptx_new_name new;

		if (token.kind != PTX_NAME && token.kind != PTX_LABEL)
			continue;
		item = ptx_find(module, token.text, token.length);
		if (!item)
			continue;
		new = renamer(item, context);
		if (new.name)
			ptx_replace(edits, ptx_token_span(&token), "%s%s",
				    new.prefix, new.name);
	}
	ptx_check_walk(edits, &walk);
}

static int by_place(const void *left, const void *right)
{
	const struct ptx_edit *a = left, *b = right;

	if (a->span.start != b->span.start)
		return a->span.start < b->span.start ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

static void check_overlaps(struct ptx_edits *edits,
			   const struct ptx_module *module)
{
	for (size_t i = 1; i < edits->count; i++)
		if (edits->list[i].span.start < edits->list[i - 1].span.end)
			ptx_refuse(edits, module->version_line,
				   "two edits of this module overlap");
}

static char *write_edited(char *out, const struct ptx_edits *edits,
			  const struct ptx_module *module)
{
	const char *done = module->text;

	for (size_t i = 0; i < edits->count; i++) {
		const struct ptx_edit *edit = &edits->list[i];

		out = mempcpy(out, done, edit->span.start - done);
		out = mempcpy(out, edit->text, edit->length);
		for (done = edit->span.start; done < edit->span.end; done++)
			if (*done == '\n')
				*out++ = '\n';
	}
	return mempcpy(out, done, module->text + module->size - done);
}

int ptx_apply_edits(struct ptx_edits *edits, const struct ptx_module *module,
		    char **text, size_t *size)
{
	size_t room = module->size + 1;

	*text = NULL;
	if (edits->count)
		qsort(edits->list, edits->count, sizeof(*edits->list),
		      by_place);
	check_overlaps(edits, module);
	if (edits->status)
		return edits->status;
	for (size_t i = 0; i < edits->count; i++)
		room += edits->list[i].length;
	*text = malloc(room);
	if (!*text)
		return -ENOMEM;
	*size = write_edited(*text, edits, module) - *text;
	(*text)[*size] = '\0';
	return 0;
}

void ptx_edits_release(struct ptx_edits *edits)
{
	free(edits->list);
	ptx_arena_release(&edits->texts);
	*edits = (struct ptx_edits){ 0 };
}

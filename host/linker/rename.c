#include "host/linker/rename.h"

#include <ctype.h>
#include <string.h>

struct copy {
	FILE *stream;
	const struct ptx_module *module;
	const char *done; /* the text before it has been written */
	ptxio_renamer *rename;
	const void *data;
};

static void copy_up_to(struct copy *copy, const char *end)
{
	(void)fwrite(copy->done, 1, end - copy->done, copy->stream);
	copy->done = end;
}

static int copy_name(void *context, const char *name, size_t length)
{
	struct copy *copy = context;
	const struct ptx_module *module = copy->module;
	const struct ptx_item *item = ptx_find(module, name, length);

	if (!item || name < copy->done)
		return 0;
	copy_up_to(copy, name);
	if (copy->rename(copy->stream, item, copy->data))
		copy->done += length;
	return 0;
}

static bool is_name_part(char character)
{
	return isalnum((unsigned char)character) || strchr("_$%.", character);
}

/* Where an item's own text says its name. A directive always comes first. */
static const char *find_name(const struct ptx_module *module,
			     const struct ptx_item *item)
{
	const char *at = module->text + item->text.start;
	const char *end = module->text + item->text.end;
	size_t length = strlen(item->name);

	do
		at = memmem(at + 1, end - at - 2, item->name, length);
	while (at && (is_name_part(at[-1]) || is_name_part(at[length])));
	return at;
}

void ptxio_write_renamed(FILE *stream, const struct ptx_module *module,
			 ptxio_renamer *rename, const void *data)
{
	struct copy copy = { stream, module, module->text, rename, data };

	for (size_t i = 0; i < module->item_count; i++) {
		const struct ptx_item *item = &module->items[i];
		const char *name = find_name(module, item);

		if (name)
			copy_name(&copy, name, strlen(item->name));
		if (!item->alias_of)
			ptx_visit_references(module, item, copy_name, &copy);
	}
	copy_up_to(&copy, module->text + module->size);
}

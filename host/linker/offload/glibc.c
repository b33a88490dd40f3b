#include "host/linker/offload/glibc.h"

#include <stdio.h>
#include <stdlib.h>

#include "host/linker/gcc.h"

#define MAX_NAME 64
#define PLAIN "ptxio_plain_"
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static int add_unit(struct ptxio_glibc *glibc, const struct ptxio_unit *unit,
		    struct ptxio_error *error)
{
	struct ptxio_unit *copy = PTX_APPEND(glibc->units, glibc->unit_count);

	if (!copy)
		return ptxio_fail_memory(error);
	*copy = *unit;
	return ptxio_program_add(&glibc->modules, unit->text,
				 strlen(unit->text), 1, error);
}

/* Where several units define a name, the first in this order is taken. */
static int read_units(struct ptxio_glibc *glibc, struct ptxio_error *error)
{
	static const enum ptxio_libc order[] = { PTXIO_LIBC_OFFLOAD,
						 PTXIO_LIBC_BARE,
						 PTXIO_LIBC_NEWLIB };
	int status = 0;

	*glibc = (struct ptxio_glibc){ .modules.name = "the device library" };
	for (size_t i = 0; i < COUNT(order); i++)
		for (const struct ptxio_unit *unit = ptxio_units;
		     unit->name && status == 0; unit++)
			if (unit->libc == order[i] &&
			    (unit->marks & PTXIO_UNIT_FITS_GLIBC))
				status = add_unit(glibc, unit, error);
	return status;
}

/* What glibc's headers add to a function's name, with no effect here. */
static void remove_decorations(char *name)
{
	static const char *const decorations[] = { "__isoc99_", "__isoc23_",
						   "64", "_unlocked" };

	for (size_t i = 0; i < COUNT(decorations); i++) {
		char *at = strstr(name, decorations[i]), *rest;

		if (at) {
			rest = at + strlen(decorations[i]);
			memmove(at, rest, strlen(rest) + 1);
		}
	}
}

/* The name of the units' definition that an object means by @item, or NULL. */
static const char *meaning(const struct ptxio_program *units,
			   const struct ptx_item *item)
{
	const struct ptx_item *definition;
	char plain[MAX_NAME];

	if (!item || item->linkage != PTX_EXTERN ||
	    snprintf(plain, sizeof(plain), "%s", item->name) >= MAX_NAME)
		return NULL;
	remove_decorations(plain);
	definition = ptxio_program_find(units, plain);
	return definition ? definition->name : NULL;
}

static struct ptx_new_name name_in_object(const struct ptx_item *item,
					  const void *units)
{
	return (struct ptx_new_name){ PTXIO_GLIBC_PREFIX,
				      meaning(units, item) };
}

/* Or nvptx-none-ld would fetch newlib's functions of the old names. */
static void hide_from_linker(struct ptx_edits *edits,
			     const struct ptx_module *module,
			     const struct ptxio_program *units)
{
	struct ptx_token comment, name;
	struct ptx_walk walk;

	ptx_walk_comments(&walk, module->text, module->size);
	while (ptx_next_comment(&walk, &comment))
		if ((ptx_comment_says(&comment, PTXIO_NEEDS_FUNCTION, &name) ||
		     ptx_comment_says(&comment, PTXIO_NEEDS_VARIABLE, &name)) &&
		    meaning(units, ptx_find(module, name.text, name.length)))
			ptx_replace(edits, ptx_token_span(&comment), "//");
}

/* These allocate memory that the program will give to newlib's free. */
static bool needs_realloc(const struct ptx_module *module,
			  const struct ptxio_program *units)
{
	for (size_t i = 0; i < module->item_count; i++) {
		const char *name = meaning(units, &module->items[i]);

		if (name && (strcmp(name, "getline") == 0 ||
			     strcmp(name, "getdelim") == 0 ||
			     strcmp(name, "__getdelim") == 0))
			return true;
	}
	return false;
}

static void edit_object(struct ptx_edits *edits,
			const struct ptx_module *module, const void *units)
{
	hide_from_linker(edits, module, units);
	ptx_rename(edits, module, name_in_object, units);
	if (needs_realloc(module, units))
		ptx_add_text(edits, module,
			     "// " PTXIO_NEEDS_FUNCTION " __nvptx_realloc\n");
}

int ptxio_rename_for_glibc(struct ptxio_program *object,
			   struct ptxio_error *error)
{
	struct ptxio_glibc glibc;
	int status = read_units(&glibc, error);

	if (status == 0)
		status = ptxio_program_edit(object, edit_object, &glibc.modules,
					    error);
	ptxio_glibc_release(&glibc);
	return status;
}

static struct ptx_new_name name_in_unit(const struct ptx_item *item,
					const void *units)
{
	bool renamed = item->linkage != PTX_INTERNAL &&
		       ptxio_program_find(units, item->name);

	if (strncmp(item->name, PLAIN, strlen(PLAIN)) == 0)
		return (struct ptx_new_name){ "ptxio_",
					      item->name + strlen(PLAIN) };
	return (struct ptx_new_name){ PTXIO_GLIBC_PREFIX,
				      renamed ? item->name : NULL };
}

static void edit_unit(struct ptx_edits *edits, const struct ptx_module *module,
		      const void *units)
{
	ptx_rename(edits, module, name_in_unit, units);
}

int ptxio_glibc_make(struct ptxio_glibc *glibc, struct ptxio_error *error)
{
	int status = read_units(glibc, error);

	if (status == 0)
		status = ptxio_program_edit(&glibc->modules, edit_unit,
					    &glibc->modules, error);
	if (status < 0)
		return status;
	for (size_t i = 0; i < glibc->unit_count; i++)
		glibc->units[i].text = glibc->modules.parts[i].module.text;
	if (!PTX_APPEND(glibc->units, glibc->unit_count))
		return ptxio_fail_memory(error);
	return 0;
}

void ptxio_glibc_release(struct ptxio_glibc *glibc)
{
	ptxio_program_release(&glibc->modules);
	free(glibc->units);
}

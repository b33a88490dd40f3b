#include "host/linker/placeholders.h"

#include <stdlib.h>

#include "host/linker/archive.h"
#include "host/linker/gcc.h"
#include "host/linker/units.h"

/* Executables have this comment, so it must never change. */
#define MARK "ptxio-cc stub"
#define HEADING "// " MARK "\n.version 6.0\n.target sm_30\n.address_size 64\n"

/* @library needs releasing even after a failure. */
static int read_public_units(struct ptxio_program *library,
			     struct ptxio_error *error)
{
	int status = 0;

	*library = (struct ptxio_program){ .name = "the device library" };
	for (const struct ptxio_unit *unit = ptxio_units;
	     unit->name && status == 0; unit++)
		if (unit->marks & PTXIO_UNIT_PUBLIC)
			status =
				ptxio_program_add(library, unit->text,
						  strlen(unit->text), 1, error);
	return status;
}

static bool is_public(const struct ptx_item *item)
{
	return item->defined && item->linkage == PTX_VISIBLE &&
	       (item->kind == PTX_FUNC || (item->kind == PTX_VARIABLE &&
					   item->variable.space == PTX_CONST));
}

static bool write_member(FILE *archive, const struct ptx_module *module,
			 const struct ptx_item *item)
{
	struct ptx_span head = ptx_item_head(module, item);
	bool is_function = item->kind == PTX_FUNC;
	char *text;

	if (asprintf(&text, HEADING "// %s %s\n.visible %.*s%s\n",
		     is_function ? PTXIO_DEFINES_FUNCTION :
				   PTXIO_DEFINES_VARIABLE,
		     item->name, (int)(head.end - head.start), head.start,
		     is_function ? "\n{\n\ttrap;\n}" : ";") < 0)
		return false;
	ptxio_archive_add(archive, "stub.o", text);
	free(text);
	return true;
}

/* Of several units that define a name, the first stands for all. */
static bool write_members(FILE *archive, const struct ptxio_program *library,
			  const struct ptx_module *module,
			  const struct ptx_table *defined)
{
	for (size_t i = 0; i < module->item_count; i++) {
		const struct ptx_item *item = &module->items[i];

		if (is_public(item) &&
		    item == ptxio_program_find(library, item->name) &&
		    !ptx_table_get(defined, item->name, strlen(item->name)) &&
		    !write_member(archive, module, item))
			return false;
	}
	return true;
}

int ptxio_write_placeholders(FILE *archive, const struct ptx_table *defined,
			     struct ptxio_error *error)
{
	struct ptxio_program library;
	int status = read_public_units(&library, error);

	ptxio_archive_begin(archive);
	for (size_t i = 0; i < library.part_count && status == 0; i++)
		if (!write_members(archive, &library, &library.parts[i].module,
				   defined))
			status = ptxio_fail_memory(error);
	ptxio_program_release(&library);
	return status;
}

/* The prototypes are not known yet, and the comment is all the linker reads. */
void ptxio_write_host_call_placeholders(FILE *object, char *const *names)
{
	(void)fputs(HEADING, object);
	for (; *names; names++)
		(void)fprintf(object, "// " PTXIO_DEFINES_FUNCTION " %s\n",
			      *names);
}

/* No compiler writes such a function: an exit follows their traps. */
static bool has_the_form(const struct ptx_module *module)
{
	const struct ptx_item *item = module->items;
	struct ptx_statement statement;
	struct ptx_walk walk;

	if (module->item_count != 1 || !is_public(item))
		return false;
	if (item->kind == PTX_VARIABLE)
		return !item->body.end;
	ptx_walk_body(&walk, module, item);
	return ptx_next_statement(&walk, &statement) && !statement.guarded &&
	       ptx_token_is(&statement.head, "trap") &&
	       !ptx_next_statement(&walk, &statement);
}

/* One that has lost its comments is known by its form and its name. */
int ptxio_mark_placeholders(struct ptxio_program *program,
			    struct ptxio_error *error)
{
	struct ptxio_program library = { 0 };
	int status = 0;

	for (size_t i = 0; i < program->part_count && status == 0; i++) {
		struct ptxio_part *part = &program->parts[i];

		part->unwanted = ptx_heading_says(&part->module, MARK);
		if (part->unwanted || !has_the_form(&part->module))
			continue;
		if (!library.part_count)
			status = read_public_units(&library, error);
		part->unwanted =
			status == 0 &&
			ptxio_program_find(&library, part->module.items->name);
	}
	ptxio_program_release(&library);
	return status;
}

/*
 * nvptx-none-ld keeps no record of where a module came from. So a module counts
 * as newlib's only if it defines what one of newlib's does, uses nothing else,
 * and does as little. Whatever differs is the program's own, and stays.
 */
#include "host/linker/newlib.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/linker/lanes.h"

#define GCC_PREAMBLE "// BEGIN PREAMBLE"
/* From build-aux/newlib-stubs.awk. */
#define PTXIO_CC_STUB "// ptxio-cc stub\n"

static bool does_nothing(const struct ptx_module *module);
static bool prints_bytes(const struct ptx_module *module);
static bool only_traps(const struct ptx_module *module);

/* Lists are names with a space on either side. */
static const struct stub {
	const char *defines, *may_define, *uses, *may_use;
	bool (*behaves)(const struct ptx_module *module);
} stubs[] = {
	{ " close lseek read ",
	  " creat fstat getpid gettimeofday isatty kill open stat sync unlink ",
	  " ", " __errno errno ", does_nothing },
	{ " write ", " ", " __errno printf ", " ", prints_bytes },
	{ " exit __exitval_ptr ", " ", " ", " ", NULL },
	{ " _exit __exitval_ptr ", " ", " ", " abort ", NULL },
	{ " abort ", " ", " ", " ", only_traps },
	{ " __assert __assert_func ", " ", " abort ", " ", NULL },
	{ " _rename_r ", " ", " _link_r _unlink_r ", " ", NULL },
	{ " _remove_r remove ", " ", " _impure_ptr _unlink_r ", " ", NULL },
};

/* It must go when exit does, whose replacement keeps its own handlers. */
static const struct stub exit_handlers = {
	" __register_exitproc ", " _global_atexit __atexit_recursive_mutex ",
	" ", " _global_impure_ptr _global_atexit __nvptx_malloc ", NULL
};

static bool contains(const struct ptx_module *module, struct ptx_range range,
		     const char *text)
{
	return memmem(module->text + range.start, range.end - range.start, text,
		      strlen(text));
}

static const struct ptx_item *find(const struct ptx_module *module,
				   const char *name)
{
	return ptx_find(module, name, strlen(name));
}

static bool starts_with(const struct ptx_module *module, const char *text)
{
	size_t length = strlen(text);

	return module->size >= length && !memcmp(module->text, text, length);
}

/* Unoptimised code also keeps its arguments in its frame. */
static bool touches_memory(const struct ptx_module *module,
			   const struct ptx_item *function)
{
	static const char *const own[] = { "[%in_ar", "[%value_out",
					   "[%frame" };
	const char *at = module->text + function->body.start;
	const char *end = module->text + function->body.end;

	for (; (at = memchr(at, '[', end - at)); at++) {
		bool harmless = end - at > 1 && isdigit((unsigned char)at[1]);

		for (size_t i = 0; i < sizeof(own) / sizeof(*own); i++)
			harmless |= (size_t)(end - at) > strlen(own[i]) &&
				    !memcmp(at, own[i], strlen(own[i]));
		if (!harmless)
			return true;
	}
	return false;
}

/* @ending is that of the instruction that loads the constant. */
static bool returns(const struct ptx_module *module, const char *name,
		    const char *ending)
{
	struct ptx_range body = find(module, name)->body;

	return contains(module, body, ending) &&
	       !contains(module, body, "setp");
}

/* From 4.3 on, two stubs set errno; later, creat calls open. */
static bool only_fails(const struct ptx_module *module,
		       const struct ptx_item *function)
{
	if (!strcmp(function->name, "creat"))
		return contains(module, function->body, "open");
	return (!strcmp(function->name, "kill") ||
		!strcmp(function->name, "stat")) &&
	       contains(module, function->body, "errno");
}

static bool does_nothing(const struct ptx_module *module)
{
	for (size_t i = 0; i < module->item_count; i++) {
		const struct ptx_item *item = &module->items[i];

		if (item->kind == PTX_FUNC && touches_memory(module, item) &&
		    !only_fails(module, item))
			return false;
	}
	return returns(module, "close", ",-1;") &&
	       returns(module, "lseek", ",0;") &&
	       returns(module, "read", ",0;");
}

/* Its one string is "%c". */
static bool prints_bytes(const struct ptx_module *module)
{
	const struct ptx_item *format = find(module, "$LC0");

	return format && contains(module, format->body, "{37,99,0") &&
	       !find(module, "$LC1");
}

static bool only_traps(const struct ptx_module *module)
{
	const struct ptx_item *abort = find(module, "abort");

	return contains(module, abort->body, "trap;") &&
	       !touches_memory(module, abort);
}

static bool listed(const char *list, const char *name)
{
	size_t length = strlen(name);

	for (; list[1]; list = strchr(list + 1, ' '))
		if (!strncmp(list + 1, name, length) && list[length + 1] == ' ')
			return true;
	return false;
}

static bool has_all(const struct ptx_module *module, const char *list,
		    bool defined)
{
	for (size_t length; list[1]; list += length + 1) {
		const struct ptx_item *item;

		length = strcspn(list + 1, " ");
		item = ptx_find(module, list + 1, length);
		if (!item || item->defined != defined)
			return false;
	}
	return true;
}

static bool belongs(const struct ptx_item *item, const struct stub *stub)
{
	/* A literal, which is in .const or .global as GCC's release has it. */
	if (item->linkage == PTX_INTERNAL)
		return !strncmp(item->name, "$LC", strlen("$LC"));
	if (item->linkage != PTX_EXTERN)
		return listed(stub->defines, item->name) ||
		       listed(stub->may_define, item->name);
	/* -mgomp code has its stacks and its lane mask there. */
	return listed(stub->uses, item->name) ||
	       listed(stub->may_use, item->name) ||
	       listed(" __nvptx_stacks __nvptx_uni ", item->name);
}

static bool matches(const struct ptx_module *module, const struct stub *stub)
{
	if (!has_all(module, stub->defines, true) ||
	    !has_all(module, stub->uses, false))
		return false;
	for (size_t i = 0; i < module->item_count; i++)
		if (!belongs(&module->items[i], stub))
			return false;
	return !stub->behaves || stub->behaves(module);
}

static bool is_stub(const struct ptx_module *module)
{
	if (starts_with(module, PTXIO_CC_STUB))
		return true;
	for (size_t i = 0; i < sizeof(stubs) / sizeof(*stubs); i++)
		if (matches(module, &stubs[i]))
			return true;
	return false;
}

static bool defines(const struct ptx_module *module, const char *name)
{
	const struct ptx_item *item = find(module, name);

	return item && item->defined;
}

/* The parts that stay keep their order, and their items their addresses. */
static void remove_stubs(struct ptxio_program *program)
{
	bool replacing_exit = false;
	size_t kept = 0;

	for (size_t i = 0; i < program->part_count; i++) {
		const struct ptx_module *module = &program->parts[i].module;

		replacing_exit |= defines(module, "exit") && is_stub(module);
	}
	for (size_t i = 0; i < program->part_count; i++) {
		struct ptx_module *module = &program->parts[i].module;
		/* A program keeps one module, whatever it holds. */
		bool is_last = !kept && i + 1 == program->part_count;

		if (!is_last &&
		    (is_stub(module) ||
		     (replacing_exit && matches(module, &exit_handlers))))
			ptx_release(module);
		else
			program->parts[kept++] = program->parts[i];
	}
	program->part_count = kept;
}

static bool is_crt0(const struct ptx_module *module)
{
	const struct ptx_item *main = find(module, "main");

	return defines(module, "__main") && defines(module, "__exitval_ptr") &&
	       main && !main->defined;
}

static void write_renamed(FILE *stream, const struct ptx_module *crt0,
			  const char *new_main)
{
	const char *const renames[][2] = {
		{ ".entry", ".func" },
		{ "__main", "ptxio_newlib_crt0" },
		{ "main", new_main },
		/* This leaves crt0 calling its own empty, weak definition. */
		{ "__gbl_ctors", "ptxio_newlib_no_constructors" },
	};
	const char *at = crt0->text, *end = at + crt0->size;

	while (at < end) {
		const char *word = at++, *replacement = NULL;

		if (isalpha((unsigned char)*word) || strchr("._%$", *word))
			while (at < end && (isalnum((unsigned char)*at) ||
					    strchr("_$", *at)))
				at++;
		for (size_t i = 0; i < sizeof(renames) / sizeof(*renames); i++)
			if (strlen(renames[i][0]) == (size_t)(at - word) &&
			    !memcmp(word, renames[i][0], at - word))
				replacement = renames[i][1];
		if (replacement)
			(void)fputs(replacement, stream);
		else
			(void)fwrite(word, 1, at - word, stream);
	}
}

/* Makes crt0 a function for device/newlib/start.c to call, and be called by. */
static int demote_crt0(struct ptxio_program *program, struct ptxio_part *crt0,
		       struct ptxio_error *error)
{
	struct ptx_diagnostic fault;
	size_t size;
	FILE *stream = open_memstream(&program->crt0, &size);
	int status;

	if (!stream)
		return ptxio_fail_memory(error);
	write_renamed(stream, &crt0->module,
		      program->uniform ? "ptxio_newlib_uniform_main" :
					 "ptxio_newlib_main");
	if (ptxio_image_close(stream) < 0)
		return ptxio_fail_memory(error);
	ptx_release(&crt0->module);
	status = ptx_parse(&crt0->module, program->crt0, size, crt0->first_line,
			   &fault);
	if (status == -EINVAL)
		return ptxio_fail(error, -ENOEXEC, "%s:%u: %s", program->name,
				  fault.line, PTXIO_ESCAPED(fault.message));
	return status < 0 ? ptxio_fail_memory(error) : 0;
}

static bool make_bits(struct ptx_variable *list, uint32_t count)
{
	bool changed = false;

	for (; count; count--, list++)
		if (list->type == PTX_F32 || list->type == PTX_F64) {
			list->type = list->type == PTX_F32 ? PTX_B32 : PTX_B64;
			changed = true;
		}
	return changed;
}

/* NVIDIA's linker tells GCC's .f64 parameters from the library's .b64. */
static int declare_as_bits(struct ptxio_part *part, struct ptx_item *item)
{
	struct ptx_signature *signature = &item->signature;
	bool changed = make_bits(signature->results, signature->result_count);

	if (!make_bits(signature->params, signature->param_count) && !changed)
		return 0;
	if (!part->changed_text)
		part->changed_text =
			strndup(part->module.text, part->module.size);
	if (!part->changed_text)
		return -ENOMEM;
	part->module.text = part->changed_text;
	for (char *at = part->changed_text + item->text.start;
	     at + 4 < part->changed_text + item->text.end; at++)
		if (!memcmp(at, ".f32", 4) || !memcmp(at, ".f64", 4))
			at[1] = 'b';
	return 0;
}

static int adapt_declarations(struct ptxio_program *program,
			      struct ptxio_part *part)
{
	for (size_t i = 0; i < part->module.item_count; i++) {
		struct ptx_item *item = &part->module.items[i];

		if (item->linkage == PTX_EXTERN &&
		    !strncmp(item->name, "ptxio_", strlen("ptxio_")) &&
		    !ptxio_program_find(program, item->name) &&
		    declare_as_bits(part, item) < 0)
			return -ENOMEM;
	}
	return 0;
}

bool ptxio_uses_newlib(const struct ptxio_program *program)
{
	for (size_t i = 0; i < program->part_count; i++)
		if (starts_with(&program->parts[i].module, GCC_PREAMBLE))
			return true;
	return false;
}

int ptxio_program_adapt_newlib(struct ptxio_program *program,
			       struct ptxio_error *error)
{
	bool has_main = ptxio_program_find(program, "main");
	int status = 0;

	if (!ptxio_uses_newlib(program))
		return 0;
	program->uniform = ptxio_program_is_uniform(program);
	remove_stubs(program);
	for (size_t i = 0; has_main && !program->crt0 && status == 0 &&
			   i < program->part_count;
	     i++)
		if (is_crt0(&program->parts[i].module))
			status =
				demote_crt0(program, &program->parts[i], error);
	if (status == 0)
		status = ptxio_program_index(program, error);
	for (size_t i = 0; i < program->part_count && status == 0; i++)
		if (adapt_declarations(program, &program->parts[i]) < 0)
			status = ptxio_fail_memory(error);
	return status;
}

/*
 * nvptx-none-ld keeps no record of where a module came from. So a module counts
 * as newlib's only if it defines what one of newlib's does, uses nothing else,
 * and does as little. Whatever differs is the program's own, and stays.
 *
 * Between the two lies the stub of a newlib that this file does not know. Left
 * in place, it would have read() report the end of every file. Removed, it
 * might take the program's own code along. So such a program is refused.
 */
#include "host/linker/stubs.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>

#include "host/linker/behaviour.h"
#include "host/linker/gcc.h"
#include "host/linker/placeholders.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define LITERAL_PREFIX "$LC"

/* The examination of one module. */
struct inquiry {
	const struct ptx_module *module;
	/* The first difference from a stub: "it lacks " "close" "". */
	const char *before, *name, *after;
	bool out_of_memory;
};

/* Each list ends with NULL, or is NULL. */
struct stub {
	const char *const *defines, *const *may_define;
	const char *const *uses, *const *may_use;
	/* Whether a module with the right names also does the same. */
	bool (*behaves)(struct inquiry *inquiry);
	/*
	 * Whether a module that differs may be newlib's all the same. NULL if
	 * such a stub would fail in plain sight.
	 */
	bool (*resembles)(struct inquiry *inquiry);
};

/* The three that every release has, and that give no sign of failing. */
static const struct null_call {
	const char *name;
	int result;
	const char *otherwise;
} null_calls[] = {
	{ "read", 0, " does not plainly return 0" },
	{ "lseek", 0, " does not plainly return 0" },
	{ "close", -1, " does not plainly return -1" },
};

/* Returns false, for the test that found the difference to return. */
static bool differs(struct inquiry *inquiry, const char *before,
		    const char *name, const char *after)
{
	if (!inquiry->name) {
		inquiry->before = before;
		inquiry->name = name;
		inquiry->after = after;
	}
	return false;
}

static bool listed(const char *const *list, const char *name)
{
	for (; list && *list; list++)
		if (strcmp(*list, name) == 0)
			return true;
	return false;
}

/* Whatever is no function with a body counts as working. */
static struct ptxio_behaviour examine(struct inquiry *inquiry,
				      const struct ptx_item *item)
{
	struct ptxio_behaviour behaviour = { .works = true };

	if (item && item->kind == PTX_FUNC && item->body.end &&
	    ptxio_behaviour_of(inquiry->module, item, &behaviour) < 0)
		inquiry->out_of_memory = true;
	return behaviour;
}

/* Or PTXIO_RESULT_VARIES, if the function does more than return. */
static enum ptxio_result null_result(struct inquiry *inquiry,
				     const struct null_call *call)
{
	struct ptxio_behaviour does =
		examine(inquiry, ptx_named(inquiry->module, call->name));

	if (does.works || does.uses_errno || does.calls_own_module ||
	    does.decides || does.traps ||
	    (does.result == PTXIO_RESULT_CONSTANT &&
	     does.constant != call->result))
		return PTXIO_RESULT_VARIES;
	return does.result;
}

/* From 4.3 on, kill and stat set errno; after 4.6, creat calls open. */
static bool all_are_idle(struct inquiry *inquiry)
{
	const struct ptx_module *module = inquiry->module;

	for (size_t i = 0; i < module->item_count; i++) {
		const struct ptx_item *item = &module->items[i];

		if (item->kind != PTX_VARIABLE && item->body.end &&
		    examine(inquiry, item).works)
			return differs(inquiry, "its ", item->name,
				       " does more than fail");
	}
	return true;
}

static bool does_nothing(struct inquiry *inquiry)
{
	for (size_t i = 0; i < COUNT(null_calls); i++)
		if (null_result(inquiry, &null_calls[i]) !=
		    PTXIO_RESULT_CONSTANT)
			return differs(inquiry, "its ", null_calls[i].name,
				       null_calls[i].otherwise);
	return all_are_idle(inquiry);
}

static bool prints_bytes(struct inquiry *inquiry)
{
	const struct ptx_module *module = inquiry->module;
	unsigned int literals = 0, formats = 0;

	for (size_t i = 0; i < module->item_count; i++) {
		const struct ptx_item *item = &module->items[i];

		if (item->linkage == PTX_INTERNAL) {
			literals++;
			formats += ptx_holds_string(module, item, "%c");
		}
	}
	return (literals == 1 && formats == 1) ||
	       differs(inquiry, "its ", "write", " does not print with \"%c\"");
}

static bool only_traps(struct inquiry *inquiry)
{
	struct ptxio_behaviour does =
		examine(inquiry, ptx_named(inquiry->module, "abort"));

	return does.traps && !does.works;
}

/* Only a library that was built with -g tells. GCC numbers files from 1. */
static bool is_from_newlibs_port(const struct ptx_module *module)
{
	const char *file;

	for (uint32_t i = 1; (file = ptx_file_name(module, i)); i++)
		if (fnmatch("*libc/machine/nvptx/*.c", file, 0) == 0)
			return true;
	return false;
}

static bool defines_all(const struct ptx_module *module,
			const char *const *names)
{
	for (; *names; names++)
		if (!ptx_defines(module, *names))
			return false;
	return true;
}

static bool has_an_idle_null_call(struct inquiry *inquiry)
{
	for (size_t i = 0; i < COUNT(null_calls); i++)
		if (!examine(inquiry,
			     ptx_named(inquiry->module, null_calls[i].name))
			     .works)
			return true;
	return false;
}

static bool may_always_read_nothing(struct inquiry *inquiry)
{
	struct ptxio_behaviour does =
		examine(inquiry, ptx_named(inquiry->module, "read"));

	return does.result == PTXIO_RESULT_COMPUTED ||
	       (does.result == PTXIO_RESULT_CONSTANT && does.constant == 0);
}

static bool differs_only_by_arithmetic(struct inquiry *inquiry)
{
	bool computed = false;

	for (size_t i = 0; i < COUNT(null_calls); i++) {
		enum ptxio_result result = null_result(inquiry, &null_calls[i]);

		if (result == PTXIO_RESULT_VARIES)
			return false;
		computed |= result == PTXIO_RESULT_COMPUTED;
	}
	return computed;
}

/*
 * Programs do write such stubs themselves: a few, or beside main, or beside the
 * one call that they implement. They have no reason to write out newlib's whole
 * set, sync included, and implement nothing.
 */
static bool resembles_null_calls(struct inquiry *inquiry)
{
	const struct ptx_module *module = inquiry->module;
	bool has_the_set =
		defines_all(module, NAMES("read", "lseek", "close", "fstat",
					  "isatty", "open", "sync", "unlink"));

	if (is_from_newlibs_port(module))
		return has_an_idle_null_call(inquiry);
	return !ptx_defines(module, "main") &&
	       (has_the_set ? may_always_read_nothing(inquiry) :
			      differs_only_by_arithmetic(inquiry)) &&
	       all_are_idle(inquiry);
}

static bool resembles_write(struct inquiry *inquiry)
{
	const struct ptx_module *module = inquiry->module;

	return ptx_defines(module, "write") && is_from_newlibs_port(module) &&
	       (ptx_imports(module, "printf") ||
		ptx_imports(module, "putchar") ||
		ptx_imports(module, "vprintf"));
}

static bool stops_with(const struct inquiry *inquiry, const char *function)
{
	return ptx_defines(inquiry->module, function) &&
	       ptx_named(inquiry->module, "__exitval_ptr") &&
	       is_from_newlibs_port(inquiry->module);
}

static bool resembles_exit(struct inquiry *inquiry)
{
	return stops_with(inquiry, "exit");
}

static bool resembles_immediate_exit(struct inquiry *inquiry)
{
	return stops_with(inquiry, "_exit");
}

static const struct stub stubs[] = {
	{ .defines = NAMES("read", "lseek", "close"),
	  .may_define =
		  NAMES("creat", "fstat", "getpid", "gettimeofday", "isatty",
			"kill", "open", "stat", "sync", "unlink"),
	  .may_use = NAMES("__errno", "errno"),
	  .behaves = does_nothing,
	  .resembles = resembles_null_calls },
	{ .defines = NAMES("write"),
	  .uses = NAMES("__errno", "printf"),
	  .behaves = prints_bytes,
	  .resembles = resembles_write },
	/* Before 4.3, and from then on. */
	{ .defines = NAMES("exit", "__exitval_ptr"),
	  .resembles = resembles_exit },
	{ .defines = NAMES("_exit", "__exitval_ptr"),
	  .may_use = NAMES("abort"),
	  .resembles = resembles_immediate_exit },
	{ .defines = NAMES("abort"), .behaves = only_traps },
	{ .defines = NAMES("__assert", "__assert_func"),
	  .uses = NAMES("abort") },
	{ .defines = NAMES("_rename_r"),
	  .uses = NAMES("_link_r", "_unlink_r") },
	{ .defines = NAMES("_remove_r", "remove"),
	  .uses = NAMES("_impure_ptr", "_unlink_r") },
};

/* It must go when exit does, whose replacement keeps its own handlers. */
static const struct stub exit_handlers = {
	.defines = NAMES("__register_exitproc"),
	.may_define = NAMES("_global_atexit", "__atexit_recursive_mutex"),
	.may_use =
		NAMES("_global_impure_ptr", "_global_atexit", "__nvptx_malloc"),
};

static bool belongs(const struct ptx_item *item, const struct stub *stub)
{
	const char *name = item->name;

	/* A literal, which is in .const or .global as GCC's release has it. */
	if (item->linkage == PTX_INTERNAL)
		return !strncmp(name, LITERAL_PREFIX, strlen(LITERAL_PREFIX));
	if (item->linkage != PTX_EXTERN)
		return listed(stub->defines, name) ||
		       listed(stub->may_define, name);
	return listed(stub->uses, name) || listed(stub->may_use, name) ||
	       listed(NAMES(PTXIO_SOFT_STACKS, PTXIO_LANE_MASKS), name);
}

static bool matches(struct inquiry *inquiry, const struct stub *stub)
{
	const struct ptx_module *module = inquiry->module;
	const char *const *name;

	inquiry->name = NULL;
	for (name = stub->defines; *name; name++)
		if (!ptx_defines(module, *name))
			return differs(inquiry, "it lacks ", *name, "");
	for (name = stub->uses; name && *name; name++)
		if (!ptx_imports(module, *name))
			return differs(inquiry, "it does not use ", *name, "");
	for (size_t i = 0; i < module->item_count; i++) {
		const struct ptx_item *item = &module->items[i];

		if (!belongs(item, stub))
			return differs(inquiry,
				       item->linkage == PTX_EXTERN ?
					       "it also uses " :
					       "it also defines ",
				       item->name, "");
	}
	return !stub->behaves || stub->behaves(inquiry);
}

static int refuse(const struct ptxio_program *program,
		  const struct inquiry *inquiry, const struct stub *stub,
		  struct ptxio_error *error)
{
	return ptxio_fail(
		error, -ENOEXEC,
		"%s:%u: cannot tell whether this module is newlib's stub of "
		"%s, "
		"which ptxio must replace, or the program's own: it looks like "
		"the stub, but %s%.80s%s. If it is newlib's, ptxio does not "
		"know that release; if it is your own, move its code to the "
		"file that has main",
		program->name, inquiry->module->version_line, *stub->defines,
		inquiry->before, inquiry->name, inquiry->after);
}

/* Sets @part->unwanted if it is a stub. */
static int classify(const struct ptxio_program *program,
		    struct ptxio_part *part, struct ptxio_error *error)
{
	struct inquiry inquiry = { .module = &part->module };

	for (size_t i = 0; i < COUNT(stubs) && !part->unwanted; i++) {
		const struct stub *stub = &stubs[i];
		bool doubtful;

		part->unwanted = matches(&inquiry, stub);
		doubtful = !part->unwanted && stub->resembles &&
			   stub->resembles(&inquiry);
		if (inquiry.out_of_memory)
			return ptxio_fail_memory(error);
		if (doubtful)
			return refuse(program, &inquiry, stub, error);
	}
	return 0;
}

static bool replaces_exit(const struct ptxio_program *program)
{
	for (size_t i = 0; i < program->part_count; i++)
		if (program->parts[i].unwanted &&
		    ptx_defines(&program->parts[i].module, "exit"))
			return true;
	return false;
}

static void mark_exit_handlers(struct ptxio_program *program)
{
	for (size_t i = 0; i < program->part_count; i++) {
		struct ptxio_part *part = &program->parts[i];
		struct inquiry inquiry = { .module = &part->module };

		part->unwanted |= matches(&inquiry, &exit_handlers);
	}
}

int ptxio_remove_stubs(struct ptxio_program *program, struct ptxio_error *error)
{
	int status;

	if (!program->newlib)
		return 0;
	status = ptxio_mark_placeholders(program, error);
	for (size_t i = 0; i < program->part_count && status == 0; i++)
		status = classify(program, &program->parts[i], error);
	if (status < 0)
		return status;
	if (replaces_exit(program))
		mark_exit_handlers(program);
	return ptxio_program_prune(program, error);
}

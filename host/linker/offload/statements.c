/*
 * A statement is a run of calls, from _gfortran_st_write to ..._done, say. A
 * lane cannot wait for a lock that another lane of its warp holds, because they
 * move in lockstep. So the statement becomes the body of a loop, which the
 *lanes leave together:
 *
 *	do {
 *		if ((began = ptxio_try_statement()))
 *			the statement;
 *	} while (ptxio_end_statement(began));
 *
 * The optimiser may have copied a statement's last call, or merged it with
 * another's. Such statements are a group: they share a loop, and a register
 * tells where to go in and where to come out.
 */
#include "host/linker/offload/statements.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/linker/gcc.h"
#include "host/linker/offload/flow.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define LONGEST_NAME 64

/* clang-format off */
#define DECLARE \
	".extern .func (.param .b32 began) ptxio_try_statement%1$s(); " \
	".extern .func (.param .b32 again) ptxio_end_statement%1$s(.param .b32 began); "
#define REGISTERS " .reg .b32 %%io_began_%1$zu, %%io_at_%1$zu; .reg .pred %%io_p_%1$zu;"
#define GO_IN " mov.b32 %%io_at_%1$zu, %2$zu; bra $io_try_%1$zu; $io_in_%2$zu: "
#define COME_OUT " mov.b32 %%io_at_%1$zu, %2$zu; bra $io_end_%1$zu; $io_out_%2$zu:"
#define TRY \
	" $io_try_%1$zu: { .param .b32 began; call (began), ptxio_try_statement%2$s, ();" \
	" ld.param.b32 %%io_began_%1$zu, [began]; }" \
	" setp.eq.b32 %%io_p_%1$zu, %%io_began_%1$zu, 0; @%%io_p_%1$zu bra $io_end_%1$zu;"
#define END \
	" $io_end_%1$zu: { .param .b32 began; .param .b32 again;" \
	" st.param.b32 [began], %%io_began_%1$zu;" \
	" call (again), ptxio_end_statement%2$s, (began);" \
	" ld.param.b32 %%io_began_%1$zu, [again]; }" \
	" setp.ne.b32 %%io_p_%1$zu, %%io_began_%1$zu, 0; @%%io_p_%1$zu bra $io_try_%1$zu;"
#define GO_IF " setp.eq.b32 %%io_p_%1$zu, %%io_at_%1$zu, %3$zu; @%%io_p_%1$zu bra $io_%2$s_%3$zu;"
/* clang-format on */

enum role {
	BEGINS = 1,
	ENDS = 2,
};

/* What is known of one step. */
struct note {
	unsigned int role;
	size_t group; /* a step of the same group; the leader names itself */
	size_t next;  /* the group's next member, in a ring */
	size_t seen;  /* one more than the beginning that last led here */
	int depth;    /* of statements, on the way here */
	size_t below; /* in the stack of steps to follow */
};

struct function {
	struct ptx_edits *edits;
	const char *suffix; /* of the two functions' names */
	struct ptxio_flow flow;
	struct note *notes;
};

static unsigned int role_of(const char *name, size_t length)
{
	static const struct {
		const char *pattern;
		unsigned int role;
	} roles[] = {
		{ "_gfortran_st_*_done", ENDS },
		{ "_gfortran_st_read", BEGINS },
		{ "_gfortran_st_write", BEGINS },
		{ "_gfortran_st_iolength", BEGINS },
		{ "_gfortran_st_set_nml_*", 0 },
		{ "_gfortran_st_*", BEGINS | ENDS },
		/* The intrinsics that use a unit. */
		{ "_gfortran_f[gp][eu]t*", BEGINS | ENDS },
		{ "_gfortran_flush_*", BEGINS | ENDS },
		{ "_gfortran_fnum_*", BEGINS | ENDS },
		{ "_gfortran_fseek_*", BEGINS | ENDS },
		{ "_gfortran_ftell*", BEGINS | ENDS },
		{ "_gfortran_isatty_*", BEGINS | ENDS },
	};
	char text[LONGEST_NAME];

	(void)snprintf(text, sizeof(text), "%.*s", (int)length, name);
	for (size_t i = 0; i < COUNT(roles); i++)
		if (fnmatch(roles[i].pattern, text, 0) == 0)
			return roles[i].role;
	return 0;
}

static size_t leader_of(const struct note *notes, size_t step)
{
	while (notes[step].group != step)
		step = notes[step].group;
	return step;
}

static void join(struct note *notes, size_t first, size_t last)
{
	size_t next;

	first = leader_of(notes, first);
	last = leader_of(notes, last);
	if (first == last)
		return;
	notes[first].group = last;
	next = notes[first].next;
	notes[first].next = notes[last].next;
	notes[last].next = next;
}

/* Returns the new top of the stack, which is the count if that is empty. */
static size_t push(const struct function *function, size_t top, size_t step,
		   const struct note *from)
{
	struct note *note = &function->notes[step];

	if (step == function->flow.count || note->seen == from->seen)
		return top;
	note->seen = from->seen;
	note->depth = from->depth;
	note->below = top;
	return step;
}

/* Joins @first with each end that it leads to, past the statements within it.
 */
static void follow(const struct function *function, size_t first)
{
	size_t count = function->flow.count;
	size_t top = push(function, count, first,
			  &(struct note){ .seen = first + 1 });

	while (top < count) {
		const struct ptxio_step *step = &function->flow.steps[top];
		struct note *note = &function->notes[top];
		size_t at = top;

		top = note->below;
		note->depth += !!(note->role & BEGINS) - !!(note->role & ENDS);
		if (!note->depth) {
			join(function->notes, first, at);
			continue;
		}
		if (step->kind == PTXIO_STEP_BRANCH)
			top = push(function, top, step->target, note);
		if (step->guarded || step->kind == PTXIO_STEP_LABEL ||
		    step->kind == PTXIO_STEP_CALL)
			top = push(function, top, at + 1, note);
	}
}

/* Branches to the member with @role that the group's register names. */
static void write_choice(const struct function *function, struct ptx_span where,
			 size_t leader, enum role role)
{
	const char *label = role == BEGINS ? "in" : "out";
	size_t member = leader, last = function->flow.count;

	do {
		if (function->notes[member].role & role) {
			if (last < function->flow.count)
				ptx_replace(function->edits, where, GO_IF,
					    leader, label, last);
			last = member;
		}
		member = function->notes[member].next;
	} while (member != leader);
	/* A statement has no end if its list calls a function that stops. */
	if (last < function->flow.count)
		ptx_replace(function->edits, where, " bra $io_%s_%zu;", label,
			    last);
	else
		ptx_replace(function->edits, where, " trap;");
}

static void edit_call(const struct function *function, size_t index)
{
	const struct ptxio_step *step = &function->flow.steps[index];
	size_t leader = leader_of(function->notes, index);
	unsigned int role = function->notes[index].role;

	if (step->guarded || *step->text.start != '{' ||
	    (role == ENDS && function->notes[index].next == index))
		ptx_refuse(function->edits, step->name.line,
			   "cannot find the bounds of this Fortran statement");
	if (role & BEGINS)
		ptx_replace(function->edits, ptx_at(step->text.start), GO_IN,
			    leader, index);
	if (role & ENDS)
		ptx_replace(function->edits, ptx_at(step->text.end), COME_OUT,
			    leader, index);
}

static void edit_body(const struct function *function, struct ptx_span body)
{
	struct ptx_span last = ptx_at(body.end - 1);

	for (size_t i = 0; i < function->flow.count; i++) {
		if (!function->notes[i].role)
			continue;
		edit_call(function, i);
		if (function->notes[i].group != i)
			continue;
		ptx_replace(function->edits, ptx_at(body.start + 1), REGISTERS,
			    i);
		ptx_replace(function->edits, last, " ret;" TRY, i,
			    function->suffix);
		write_choice(function, last, i, BEGINS);
		ptx_replace(function->edits, last, END, i, function->suffix);
		write_choice(function, last, i, ENDS);
	}
}

static int find_groups(struct function *function)
{
	size_t count = function->flow.count;

	function->notes = calloc(count + 1, sizeof(*function->notes));
	if (!function->notes)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		const struct ptxio_step *step = &function->flow.steps[i];

		function->notes[i].group = function->notes[i].next = i;
		if (step->kind == PTXIO_STEP_CALL)
			function->notes[i].role =
				role_of(step->name.text, step->name.length);
	}
	for (size_t i = 0; i < count; i++)
		if (function->notes[i].role & BEGINS)
			follow(function, i);
	return 0;
}

static void edit_function(struct function function,
			  const struct ptx_module *module,
			  const struct ptx_item *item)
{
	if (ptxio_flow_of(module, item, &function.flow) < 0 ||
	    find_groups(&function) < 0)
		function.edits->status = -ENOMEM;
	else
		edit_body(&function,
			  (struct ptx_span){ module->text + item->body.start,
					     module->text + item->body.end });
	free(function.notes);
	free(function.flow.steps);
}

static bool has_statements(const struct ptx_module *module)
{
	for (size_t i = 0; i < module->item_count; i++) {
		const char *name = module->items[i].name;

		if (role_of(name, strlen(name)) && ptx_imports(module, name))
			return true;
	}
	return false;
}

static void edit_module(struct ptx_edits *edits,
			const struct ptx_module *module, const void *context)
{
	struct function function = {
		.edits = edits,
		.suffix = ptx_named(module, PTXIO_SOFT_STACKS) ? "_gomp" : ""
	};

	(void)context;
	if (!has_statements(module))
		return;
	ptx_replace(edits, ptx_at(module->text + module->items->text.start),
		    DECLARE, function.suffix);
	for (size_t i = 0; i < module->item_count; i++)
		if (module->items[i].kind != PTX_VARIABLE &&
		    module->items[i].body.end)
			edit_function(function, module, &module->items[i]);
}

int ptxio_lock_statements(struct ptxio_program *object,
			  struct ptxio_error *error)
{
	return ptxio_program_edit(object, edit_module, NULL, error);
}

/*
 * After each call that can reach longjmp, the caller looks at its thread's
 * note. If a jump is under way it goes to one of its own calls of setjmp, or
 * returns.
 *
 * Each call of setjmp has a byte in its caller's frame, whose address is its
 * "place", and a copy of the registers, since compilers use them again.
 */
#include "host/linker/jumps.h"

#include <errno.h>
#include <stdlib.h>

#include "host/linker/graph.h"
#include "host/linker/variables.h"

#define NOTES "ptxio_jump_notes"
#define LOSE "ptxio_lose_jump"

/* clang-format off */
#define DECLARE_NOTES ".extern .shared .align 8 .b8 " NOTES "[8192]; "
#define DECLARE_LOSE ".extern .func " LOSE "(); "

#define FIND_NOTE \
	" .reg .b32 %%jump_i, %%jump_n, %%jump_t; .reg .pred %%jump_p;" \
	" .reg .b64 %%jump_note, %%jump_to, %%jump_place, %%jump_base;" \
	" mov.u32 %%jump_i, %%tid.z;" \
	" mov.u32 %%jump_n, %%ntid.y; mov.u32 %%jump_t, %%tid.y;" \
	" mad.lo.u32 %%jump_i, %%jump_i, %%jump_n, %%jump_t;" \
	" mov.u32 %%jump_n, %%ntid.x; mov.u32 %%jump_t, %%tid.x;" \
	" mad.lo.u32 %%jump_i, %%jump_i, %%jump_n, %%jump_t;" \
	" mov.u64 %%jump_note, " NOTES ";" \
	" mad.wide.u32 %%jump_note, %%jump_i, 8, %%jump_note;"
#define FIND_PLACES \
	" .local .b8 $jump_places[%zu];" \
	" cvta.local.u64 %%jump_base, $jump_places;"
#define READ_NOTE " ld.shared.u64 %%jump_to, [%%jump_note];"
#define CLEAR_NOTE " st.shared.u64 [%%jump_note], 0;"
#define CHECK \
	READ_NOTE " setp.ne.u64 %%jump_p, %%jump_to, 0; @%%jump_p bra $jump;"
#define STORE_PLACE \
	READ_NOTE " add.u64 %%jump_place, %%jump_base, %zu;" \
	" st.u64 [%%jump_to], %%jump_place;"
#define LOAD_PLACE \
	" ld.u64 %%jump_place, [%%jump_to];" \
	" sub.u64 %%jump_place, %%jump_place, %%jump_base;"
#define TRY_PLACE \
	" setp.eq.u64 %%jump_p, %%jump_place, %1$zu;" \
	" @%%jump_p bra $jump_to_%1$zu;"
/* clang-format on */

#define SPAN(span) (int)((span).end - (span).start), (span).start
#define TOKEN(token) (int)(token).length, (token).text

/* One function, while it is edited. */
struct body {
	struct ptx_edits *edits;
	const struct ptxio_graph *graph;
	const struct ptxio_node *node;
	struct ptxio_register *registers;
	size_t register_count, places;
};

/* A call, with the loads of its result. */
struct call {
	const char *end;
	const char *block_end;	/* past the braces that close after it */
	struct ptx_span result; /* the register, or empty */
};

static bool is_setjmp(const struct ptxio_node *node)
{
	return node->item && (strcmp(node->item->name, "setjmp") == 0 ||
			      strcmp(node->item->name, "_setjmp") == 0 ||
			      strcmp(node->item->name, "sigsetjmp") == 0);
}

static bool can_jump(const struct ptxio_graph *graph,
		     const struct ptxio_node *node)
{
	return node->mark == graph->mark;
}

static struct call read_call(struct ptx_walk walk)
{
	struct call call = { .end = walk.parser.previous_end };
	struct ptx_statement load;
	struct ptx_walk ahead = walk;
	struct ptx_token token;

	while (ahead.parser.token.kind != '}' &&
	       ptx_next_statement(&ahead, &load) &&
	       ptx_token_is(&load.head, "ld") &&
	       ptx_has_modifier(&load, "param") && load.operand_count) {
		walk = ahead;
		call.end = walk.parser.previous_end;
		call.result = load.operands->text;
	}
	call.block_end = call.end;
	while (ptx_next_token(&walk, &token) && token.kind == '}' &&
	       walk.parser.token.kind != PTX_END)
		call.block_end = ptx_token_span(&token).end;
	return call;
}

static void copy_registers(const struct body *body, struct ptx_span where,
			   bool back)
{
	for (size_t i = 0; i < body->register_count; i++) {
		const struct ptxio_register *each = &body->registers[i];

		if (back)
			ptx_replace(body->edits, where,
				    " mov%.*s %.*s, %%jump_%zu_%zu;",
				    SPAN(each->type), TOKEN(each->name),
				    body->places, i);
		else
			ptx_replace(
				body->edits, where,
				" .reg %1$.*2$s %%jump_%3$zu_%4$zu;"
				" mov%1$.*2$s %%jump_%3$zu_%4$zu, %5$.*6$s;",
				each->type.start,
				(int)(each->type.end - each->type.start),
				body->places, i, each->name.text,
				(int)each->name.length);
	}
}

static void add_place(struct body *body, struct call call)
{
	struct ptx_span where = ptx_at(call.block_end);
	struct ptx_edits *edits = body->edits;

	ptx_replace(edits, where, STORE_PLACE, body->places);
	copy_registers(body, where, false);
	ptx_replace(edits, where,
		    " bra $jump_past_%1$zu; $jump_to_%1$zu:", body->places);
	copy_registers(body, where, true);
	if (call.result.start)
		ptx_replace(edits, where, " ld.u32 %.*s, [%%jump_to+8];",
			    SPAN(call.result));
	ptx_replace(edits, where, " $jump_past_%zu:" CLEAR_NOTE,
		    body->places++);
}

/* The graph has a function's calls in the order of its text. */
static void edit_calls(struct body *body)
{
	const struct ptxio_edge *edge = body->node->calls;
	const struct ptxio_edge *end = edge + body->node->call_count;
	struct ptx_statement statement;
	struct ptx_walk walk;

	ptx_walk_body(&walk, &body->node->home->ptx, body->node->item);
	while (edge < end && ptx_next_statement(&walk, &statement)) {
		if (statement.head.text != edge->statement)
			continue;
		if (is_setjmp(edge->callee) && statement.guarded)
			ptx_refuse(body->edits, statement.head.line,
				   "a call of setjmp cannot have a predicate");
		else if (is_setjmp(edge->callee))
			add_place(body, read_call(walk));
		else if (can_jump(body->graph, edge->callee))
			ptx_replace(body->edits, ptx_at(read_call(walk).end),
				    CHECK);
		edge++;
	}
}

static void edit_ends(const struct body *body)
{
	const struct ptx_item *item = body->node->item;
	const char *text = body->node->home->ptx.text;
	struct ptx_span first = ptx_at(text + item->body.start + 1);
	struct ptx_span last = ptx_at(text + item->body.end - 1);
	struct ptx_edits *edits = body->edits;

	ptx_replace(edits, first, FIND_NOTE);
	if (item->kind == PTX_ENTRY)
		ptx_replace(edits, first, CLEAR_NOTE);
	if (body->places)
		ptx_replace(edits, first, FIND_PLACES, body->places);
	ptx_replace(edits, last, " ret; $jump:");
	if (body->places)
		ptx_replace(edits, last, LOAD_PLACE);
	for (size_t i = 0; i < body->places; i++)
		ptx_replace(edits, last, TRY_PLACE, i);
	ptx_replace(edits, last, "%s ret; ",
		    item->kind == PTX_ENTRY &&
				    can_jump(body->graph, body->node) ?
			    " call " LOSE ";" :
			    "");
}

static bool needs_edits(const struct ptxio_graph *graph,
			const struct ptxio_node *node, bool *calls_setjmp)
{
	bool needs = false;

	*calls_setjmp = false;
	for (size_t i = 0; i < node->call_count; i++) {
		const struct ptxio_node *callee = node->calls[i].callee;

		*calls_setjmp |= is_setjmp(callee);
		needs |= can_jump(graph, callee);
	}
	return (needs || *calls_setjmp) && !node->item->alias_of;
}

static void edit_function(struct ptx_edits *edits,
			  const struct ptxio_graph *graph,
			  const struct ptxio_node *node, bool calls_setjmp)
{
	struct body body = { edits, graph, node, NULL, 0, 0 };

	if (calls_setjmp &&
	    ptxio_list_variables(&node->home->ptx, node->item, &body.registers,
				 &body.register_count) < 0)
		edits->status = -ENOMEM;
	edit_calls(&body);
	edit_ends(&body);
	free(body.registers);
}

static void declare(struct ptx_edits *edits, const struct ptx_module *module)
{
	ptx_replace(edits, ptx_at(module->text + module->items->text.start),
		    "%s%s", ptx_named(module, NOTES) ? "" : DECLARE_NOTES,
		    ptx_named(module, LOSE) ? "" : DECLARE_LOSE);
}

/* longjmp now returns, and so does whatever calls it. */
static void drop_noreturn(struct ptx_edits *edits,
			  const struct ptx_module *module)
{
	struct ptx_token token;
	struct ptx_walk walk;

	ptx_walk_module(&walk, module);
	while (ptx_next_token(&walk, &token))
		if (token.kind == PTX_DOTTED &&
		    ptx_token_is(&token, "noreturn"))
			ptx_replace(edits, ptx_token_span(&token), " ");
}

static void edit_module(struct ptx_edits *edits,
			const struct ptxio_graph *graph,
			const struct ptxio_graph_module *module)
{
	for (size_t i = 0; i < module->ptx.item_count; i++) {
		bool calls_setjmp;

		if (!needs_edits(graph, &module->nodes[i], &calls_setjmp))
			continue;
		if (!edits->count)
			declare(edits, &module->ptx);
		edit_function(edits, graph, &module->nodes[i], calls_setjmp);
	}
	drop_noreturn(edits, &module->ptx);
}

/* The graph still reads the old text, which goes to @old. */
static int rewrite(const struct ptxio_graph *graph, size_t index,
		   struct ptxio_input_module *input, char **old,
		   struct ptxio_error *error)
{
	struct ptx_edits edits = { 0 };
	char *text;
	int status;

	edit_module(&edits, graph, &graph->modules[index]);
	status = ptx_apply_edits(&edits, &graph->modules[index].ptx, &text,
				 &input->size);
	if (status == 0) {
		*old = input->text;
		input->text = text;
	} else if (status == -EINVAL) {
		status = ptxio_fail(error, -ENOEXEC, "%s:%u: %s", input->name,
				    edits.error.line, edits.error.message);
	}
	ptx_edits_release(&edits);
	return status;
}

static bool uses_jumps(const struct ptxio_program *program)
{
	static const char *const names[] = { "setjmp",	   "_setjmp",
					     "longjmp",	   "_longjmp",
					     "ptxio_jump", "ptxio_mark_jump" };

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		for (size_t j = 0; j < program->part_count; j++)
			if (ptx_imports(&program->parts[j].module, names[i]) &&
			    !ptxio_program_find(program, names[i]))
				return true;
	return false;
}

static int rewrite_all(struct ptxio_graph *graph, struct ptxio_image *image,
		       char **old, struct ptxio_error *error)
{
	int status = ptxio_graph_build(graph, image);

	if (status == 0)
		status = ptxio_graph_mark_callers(
			graph, ptx_table_get(&graph->definitions, "ptxio_jump",
					     strlen("ptxio_jump")));
	for (size_t i = 0; i < image->count && status == 0; i++)
		status = rewrite(graph, i, &image->modules[i], &old[i], error);
	return status;
}

int ptxio_add_jumps(struct ptxio_image *image,
		    const struct ptxio_program *program,
		    struct ptxio_error *error)
{
	struct ptxio_graph graph = { 0 };
	char **old;
	int status;

	if (!uses_jumps(program))
		return 0;
	if (program->uniform)
		return ptxio_fail(error, -ENOEXEC,
				  "%s: setjmp and longjmp do not work in code "
				  "for -mgomp",
				  program->name);
	old = calloc(image->count, sizeof(*old));
	status = old ? rewrite_all(&graph, image, old, error) : -ENOMEM;
	ptxio_graph_release(&graph);
	for (size_t i = 0; old && i < image->count; i++)
		free(old[i]);
	free(old);
	return status == -ENOMEM ? ptxio_fail_memory(error) : status;
}

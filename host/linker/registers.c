/*
 * The JIT compiles each module alone. It holds what a kernel calls by name in
 * its own module to that kernel's limit, but the link fails if any other callee
 * is above it. So the module of such a callee gets the limit as a whole.
 */
#include "host/linker/registers.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "host/linker/bounds.h"

/* What to do to one module. */
struct plan {
	unsigned int limit;
	bool *copied; /* for each item; NULL if there are no copies */
};

struct fitting {
	struct ptxio_graph *graph;
	struct ptxio_register_budget budget;
	unsigned int limit; /* that the block size sets on everything */
	struct plan *plans;
	bool changes;
};

static struct plan *plan_of(const struct fitting *fitting,
			    const struct ptxio_node *node)
{
	return &fitting->plans[node->home - fitting->graph->modules];
}

static struct ptxio_bounds bounds_of(const struct fitting *fitting,
				     const struct ptxio_node *kernel)
{
	return ptxio_bounds_of(&kernel->home->ptx, kernel->item,
			       fitting->budget.file);
}

static unsigned int lean_limit(const struct fitting *fitting, unsigned int copy)
{
	return ptxio_registers_each(fitting->budget.file,
				    PTXIO_LEAN_THREADS(copy));
}

static bool does_io(const struct ptxio_node *reached)
{
	while (reached && !reached->uses_channel)
		reached = reached->link;
	return reached;
}

static void limit_callees(struct fitting *fitting,
			  const struct ptxio_node *reached, unsigned int limit)
{
	for (; reached; reached = reached->link) {
		for (size_t i = 0; i < reached->call_count; i++) {
			const struct ptxio_node *callee =
				reached->calls[i].callee;

			if (!callee->home || callee->home == reached->home ||
			    plan_of(fitting, callee)->limit <= limit)
				continue;
			plan_of(fitting, callee)->limit = limit;
			fitting->changes = true;
		}
	}
}

/*
 * A lean kernel calls copies of the program's functions, so that the originals
 * keep their registers. Those of <ptxio/device.h> lose nothing by the limit,
 * and a copy would not share a variable that is declared in the body.
 */
static bool calls_a_copy(const struct ptxio_node *caller,
			 const struct ptxio_edge *call)
{
	const struct ptxio_node *callee = call->callee;

	return call->name && callee->home == caller->home &&
	       callee->item->kind == PTX_FUNC && !callee->item->alias_of &&
	       !callee->has_shared && !callee->has_globals &&
	       !strstr(callee->item->name, "ptxio_");
}

static int plan_copies(struct fitting *fitting, struct ptxio_node *kernel)
{
	const struct ptxio_graph_module *home = kernel->home;
	struct plan *plan = plan_of(fitting, kernel);

	if (!plan->copied)
		plan->copied = calloc(home->ptx.item_count, sizeof(bool));
	if (!plan->copied)
		return -ENOMEM;
	ptxio_graph_reach(fitting->graph, kernel, calls_a_copy);
	for (const struct ptxio_node *node = kernel; node; node = node->link)
		plan->copied[node - home->nodes] = true;
	fitting->changes = true;
	return 0;
}

static int plan_kernel(struct fitting *fitting, struct ptxio_node *kernel)
{
	struct ptxio_bounds bounds = bounds_of(fitting, kernel);
	unsigned int leanest = lean_limit(fitting, PTXIO_LEAN_COPIES - 1);
	bool copies = !fitting->budget.block_size && !bounds.has_block &&
		      bounds.registers > leanest && !kernel->has_globals;

	if (!copies && bounds.registers >= fitting->limit)
		return 0;
	ptxio_graph_reach(fitting->graph, kernel, NULL);
	copies = copies && does_io(kernel);
	limit_callees(fitting, kernel, copies ? leanest : bounds.registers);
	return copies ? plan_copies(fitting, kernel) : 0;
}

/* Writes the text from *@done up to @span, and moves *@done past @span. */
static void write_up_to(FILE *stream, const char **done, struct ptx_span span)
{
	(void)fwrite(*done, 1, span.start - *done, stream);
	*done = span.end;
}

static void write_lean_name(FILE *stream, const char **done, const char *at,
			    const struct ptxio_node *node, unsigned int copy)
{
	const char *name = node->item->name;

	write_up_to(stream, done, (struct ptx_span){ at, at + strlen(name) });
	(void)fprintf(stream, PTXIO_LEAN_NAME, name, PTXIO_LEAN_THREADS(copy));
}

/* Writes a copy as far as its name, and returns the rest. No function's is
 * seen. */
static const char *begin_copy(FILE *stream, const struct ptxio_node *node,
			      unsigned int copy)
{
	const struct ptx_module *module = &node->home->ptx;
	const char *done = ptxio_is_kernel(node) ?
				   module->text + node->item->text.start :
				   ptx_item_head(module, node->item).start;
	struct ptx_token token;
	struct ptx_walk walk;

	ptx_walk_item(&walk, module, node->item);
	while (ptx_next_token(&walk, &token))
		if (token.kind == PTX_NAME &&
		    ptx_token_is(&token, node->item->name))
			break;
	write_lean_name(stream, &done, token.text, node, copy);
	return done;
}

static void declare_copy(FILE *stream, const struct ptxio_node *function,
			 unsigned int copy)
{
	const char *done = begin_copy(stream, function, copy);
	struct ptx_span head =
		ptx_item_head(&function->home->ptx, function->item);

	write_up_to(stream, &done, ptx_at(head.end));
	(void)fputs(";\n", stream);
}

static void define_copy(FILE *stream, const struct fitting *fitting,
			const struct ptxio_node *node, unsigned int copy)
{
	const char *done = begin_copy(stream, node, copy);

	if (ptxio_is_kernel(node)) {
		struct ptxio_bounds bounds = bounds_of(fitting, node);

		write_up_to(stream, &done, bounds.maxnreg);
		(void)fprintf(stream, " .maxnreg %u ",
			      MIN(bounds.registers, lean_limit(fitting, copy)));
	}
	for (size_t i = 0; i < node->call_count; i++)
		if (calls_a_copy(node, &node->calls[i]))
			write_lean_name(stream, &done, node->calls[i].name,
					node->calls[i].callee, copy);
	write_up_to(stream, &done,
		    ptx_at(node->home->ptx.text + node->item->text.end));
	(void)fputc('\n', stream);
}

static void write_copies(FILE *stream, const struct fitting *fitting,
			 size_t index, unsigned int copy)
{
	const struct ptxio_graph_module *module =
		&fitting->graph->modules[index];
	const bool *copied = fitting->plans[index].copied;

	for (size_t i = 0; i < module->ptx.item_count; i++)
		if (copied[i] && !ptxio_is_kernel(&module->nodes[i]))
			declare_copy(stream, &module->nodes[i], copy);
	for (size_t i = 0; i < module->ptx.item_count; i++)
		if (copied[i])
			define_copy(stream, fitting, &module->nodes[i], copy);
}

/* A module's limit is meant for its functions. A directive exempts a kernel. */
static void write_original(FILE *stream, const struct fitting *fitting,
			   size_t index)
{
	const struct ptxio_graph_module *module =
		&fitting->graph->modules[index];
	bool limited = fitting->plans[index].limit < fitting->limit;
	const char *done = module->ptx.text;

	for (size_t i = 0; limited && i < module->ptx.item_count; i++) {
		const struct ptxio_node *node = &module->nodes[i];
		struct ptxio_bounds bounds;

		if (!node->found || !ptxio_is_kernel(node))
			continue;
		bounds = bounds_of(fitting, node);
		if (bounds.has_block ||
		    bounds.maxnreg.start != bounds.maxnreg.end)
			continue;
		write_up_to(stream, &done, bounds.maxnreg);
		(void)fprintf(stream, " .maxnreg %u ", fitting->limit);
	}
	write_up_to(stream, &done, ptx_at(module->ptx.text + module->ptx.size));
}

static int write_module(struct ptxio_image *fitted,
			const struct fitting *fitting, size_t index,
			const char *name)
{
	const struct plan *plan = &fitting->plans[index];
	FILE *stream = ptxio_image_open(fitted, "%s", name);

	if (!stream)
		return -ENOMEM;
	if (plan->limit < fitting->limit)
		fitted->modules[index].register_limit = plan->limit;
	write_original(stream, fitting, index);
	for (unsigned int i = 0; plan->copied && i < PTXIO_LEAN_COPIES; i++)
		write_copies(stream, fitting, index, i);
	return ptxio_image_close(stream);
}

unsigned int ptxio_register_limit(struct ptxio_register_budget budget)
{
	return ptxio_registers_each(budget.file, MAX(budget.block_size, 1));
}

int ptxio_fit_registers(struct ptxio_image *fitted,
			const struct ptxio_image *image,
			struct ptxio_graph *graph,
			struct ptxio_register_budget budget)
{
	struct fitting fitting = {
		.graph = graph,
		.budget = budget,
		.limit = ptxio_register_limit(budget),
		.plans = calloc(image->count, sizeof(*fitting.plans)),
	};
	int status = 0;

	*fitted = (struct ptxio_image){ 0 };
	if (!fitting.plans)
		return -ENOMEM;
	for (size_t i = 0; i < image->count; i++)
		fitting.plans[i].limit = fitting.limit;
	for (struct ptxio_node *kernel = graph->first;
	     ptxio_is_kernel(kernel) && status == 0;
	     kernel = kernel->next_found)
		status = plan_kernel(&fitting, kernel);
	for (size_t i = 0; i < image->count; i++) {
		if (status == 0 && fitting.changes)
			status = write_module(fitted, &fitting, i,
					      image->modules[i].name);
		free(fitting.plans[i].copied);
	}
	free(fitting.plans);
	return status;
}

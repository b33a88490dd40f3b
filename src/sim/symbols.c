/* Binds names to definitions, and finds what kernels reach, as nvlink does. */
#include "src/sim/program.h"
#include "src/sim/settings.h"

struct sim_symbol *sim_new_symbol(struct sim_program *program,
				  const struct sim_unit *unit,
				  const struct ptx_item *item)
{
	struct sim_symbol *symbol = sim_program_alloc(program, sizeof(*symbol));

	if (symbol) {
		symbol->item = item;
		symbol->unit = unit;
		*program->last_symbol = symbol;
		program->last_symbol = &symbol->next;
	}
	return symbol;
}

static int strength(const struct ptx_item *item)
{
	if (!item->defined)
		return 0;
	if (item->linkage == PTX_WEAK)
		return 1;
	return item->linkage == PTX_COMMON ? 2 : 3;
}

static bool replaces(const struct ptx_item *item, const struct ptx_item *old)
{
	if (item->linkage == PTX_COMMON && old->linkage == PTX_COMMON)
		return item->variable.size > old->variable.size;
	return strength(item) > strength(old);
}

static struct sim_symbol *bind_global(struct sim_program *program,
				      const struct sim_unit *unit,
				      const struct ptx_item *item)
{
	void **slot = ptx_table_slot(&program->globals, item->name,
				     strlen(item->name));
	struct sim_symbol *symbol = slot ? *slot : NULL;

	if (!slot) {
		sim_link_error(program, CUDA_ERROR_OUT_OF_MEMORY, NULL, 0,
			       "out of memory");
	} else if (!symbol) {
		*slot = symbol = sim_new_symbol(program, unit, item);
	} else if (strength(item) == 3 && strength(symbol->item) == 3) {
		sim_link_error(
			program, CUDA_ERROR_INVALID_PTX, unit, item->line,
			"multiple definition of '%.200s', first defined "
			"in %.200s, line %u",
			item->name, symbol->unit->name, symbol->item->line);
	} else if (replaces(item, symbol->item)) {
		symbol->item = item;
		symbol->unit = unit;
	}
	return symbol;
}

static size_t principal_index(const struct ptx_module *module, const char *name)
{
	return ptx_find(module, name, strlen(name)) - module->items;
}

static void bind_unit(struct sim_program *program, const struct sim_unit *unit)
{
	const struct ptx_module *module = &unit->module;

	for (size_t i = 0; i < module->item_count; i++) {
		const struct ptx_item *item = &module->items[i];

		if (principal_index(module, item->name) == i)
			unit->symbols[i] =
				item->linkage == PTX_INTERNAL ?
					sim_new_symbol(program, unit, item) :
					bind_global(program, unit, item);
	}
	for (size_t i = 0; i < module->item_count; i++)
		unit->symbols[i] = unit->symbols[principal_index(
			module, module->items[i].name)];
}

static void check_prototype(struct sim_program *program,
			    const struct sim_unit *unit,
			    const struct ptx_item *item,
			    const struct sim_symbol *symbol)
{
	char here[256], there[256];

	if (ptx_signatures_match(&item->signature, &symbol->item->signature))
		return;
	sim_link_error(program, CUDA_ERROR_INVALID_PTX, unit, item->line,
		       "prototype %s does not match %s in %.200s, line %u",
		       ptx_signature_format(here, sizeof(here), item->name,
					    &item->signature),
		       ptx_signature_format(there, sizeof(there), item->name,
					    &symbol->item->signature),
		       symbol->unit->name, symbol->item->line);
}

static void check_agreement(struct sim_program *program,
			    const struct sim_unit *unit,
			    const struct ptx_item *item,
			    const struct sim_symbol *symbol)
{
	const struct ptx_item *chosen = symbol->item;

	if (item->kind != chosen->kind ||
	    item->variable.space != chosen->variable.space)
		sim_link_error(program, CUDA_ERROR_INVALID_PTX, unit,
			       item->line,
			       "'%.200s' is another kind of symbol, or in "
			       "another state space, in %.200s, line %u",
			       item->name, symbol->unit->name, chosen->line);
	else if (item->kind != PTX_VARIABLE && chosen->defined)
		check_prototype(program, unit, item, symbol);
}

/* Whoever names an alias gets its target. */
static struct sim_symbol *follow_alias(struct sim_program *program,
				       struct sim_symbol *symbol)
{
	const struct ptx_module *module = &symbol->unit->module;
	const char *name = symbol->item->alias_of;
	const struct ptx_item *target;

	if (!name)
		return symbol;
	target = ptx_find(module, name, strlen(name));
	if (target && target->kind == PTX_FUNC && target->body.end)
		return symbol->unit->symbols[target - module->items];
	sim_link_error(program, CUDA_ERROR_INVALID_PTX, symbol->unit,
		       symbol->item->line,
		       "the alias '%.200s' names no function of its module",
		       symbol->item->name);
	return symbol;
}

void sim_resolve_symbols(struct sim_program *program)
{
	for (size_t i = 0; i < program->unit_count; i++)
		bind_unit(program, &program->units[i]);
	if (program->status)
		return;
	for (size_t i = 0; i < program->unit_count; i++) {
		const struct sim_unit *unit = &program->units[i];

		for (size_t j = 0;
		     j < unit->module.item_count && !unit->is_runtime; j++) {
			check_agreement(program, unit, &unit->module.items[j],
					unit->symbols[j]);
			unit->symbols[j] =
				follow_alias(program, unit->symbols[j]);
		}
	}
}

struct sim_symbol *sim_find_symbol(const struct sim_program *program,
				   const char *name)
{
	size_t length = strlen(name);
	struct sim_symbol *symbol =
		ptx_table_get(&program->globals, name, length);

	if (symbol && symbol->item->defined)
		return symbol;
	for (size_t i = 0; i < program->unit_count; i++) {
		const struct sim_unit *unit = &program->units[i];
		const struct ptx_item *item =
			ptx_find(&unit->module, name, length);

		if (item && item->defined)
			return unit->symbols[item - unit->module.items];
	}
	return NULL;
}

/* A breadth-first walk, whose queue ends up as the list of all it reached. */
struct walk {
	struct sim_program *program;
	struct sim_symbol *first, **last;
};

static void start_walk(struct walk *walk, struct sim_program *program)
{
	*walk = (struct walk){ program, NULL, &walk->first };
	program->mark++;
}

static bool reach(struct walk *walk, struct sim_symbol *symbol)
{
	if (symbol->mark == walk->program->mark)
		return false;
	symbol->mark = walk->program->mark;
	symbol->next_reached = NULL;
	*walk->last = symbol;
	walk->last = &symbol->next_reached;
	return true;
}

static void reach_call_targets(struct walk *walk)
{
	for (struct sim_symbol *symbol = walk->program->symbols; symbol;
	     symbol = symbol->next)
		if (symbol->address_taken && symbol->function)
			reach(walk, symbol);
}

static bool is_missing(const struct sim_symbol *symbol)
{
	return !symbol->item->defined && !symbol->address;
}

void sim_check_reachable(struct sim_program *program)
{
	uint64_t const_size = 0;
	struct walk walk;

	start_walk(&walk, program);
	for (struct sim_symbol *each = program->symbols; each;
	     each = each->next)
		if (each->item->defined && each->item->kind != PTX_FUNC)
			reach(&walk, each);
	for (struct sim_symbol *user = walk.first; user;
	     user = user->next_reached) {
		if (user->item->variable.space == PTX_CONST && user->region)
			const_size += user->region->size;
		for (const struct sim_reference *use = user->references; use;
		     use = use->next)
			if (reach(&walk, use->symbol) &&
			    is_missing(use->symbol))
				sim_link_error(
					program, CUDA_ERROR_INVALID_PTX,
					user->unit, use->line,
					"undefined reference to '%.400s'",
					use->symbol->item->name);
	}
	if (const_size > SIM_MAX_CONST)
		sim_link_error(
			program, CUDA_ERROR_INVALID_PTX, NULL, 0,
			"%llu bytes of .const data exceed the limit of %d",
			(unsigned long long)const_size, SIM_MAX_CONST);
}

static void account_for(struct sim_kernel *kernel,
			const struct sim_symbol *symbol)
{
	const struct ptx_variable *variable = &symbol->item->variable;

	if (variable->space == PTX_CONST)
		kernel->const_size += variable->size;
	if (variable->space != PTX_SHARED || !symbol->item->defined)
		return;
	kernel->shared_size += variable->size;
	kernel->shared_start = SIM_MIN(kernel->shared_start,
				       symbol->address & -SIM_MAX_ACCESS);
	kernel->shared_end =
		SIM_MAX(kernel->shared_end, symbol->address + variable->size);
}

static void measure(struct sim_kernel *kernel, struct sim_symbol *entry)
{
	const struct ptx_signature *signature = &entry->item->signature;
	bool indirect = false;
	struct walk walk;

	start_walk(&walk, kernel->program);
	reach(&walk, entry);
	kernel->shared_start = SIM_DYNAMIC_SHARED_START;
	for (struct sim_symbol *user = entry; user; user = user->next_reached) {
		account_for(kernel, user);
		for (const struct sim_reference *use = user->references; use;
		     use = use->next)
			reach(&walk, use->symbol);
		if (!indirect && user->function &&
		    user->function->calls_indirectly) {
			indirect = true;
			reach_call_targets(&walk);
		}
	}
	if (!kernel->shared_end)
		kernel->shared_start = kernel->shared_end = SIM_SPACE_START;
	for (uint32_t i = 0; i < signature->param_count; i++)
		kernel->param_size = sim_param_offset(&signature->params[i],
						      kernel->param_size) +
				     signature->params[i].size;
}

struct sim_kernel *sim_kernel_of(struct sim_program *program,
				 struct sim_symbol *entry)
{
	struct sim_kernel *kernel = entry->kernel;

	if (kernel)
		return kernel;
	kernel = ptx_arena_alloc(&program->arena, sizeof(*kernel));
	if (!kernel)
		return NULL;
	kernel->program = program;
	kernel->item = entry->item;
	kernel->function = entry->function;
	measure(kernel, entry);
	if (kernel->shared_size < SIM_MAX_STATIC_SHARED)
		kernel->max_dynamic_shared =
			SIM_MAX_STATIC_SHARED - kernel->shared_size;
	kernel->next = program->kernels;
	program->kernels = entry->kernel = kernel;
	return kernel;
}

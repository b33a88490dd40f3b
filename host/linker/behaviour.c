/*
 * One sweep down the body gives each register and parameter a value. After the
 * first branch an assignment may have been skipped, so from there on a name
 * that gets two different values varies.
 */
#include "host/linker/behaviour.h"

#include <errno.h>

#include "host/linker/gcc.h"
#include "src/ptx/walk.h"

/* Of an instruction's sources, the one that is latest here decides. */
enum kind {
	CONSTANT,
	COMPUTED,
	VARYING,
	IN_FRAME, /* an address there, or in the table of -mgomp's stacks */
	AT_ERRNO,
};

struct value {
	enum kind kind;
	uint64_t bits; /* of a constant */
};

struct sweep {
	const struct ptx_module *module;
	struct ptxio_behaviour *behaviour;
	struct ptx_table values;
	struct ptx_arena arena;
	bool branched, out_of_memory;
};

static const struct value varying = { .kind = VARYING };

static struct value value_of_name(const struct sweep *sweep,
				  const struct ptx_token *name)
{
	const struct value *known =
		ptx_table_get(&sweep->values, name->text, name->length);

	if (known)
		return *known;
	if (ptx_token_is(name, "errno"))
		return (struct value){ .kind = AT_ERRNO };
	if (ptx_token_is(name, PTXIO_SOFT_STACKS) ||
	    ptx_token_is(name, PTXIO_LANE_MASKS))
		return (struct value){ .kind = IN_FRAME };
	return varying;
}

static struct value value_of(const struct sweep *sweep,
			     const struct ptx_operand *operand)
{
	struct value value = { .kind = CONSTANT };

	if (operand->bracket == '{')
		return varying;
	if (operand->name.kind)
		return value_of_name(sweep, &operand->name);
	if (!ptx_operand_integer(operand, &value.bits))
		return (struct value){ .kind = COMPUTED };
	return value;
}

static void assign_name(struct sweep *sweep, const struct ptx_token *name,
			struct value value)
{
	void **slot = ptx_table_slot(&sweep->values, name->text, name->length);
	const struct value *old = slot ? *slot : NULL;

	if (old && sweep->branched &&
	    (old->kind != value.kind || old->bits != value.bits))
		value = varying;
	if (slot && !old)
		*slot = ptx_arena_alloc(&sweep->arena, sizeof(value));
	if (slot && *slot)
		*(struct value *)*slot = value;
	else
		sweep->out_of_memory = true;
}

/* A destination may be several names: "{%low, %high}", or "%p|%q". */
static void assign(struct sweep *sweep, const struct ptx_operand *destination,
		   struct value value)
{
	struct ptx_token token;
	struct ptx_walk walk;

	ptx_walk_operand(&walk, destination);
	while (ptx_next_token(&walk, &token))
		if (token.kind == PTX_NAME)
			assign_name(sweep, &token,
				    destination->bracket == '{' ? varying :
								  value);
}

static bool is(const struct ptx_statement *statement, const char *opcode)
{
	return ptx_token_is(&statement->head, opcode);
}

static bool moves_addresses(const struct ptx_statement *statement)
{
	return is(statement, "cvta") || is(statement, "add") ||
	       is(statement, "sub") || is(statement, "and") ||
	       is(statement, "mad");
}

static struct value result_of(const struct sweep *sweep,
			      const struct ptx_statement *statement)
{
	struct value result = { .kind = COMPUTED };

	for (unsigned int i = 1; i < statement->operand_count; i++) {
		struct value source = value_of(sweep, &statement->operands[i]);
		bool is_zero = source.kind == CONSTANT && !source.bits;

		if (is(statement, "mov") || (is(statement, "cvt") && is_zero))
			return source;
		if (source.kind > result.kind)
			result.kind = source.kind;
	}
	return result.kind > VARYING && !moves_addresses(statement) ? varying :
								      result;
}

/* Returns what a load gives. GCC faults on purpose with an address like [0]. */
static struct value follow_access(struct sweep *sweep,
				  const struct ptx_statement *statement,
				  const struct ptx_operand *address)
{
	struct value place = value_of(sweep, address);

	if (ptx_has_modifier(statement, "param"))
		return place;
	sweep->behaviour->uses_errno |= place.kind == AT_ERRNO;
	sweep->behaviour->works |= address->name.kind && place.kind < IN_FRAME;
	/* -mgomp code loads its stack pointer from shared memory. */
	if (place.kind == IN_FRAME && ptx_has_modifier(statement, "shared"))
		return place;
	return varying;
}

/* call (result), callee, (arguments); */
static void follow_call(struct sweep *sweep, const struct ptx_statement *call)
{
	bool returns = call->operand_count > 1 && call->operands->bracket;
	const struct ptx_token *name = &call->operands[returns].name;
	const struct ptx_item *callee =
		name->kind ? ptx_find(sweep->module, name->text, name->length) :
			     NULL;
	struct value result = varying;

	if (ptx_token_is(name, "__errno"))
		result.kind = AT_ERRNO;
	else if (callee && callee->defined)
		sweep->behaviour->calls_own_module = true;
	else
		sweep->behaviour->works = true;
	if (returns)
		assign(sweep, call->operands, result);
}

static const struct ptx_operand *
address_in(const struct ptx_statement *statement)
{
	for (unsigned int i = 0; i < statement->operand_count; i++)
		if (statement->operands[i].bracket == '[')
			return &statement->operands[i];
	return NULL;
}

static void follow_operands(struct sweep *sweep,
			    const struct ptx_statement *statement)
{
	const struct ptx_operand *first = statement->operands;
	const struct ptx_operand *address = address_in(statement);

	if (is(statement, "call"))
		follow_call(sweep, statement);
	else if (!address)
		assign(sweep, first, result_of(sweep, statement));
	else if (address != first)
		assign(sweep, first, follow_access(sweep, statement, address));
	else if (ptx_has_modifier(statement, "param") &&
		 statement->operand_count == 2)
		assign(sweep, first, value_of(sweep, first + 1));
	else
		follow_access(sweep, statement, address);
}

static void follow(struct sweep *sweep, const struct ptx_statement *statement)
{
	if (statement->head.kind == PTX_DOTTED) {
		for (unsigned int i = 0; i < statement->operand_count; i++)
			if (is(statement, "local"))
				assign(sweep, &statement->operands[i],
				       (struct value){ .kind = IN_FRAME });
		return;
	}
	sweep->behaviour->decides |= statement->guarded;
	sweep->behaviour->traps |= is(statement, "trap");
	sweep->branched |= statement->guarded || is(statement, "bra") ||
			   is(statement, "brx") || is(statement, "ret");
	if (statement->operand_count)
		follow_operands(sweep, statement);
}

static void note_result(const struct sweep *sweep,
			const struct ptx_variable *result)
{
	const struct value *value = ptx_table_get(&sweep->values, result->name,
						  strlen(result->name));
	struct ptxio_behaviour *behaviour = sweep->behaviour;

	if (value && value->kind == COMPUTED)
		behaviour->result = PTXIO_RESULT_COMPUTED;
	if (!value || value->kind != CONSTANT)
		return;
	behaviour->result = PTXIO_RESULT_CONSTANT;
	behaviour->constant = result->size == sizeof(int32_t) ?
				      (int32_t)value->bits :
				      (int64_t)value->bits;
}

int ptxio_behaviour_of(const struct ptx_module *module,
		       const struct ptx_item *function,
		       struct ptxio_behaviour *behaviour)
{
	struct sweep sweep = { .module = module, .behaviour = behaviour };
	struct ptx_statement statement;
	struct ptx_walk walk;

	*behaviour = (struct ptxio_behaviour){ 0 };
	ptx_walk_body(&walk, module, function);
	while (ptx_next_statement(&walk, &statement))
		follow(&sweep, &statement);
	behaviour->works |= walk.parser.status != 0;
	if (function->signature.result_count)
		note_result(&sweep, function->signature.results);
	ptx_table_release(&sweep.values);
	ptx_arena_release(&sweep.arena);
	return sweep.out_of_memory ? -ENOMEM : 0;
}

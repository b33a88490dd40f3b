/* Collects a function's instructions, constants and frame. */
#include "src/sim/decode/decoder.h"

void sim_spend(struct sim_decoder *decoder, uint64_t count)
{
	if (count > decoder->program->allowance)
		ptx_fail(&decoder->parser,
			 "the parameters or branch tables are out of all "
			 "proportion to the program's text");
	else
		decoder->program->allowance -= count;
}

struct sim_insn *sim_emit(struct sim_decoder *decoder, enum sim_op op,
			  sim_slot d, sim_slot a, sim_slot b)
{
	struct sim_insn *insn = NULL;
	struct sim_place *place = NULL;

	if (decoder->length >= SIM_MAX_INSNS)
		ptx_fail(&decoder->parser,
			 "the function has more than %d instructions",
			 SIM_MAX_INSNS);
	sim_spend(decoder, 1);
	if (!decoder->parser.status) {
		insn = PTX_APPEND(decoder->code, decoder->length);
		place = PTX_APPEND(decoder->places, decoder->place_count);
	}
	if (!insn || !place) {
		ptx_allocated(&decoder->parser, NULL);
		return &decoder->discarded;
	}
	*place = decoder->place;
	insn->op = insn->fused_op = op;
	insn->d = d;
	insn->a = a;
	insn->b = b;
	return insn;
}

sim_slot sim_emit_value(struct sim_decoder *decoder, enum sim_op op, sim_slot a,
			sim_slot b)
{
	return sim_emit(decoder, op, sim_temporary(decoder), a, b)->d;
}

struct sim_insn *sim_emit_form(struct sim_decoder *decoder,
			       const sim_slot slots[5])
{
	const struct sim_form *form = decoder->mnemonic->form;
	enum sim_op op = form->compute	  ? SIM_OP_COMPUTE :
			 form->effect	  ? SIM_OP_EFFECT :
			 form->collective ? SIM_OP_COLLECTIVE :
					    form->op;
	struct sim_insn *insn =
		sim_emit(decoder, op, slots[0], slots[1], slots[2]);

	insn->c = slots[3];
	insn->e = slots[4];
	insn->mnemonic = decoder->mnemonic;
	return insn;
}

/* Whether the last instruction has just put @slot's value in a temporary. */
static bool just_computed(const struct sim_decoder *decoder, sim_slot slot)
{
	const struct sim_insn *last;

	if (decoder->length <= decoder->first_insn ||
	    !decoder->temporaries_used)
		return false;
	last = &decoder->code[decoder->length - 1];
	return last->d == slot &&
	       slot == decoder->temporaries[decoder->temporaries_used - 1] &&
	       (last->op < SIM_OP_LOAD_U8 || last->op == SIM_OP_SPECIAL ||
		last->op == SIM_OP_COMPUTE);
}

/* The caller is done with @a, if that is a temporary. */
void sim_emit_move(struct sim_decoder *decoder, sim_slot d, sim_slot a)
{
	if (just_computed(decoder, a))
		decoder->code[decoder->length - 1].d = d;
	else if (d != a)
		sim_emit(decoder, SIM_OP_MOVE, d, a, 0);
}

void sim_emit_widening(struct sim_decoder *decoder, struct sim_register d,
		       sim_slot a, enum ptx_type type)
{
	unsigned int size = sim_type_size(type);
	enum sim_op op = sim_is_signed(type) ? SIM_OP_FROM_S8 : SIM_OP_FROM_U8;

	if (d.size <= size)
		sim_emit_move(decoder, d.slot, a);
	else
		sim_emit(decoder, op + __builtin_ctz(size), d.slot, a, 0);
}

/* Replaces @size bytes of @into at @offset, in a new temporary. */
sim_slot sim_emit_deposit(struct sim_decoder *decoder, sim_slot into,
			  sim_slot value, unsigned int offset,
			  unsigned int size)
{
	sim_slot shift = sim_constant(decoder, 8 * offset);
	sim_slot mask = sim_constant(decoder, sim_low_bits(8 * size));
	struct sim_insn *insn = sim_emit(decoder, SIM_OP_DEPOSIT,
					 sim_temporary(decoder), into, value);

	insn->c = shift;
	insn->e = mask;
	return insn->d;
}

void sim_emit_jump(struct sim_decoder *decoder, enum sim_op op,
		   sim_slot predicate, const struct ptx_token *label)
{
	struct sim_label_use *use = ptx_allocated(
		&decoder->parser,
		PTX_APPEND(decoder->label_uses, decoder->label_use_count));

	if (use)
		*use = (struct sim_label_use){ *label, decoder->scope,
					       decoder->length };
	sim_emit(decoder, op, 0, predicate, 0);
}

sim_slot sim_new_slots(struct sim_decoder *decoder, uint64_t count)
{
	struct sim_function *function = decoder->function;
	sim_slot first = function->slot_count;

	if (count > SIM_MAX_PARAM_SLOTS)
		ptx_fail(&decoder->parser,
			 "a parameter is larger than %d bytes", SIM_MAX_STACK);
	else if (count > SIM_MAX_SLOTS - function->slot_count)
		ptx_fail(&decoder->parser,
			 "the function has more than %d registers",
			 SIM_MAX_SLOTS);
	else
		function->slot_count += count;
	sim_spend(decoder, count);
	return first;
}

uint32_t sim_new_local(struct sim_decoder *decoder, uint64_t size,
		       uint32_t align)
{
	struct sim_function *function = decoder->function;
	uint64_t offset = sim_align_up(function->local_size, align);

	/* Any frame this large overflows the stack, if it is ever entered. */
	function->local_size = SIM_MIN(offset + size, 2 * SIM_MAX_STACK);
	function->local_align = SIM_MAX(function->local_align, align);
	return offset;
}

sim_slot sim_temporary(struct sim_decoder *decoder)
{
	sim_slot *slot;

	if (decoder->temporaries_used == SIM_MAX_TEMPORARIES)
		return sim_new_slots(decoder, 1);
	slot = &decoder->temporaries[decoder->temporaries_used++];
	if (!*slot)
		*slot = sim_new_slots(decoder, 1);
	return *slot;
}

sim_slot sim_constant(struct sim_decoder *decoder, uint64_t bits)
{
	struct known {
		uint64_t bits;
		sim_slot slot;
	} *known = ptx_table_get(&decoder->constant_slots, (char *)&bits,
				 sizeof(bits));
	uint64_t *value;
	void **entry;

	if (known)
		return known->slot;
	known = sim_scratch(decoder, sizeof(*known));
	if (!known)
		return 0;
	known->bits = bits;
	value = PTX_APPEND(decoder->constants, decoder->constant_count);
	entry = ptx_table_slot(&decoder->constant_slots, (char *)&known->bits,
			       sizeof(bits));
	if (!value || !entry) {
		ptx_allocated(&decoder->parser, NULL);
		return 0;
	}
	*value = bits;
	*entry = known;
	known->slot = -(sim_slot)decoder->constant_count;
	return known->slot;
}

/* Until the code has its final address, b is the index of a jump's target. */
static void resolve_labels(struct sim_decoder *decoder)
{
	for (size_t i = 0;
	     i < decoder->label_use_count && !decoder->parser.status; i++) {
		const struct sim_label_use *use = &decoder->label_uses[i];
		const struct sim_label *label =
			sim_find_label(decoder, &use->name, use->scope);

		if (label)
			decoder->code[use->index].b = label->index;
	}
}

static bool is_comparison(enum sim_op op)
{
	switch (op) {
#define X(name, ...) case SIM_OP_##name:
		SIM_COMPARISONS(X)
#undef X
		return true;
	default:
		return false;
	}
}

static void link_jumps(struct sim_function *function)
{
	const struct sim_place *places = function->places;

	for (size_t i = 0; i < function->length; i++) {
		struct sim_insn *insn = &function->code[i];

		if (insn->op == SIM_OP_RETURN)
			insn->e = places[i].ordinal + 1;
		if (insn->op < SIM_OP_JUMP || insn->op > SIM_OP_JUMP_UNLESS)
			continue;
		insn->target = &function->code[insn->b];
		insn->e = places[i].ordinal + 1 - places[insn->b].ordinal;
		if (i && is_comparison(insn[-1].op) && insn[-1].d == insn->a)
			insn[-1].fused_op += insn->op - SIM_OP_JUMP;
	}
}

/* Returns the index at which the function starts. */
static size_t emit_prologue(struct sim_decoder *decoder)
{
	size_t start = decoder->length;

	if (!decoder->copied_params)
		return 0;
	decoder->place.ordinal = 0;
	for (const struct sim_binding *param = decoder->copied_params; param;
	     param = param->next_copied)
		sim_copy_param_to_stack(decoder, param);
	sim_emit(decoder, SIM_OP_JUMP, 0, 0, 0);
	return start;
}

static void *keep(struct sim_decoder *decoder, const void *data, size_t size)
{
	void *copy = ptx_allocated(&decoder->parser,
				   sim_program_alloc(decoder->program, size));

	return copy && size ? memcpy(copy, data, size) : copy;
}

void sim_finish_function(struct sim_decoder *decoder)
{
	struct sim_function *function = decoder->function;
	size_t start, count;

	sim_lower_return(decoder);
	start = emit_prologue(decoder);
	resolve_labels(decoder);
	if (decoder->parser.status)
		return;
	count = decoder->constant_count;
	function->code = keep(decoder, decoder->code,
			      decoder->length * sizeof(*decoder->code));
	function->places = keep(decoder, decoder->places,
				decoder->length * sizeof(*decoder->places));
	function->constants = ptx_allocated(
		&decoder->parser,
		sim_program_alloc(decoder->program,
				  SIM_MAX(count, SIM_FEW_CONSTANTS) *
					  sizeof(uint64_t)));
	if (decoder->parser.status)
		return;
	for (size_t i = 0; i < count; i++)
		function->constants[i] = decoder->constants[count - 1 - i];
	function->constant_count = count;
	function->length = decoder->length;
	function->entry = &function->code[start];
	link_jumps(function);
}

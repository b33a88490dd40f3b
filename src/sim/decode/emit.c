/* Collects a function's instructions. */
#include "src/sim/decode/decoder.h"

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
	insn->op = op;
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

void sim_emit_runtime(struct sim_decoder *decoder, const char *spelling,
		      sim_slot d, sim_slot a, sim_slot b)
{
	sim_emit(decoder, SIM_OP_EFFECT, d, a, b)->mnemonic =
		sim_find_mnemonic(decoder, spelling, strlen(spelling));
}

void sim_emit_vector_check(struct sim_decoder *decoder, sim_slot address,
			   unsigned int size)
{
	sim_emit_runtime(decoder, "runtime.check_vector", 0, address,
			 sim_constant(decoder, size));
}

void sim_emit_lack(struct sim_decoder *decoder, const char *what, size_t length,
		   const char *detail)
{
	struct sim_function *function = decoder->function;
	size_t rest = strlen(detail) + 1;
	char *text;

	sim_emit_runtime(decoder, "runtime.lack", 0, 0, 0);
	if (function->lacks)
		return;
	text = ptx_allocated(
		&decoder->parser,
		sim_program_alloc(decoder->program, length + rest));
	if (text)
		memcpy(mempcpy(text, what, length), detail, rest);
	function->lacks = text;
	function->lacks_line = decoder->place.line;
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

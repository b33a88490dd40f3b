/* Turns a function's emitted instructions into code that can run. */
#include "src/sim/decode/decoder.h"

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

static void link_jumps(struct sim_function *function)
{
	const struct sim_place *places = function->places;

	for (size_t i = 0; i < function->length; i++) {
		struct sim_insn *insn = &function->code[i];

		function->may_wait |=
			insn->op == SIM_OP_CALL || insn->op == SIM_OP_EFFECT;
		if (insn->op == SIM_OP_RETURN)
			insn->e = places[i].ordinal + 1;
		if (!sim_is_jump(insn))
			continue;
		insn->target = &function->code[insn->b];
		insn->e = places[i].ordinal + 1 - places[insn->b].ordinal;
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
	if (decoder->program->checks && !decoder->parser.status)
		start = sim_add_probes(decoder, start);
	if (decoder->program->is_streamlined && !decoder->parser.status)
		start = sim_streamline(decoder, start);
	if (decoder->parser.status)
		return;
	count = decoder->constant_count;
	function->code = keep(decoder, decoder->code,
			      decoder->length * sizeof(*decoder->code));
	function->places = keep(decoder, decoder->places,
				decoder->length * sizeof(*decoder->places));
	function->constants =
		ptx_allocated(&decoder->parser,
			      sim_program_alloc(decoder->program,
						(count + SIM_FEW_CONSTANTS) *
							sizeof(uint64_t)));
	if (decoder->parser.status)
		return;
	for (size_t i = 0; i < count; i++)
		function->constants[i] = decoder->constants[count - 1 - i];
	function->constant_count = count;
	function->length = decoder->length;
	function->entry = &function->code[start];
	link_jumps(function);
	sim_fuse(decoder);
}

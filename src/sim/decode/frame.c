/* Room in a function's frame: slots, constants and local variables. */
#include "src/sim/decode/decoder.h"

void *sim_scratch(struct sim_decoder *decoder, size_t size)
{
	return ptx_allocated(&decoder->parser,
			     ptx_arena_alloc(&decoder->scratch, size));
}

void sim_spend(struct sim_decoder *decoder, uint64_t count)
{
	if (count > decoder->program->allowance)
		ptx_fail(&decoder->parser,
			 "the parameters or branch tables are out of all "
			 "proportion to the program's text");
	else
		decoder->program->allowance -= count;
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

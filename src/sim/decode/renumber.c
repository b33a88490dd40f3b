/*
 * PTX has a new register for nearly every result. Here those that last only
 * between two labels share a few slots, so that a warp's rows stay in the
 * cache, and a call has fewer constants to copy.
 */
#include <stdlib.h>

#include "src/sim/decode/draft.h"

struct numbering {
	struct sim_draft *draft;
	sim_slot *free_slots; /* a stack */
	uint64_t *constants;
	uint32_t free_count, slot_count, constant_count;
};

static sim_slot new_slot(struct numbering *numbering, sim_slot old)
{
	if (old < 0) {
		numbering->constants[numbering->constant_count++] =
			sim_constant_in(numbering->draft, old);
		return -(sim_slot)numbering->constant_count;
	}
	if (numbering->free_count)
		return numbering->free_slots[--numbering->free_count];
	return numbering->slot_count++;
}

static sim_slot slot_for(struct numbering *numbering, sim_slot old)
{
	sim_slot *slot = &numbering->draft->slots[old].new_slot;

	if (old && !*slot)
		*slot = new_slot(numbering, old);
	return *slot;
}

/* The walk is from the end, so a value's slot is free once it is written. */
static void renumber(struct numbering *numbering, struct sim_insn *insn)
{
	struct sim_operands operands = sim_operands_of(insn);

	for_each_write(slot, insn, operands)
		slot_for(numbering, *slot);
	for_each_write(slot, insn, operands) {
		struct sim_slot_facts *facts = &numbering->draft->slots[*slot];

		*slot = slot_for(numbering, *slot);
		if (!facts->outlasts) {
			numbering->free_slots[numbering->free_count++] = *slot;
			facts->new_slot = 0;
		}
	}
	for_each_read(slot, insn, operands)
		*slot = slot_for(numbering, *slot);
}

void sim_renumber(struct sim_draft *draft)
{
	struct sim_decoder *decoder = draft->decoder;
	uint32_t count = decoder->function->slot_count, lasting;
	struct numbering numbering = {
		.draft = draft,
		.free_slots = sim_scratch(decoder, count * sizeof(sim_slot)),
		.constants = sim_scratch(decoder, decoder->constant_count *
							  sizeof(uint64_t)),
	};

	if (decoder->parser.status)
		return;
	for (uint32_t i = 0; i < count; i++)
		if (!i || draft->slots[i].is_kept)
			draft->slots[i].new_slot = numbering.slot_count++;
	decoder->function->kept_slots = numbering.slot_count - 1;
	for (uint32_t i = 1; i < count; i++)
		if (draft->slots[i].outlasts && !draft->slots[i].is_kept)
			draft->slots[i].new_slot = numbering.slot_count++;
	lasting = numbering.slot_count;
	for (size_t i = draft->length; i--;)
		renumber(&numbering, &draft->code[i]);
	decoder->function->slot_count = numbering.slot_count;
	decoder->function->scratch_slots = numbering.slot_count - lasting;
	decoder->constant_count = numbering.constant_count;
	for (uint32_t i = 0; i < numbering.constant_count; i++)
		decoder->constants[i] = numbering.constants[i];
}

/*
 * Puts the checks' probes among a function's instructions. For the init check
 * the frame is three times as large: the slots, their unset bits, and the
 * origins of those.
 */
#include <stdlib.h>

#include "src/sim/check/check.h"
#include "src/sim/check/evaluate.h"
#include "src/sim/decode/decoder.h"
#include "src/sim/run/compute.h"

/* How many instructions after a load the use of its value is looked for. */
#define TO_BRANCH 12
#define TO_CAS 40
/* How far from its fence a plain access may be, to count as an atomic one. */
#define TO_FENCE 4

#define PROBE_BY(function)                                                     \
	static const struct sim_form function##_form = { .opcodes = "",        \
							 .effect =             \
								 (function) }; \
	static const struct sim_mnemonic function##_mnemonic = {               \
		.form = &function##_form, .text = "a probe"                    \
	}

PROBE_BY(sim_probe_entry);
PROBE_BY(sim_probe_return);
PROBE_BY(sim_probe_float);

struct rewriter {
	struct sim_decoder *decoder;
	struct sim_insn *code; /* as it was */
	size_t length;
	bool *is_read; /* for each slot */
	sim_slot shadow;
};

static bool is_store(const struct sim_insn *insn)
{
	return sim_is_plain_store(insn) ||
	       sim_has_effect(insn, sim_ordered_store);
}

static void note_read(const struct rewriter *rewriter, sim_slot slot)
{
	if (slot > 0 && U32(slot) < rewriter->decoder->function->slot_count)
		rewriter->is_read[slot] = true;
}

/* Fields that hold numbers only make this see more reads than there are. */
static void find_reads(const struct rewriter *rewriter)
{
	const struct sim_function *function = rewriter->decoder->function;

	for (uint32_t i = 0; i < function->result_slots; i++)
		note_read(rewriter, SIM_FIRST_RESULT_SLOT + i);
	for (size_t i = 0; i < rewriter->length; i++) {
		const struct sim_insn *insn = &rewriter->code[i];
		const struct sim_call *call = insn->call;

		if (insn->op != SIM_OP_SPECIAL)
			note_read(rewriter, insn->a);
		if (is_store(insn))
			note_read(rewriter, insn->d);
		if (!sim_is_plain_access(insn) && !sim_is_jump(insn)) {
			note_read(rewriter, insn->b);
			note_read(rewriter, insn->e);
		}
		note_read(rewriter, insn->c);
		for (uint32_t j = 0;
		     insn->op == SIM_OP_CALL && j < call->argument_count; j++)
			note_read(rewriter,
				  call->slots[call->result_count + j]);
	}
}

static bool is_among(sim_slot slot, const sim_slot *slots, size_t count)
{
	while (count && slots[count - 1] != slot)
		count--;
	return count;
}

/* The operand that tests a value: a branch's, or what a CAS compares with. */
static sim_slot branch_operand(const struct sim_insn *insn)
{
	return sim_is_jump(insn) ? insn->a : 0;
}

static sim_slot cas_operand(const struct sim_insn *insn)
{
	return sim_has_effect(insn, sim_atomic) && HAS(insn->mnemonic, cas) ?
		       insn->b :
		       0;
}

/* Whether a load's value goes to such an operand within @reach instructions. */
static bool reaches(const struct rewriter *rewriter, size_t index, size_t reach,
		    sim_slot (*operand)(const struct sim_insn *))
{
	sim_slot derived[TO_CAS] = { rewriter->code[index].d };
	size_t count = 1;

	for (size_t i = index + 1; i < SIM_MIN(index + reach, rewriter->length);
	     i++) {
		const struct sim_insn *insn = &rewriter->code[i];

		if (is_among(operand(insn), derived, count))
			return true;
		if (sim_is_pure(insn) && (is_among(insn->a, derived, count) ||
					  is_among(insn->b, derived, count)))
			derived[count++] = insn->d;
	}
	return false;
}

static bool cannot_signal(const struct rewriter *rewriter, size_t index)
{
	const struct sim_insn *insn = &rewriter->code[index];

	if (sim_has_effect(insn, sim_atomic))
		return insn->mnemonic->form->operands[0] == '-' ||
		       !rewriter->is_read[insn->d];
	return sim_has_effect(insn, sim_ordered_load) &&
	       HAS(insn->mnemonic, volatile) &&
	       !reaches(rewriter, index, TO_BRANCH, branch_operand);
}

/*
 * PTX has a memory model from sm_70 on. Older code, such as libgomp, releases
 * by a plain store after a fence, and acquires by a plain load before one.
 */
static bool is_old_signal(const struct rewriter *rewriter, size_t index)
{
	const struct sim_insn *code = rewriter->code;
	size_t step = is_store(&code[index]) ? -1 : 1;

	if (rewriter->decoder->function->unit->module.target >= 70)
		return false;
	for (size_t i = 1; i <= TO_FENCE; i++) {
		index += step;
		if (index >= rewriter->length)
			return false;
		if (!sim_is_pure(&code[index]) && !sim_is_jump(&code[index]))
			return sim_has_effect(&code[index], sim_fence);
	}
	return false;
}

static void mark_cannot_signal(struct sim_decoder *decoder,
			       struct sim_insn *insn)
{
	struct sim_mnemonic *twin = ptx_allocated(
		&decoder->parser,
		sim_program_alloc(decoder->program, sizeof(*twin)));

	if (twin) {
		*twin = *insn->mnemonic;
		twin->cannot_signal = true;
		insn->mnemonic = twin;
	}
}

/* Constants share that of slot 0, which stays 0. */
static sim_slot shadow_of(const struct rewriter *rewriter, sim_slot slot)
{
	return rewriter->shadow + SIM_MAX(slot, 0);
}

static void emit_follow(const struct rewriter *rewriter,
			const struct sim_insn *insn)
{
	struct sim_insn *probe = sim_emit(
		rewriter->decoder, SIM_OP_FOLLOW, shadow_of(rewriter, insn->d),
		shadow_of(rewriter, insn->a), shadow_of(rewriter, insn->b));

	probe->c = shadow_of(rewriter, insn->c);
	probe->e = shadow_of(rewriter, insn->e);
}

static void emit_clear(const struct rewriter *rewriter, sim_slot slot)
{
	if (rewriter->shadow && slot > 0)
		sim_emit(rewriter->decoder, SIM_OP_MOVE,
			 shadow_of(rewriter, slot), shadow_of(rewriter, 0), 0);
}

static void emit_probe(const struct rewriter *rewriter,
		       const struct sim_mnemonic *mnemonic, sim_slot a)
{
	sim_emit(rewriter->decoder, SIM_OP_EFFECT, 0, a, 0)->mnemonic =
		mnemonic;
}

static bool makes_floats(const struct sim_insn *insn)
{
	const struct sim_mnemonic *mnemonic = insn->mnemonic;
	sim_computation *compute;

	if (!sim_is_pure(insn) || !mnemonic || !sim_is_float(mnemonic->type))
		return false;
	compute = mnemonic->form->compute;
	if (insn->op != SIM_OP_COMPUTE)
		return insn->op != SIM_OP_SELECT && insn->op < SIM_OP_MOVE;
	return compute == sim_float_arithmetic || compute == sim_convert ||
	       compute == sim_convert_pair;
}

/* Nothing can be wrong with a kernel's parameter or a constant. */
static bool is_read_only(const struct sim_insn *insn)
{
	return sim_is_plain_access(insn) && !is_store(insn) &&
	       (insn->access.space == PTX_PARAM ||
		insn->access.space == PTX_CONST);
}

static void emit_before(const struct rewriter *rewriter,
			const struct sim_insn *insn)
{
	const struct sim_decoder *decoder = rewriter->decoder;
	bool follows = rewriter->shadow && insn->d > 0;

	/* Its operand is how far ahead the instruction is. */
	if (decoder->program->checks & SIM_CHECK_NAN && makes_floats(insn))
		emit_probe(rewriter, &sim_probe_float_mnemonic, 1 + follows);
	if (sim_is_plain_access(insn) && !is_read_only(insn) &&
	    decoder->program->checks &
		    (SIM_CHECK_MEMORY | SIM_CHECK_RACE | SIM_CHECK_INIT))
		sim_emit(rewriter->decoder, SIM_OP_PROBE, 0, 0, 0);
	if (!rewriter->shadow)
		return;
	if (sim_is_pure(insn) && follows)
		emit_follow(rewriter, insn);
	else if (insn->op == SIM_OP_RETURN && decoder->function->result_slots)
		emit_probe(rewriter, &sim_probe_return_mnemonic, 0);
	else if (insn->op > SIM_OP_JUMP && insn->op <= SIM_OP_CALL &&
		 insn->a > 0)
		emit_follow(rewriter, &(struct sim_insn){ .a = insn->a });
}

/* The other instructions that have a result give one that is set. */
static bool follows_unset_itself(const struct sim_insn *insn)
{
	if (insn->op == SIM_OP_COLLECTIVE)
		return insn->mnemonic->form->collective == sim_shuffle;
	return sim_is_pure(insn) ||
	       (sim_is_plain_access(insn) && !is_read_only(insn)) ||
	       sim_has_effect(insn, sim_ordered_load) || is_store(insn);
}

static void rewrite(const struct rewriter *rewriter, size_t index)
{
	struct sim_insn insn = rewriter->code[index];

	if (cannot_signal(rewriter, index))
		mark_cannot_signal(rewriter->decoder, &insn);
	if (sim_is_plain_access(&insn) && !is_store(&insn))
		insn.access.is_guess =
			reaches(rewriter, index, TO_CAS, cas_operand);
	if (sim_is_plain_access(&insn))
		insn.access.is_signal = is_old_signal(rewriter, index);
	emit_before(rewriter, &insn);
	*sim_emit(rewriter->decoder, insn.op, 0, 0, 0) = insn;
	if (follows_unset_itself(&insn))
		return;
	emit_clear(rewriter, insn.d);
	if (insn.op == SIM_OP_LOAD128)
		emit_clear(rewriter, insn.c);
}

/* @moved gets the new index of each instruction. */
static size_t rewrite_all(const struct rewriter *rewriter,
			  const struct sim_place *places, size_t start,
			  size_t *moved)
{
	struct sim_decoder *decoder = rewriter->decoder;
	size_t entry = 0;

	for (size_t i = 0; i < rewriter->length; i++) {
		decoder->place = places[i];
		if (i == start)
			entry = decoder->length;
		if (i == start && rewriter->shadow)
			emit_probe(rewriter, &sim_probe_entry_mnemonic, 0);
		moved[i] = decoder->length;
		rewrite(rewriter, i);
	}
	for (size_t i = 0; i < decoder->length && !decoder->parser.status; i++)
		if (sim_is_jump(&decoder->code[i]))
			decoder->code[i].b = moved[decoder->code[i].b];
	return entry;
}

size_t sim_add_probes(struct sim_decoder *decoder, size_t start)
{
	struct sim_function *function = decoder->function;
	struct sim_place *places = decoder->places;
	size_t *moved = sim_scratch(decoder, decoder->length * sizeof(*moved));
	struct rewriter rewriter = { decoder, decoder->code, decoder->length,
				     .is_read = sim_scratch(
					     decoder, function->slot_count) };

	if (!moved || !rewriter.is_read)
		return start;
	find_reads(&rewriter);
	if (decoder->program->checks & SIM_CHECK_INIT) {
		rewriter.shadow = function->shadow = function->slot_count;
		function->slot_count *= 3;
	}
	/* What the text allowed is at most four times as long with probes. */
	decoder->program->allowance += 4 * decoder->length + 1;
	decoder->code = NULL;
	decoder->places = NULL;
	decoder->length = decoder->place_count = 0;
	start = rewrite_all(&rewriter, places, start, moved);
	free(rewriter.code);
	free(places);
	return start;
}

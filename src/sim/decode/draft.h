/*
 * Passes that make a function's code shorter and its frame smaller. None
 * changes what a thread reads, writes or computes from registers that it has
 * set, and each takes time in proportion to the code.
 */
#ifndef SIM_DRAFT_H
#define SIM_DRAFT_H

#include "src/sim/decode/decoder.h"

/* An instruction that is going to be left out. */
#define SIM_OP_NOTHING SIM_OP_COUNT

/* The slots that an instruction reads and writes, apart from a call's lists. */
struct sim_operands {
	sim_slot *reads[4], *writes[2];
	uint8_t read_count, write_count;
	bool may_keep; /* it may read what it writes, or leave that as it was */
};

struct sim_slot_facts {
	uint32_t writes;
	uint32_t writer; /* the latest so far, counting from 1 */
	bool is_fixed;	/* others than its readers and writers use its number */
	bool is_hidden; /* instructions use it without naming it */
	bool outlasts;	/* its value may be needed after a label */
	bool is_kept;	/* from one block to the next */
	bool is_live;
	sim_slot new_slot;
};

/* A jump's b is the index of its target. */
struct sim_draft {
	struct sim_decoder *decoder;
	struct sim_insn *code;
	size_t length, start;
	bool *is_label;
	struct sim_slot_facts *slots; /* constants too, below zero */
};

static inline struct sim_operands sim_operands_of(struct sim_insn *insn)
{
	struct sim_operands all = { { &insn->a, &insn->b, &insn->c, &insn->e },
				    { &insn->d, &insn->c },
				    4,
				    1,
				    false };

	if (sim_is_pure(insn))
		return all;
	if (sim_is_plain_store(insn))
		return (struct sim_operands){
			.reads = { &insn->a, &insn->d, &insn->c },
			.read_count = 2 + (insn->op == SIM_OP_STORE128)
		};
	if (insn->op == SIM_OP_EFFECT || insn->op == SIM_OP_COLLECTIVE) {
		all.may_keep = true;
		/* An ordered access has numbers in b and e. */
		if (insn->mnemonic->form->lower == sim_lower_load ||
		    insn->mnemonic->form->lower == sim_lower_store) {
			all.read_count = 1;
			all.write_count = 1 + (insn->access.size > 8);
		}
		return all;
	}
	all.read_count =
		insn->op != SIM_OP_SPECIAL && insn->op != SIM_OP_NOTHING;
	all.write_count = insn->op == SIM_OP_LOAD128 ? 2 :
			  insn->op <= SIM_OP_SPECIAL ? 1 :
						       0;
	return all;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): declarations */
#define SIM_FOR_SLOTS(slot, insn, list, count, from, to)                   \
	for (sim_slot * slot, i_ = 0;                                      \
	     (slot = i_ < (count) ?                                        \
			     (list)[i_] :                                  \
		     (insn)->op == SIM_OP_CALL &&                          \
				     U32((from) + i_ - (count)) < (to) ?   \
			     &(insn)->call->slots[(from) + i_ - (count)] : \
			     NULL);                                        \
	     i_++)
/* These take in a call's lists. */
#define for_each_read(slot, insn, operands)                                \
	SIM_FOR_SLOTS(slot, insn, (operands).reads, (operands).read_count, \
		      (insn)->call->result_count,                          \
		      (insn)->call->result_count +                         \
			      (insn)->call->argument_count)
#define for_each_write(slot, insn, operands)                                 \
	SIM_FOR_SLOTS(slot, insn, (operands).writes, (operands).write_count, \
		      0, (insn)->call->result_count)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void sim_invert_jump(struct sim_insn *jump)
{
	jump->op = SIM_OP_JUMP_IF + SIM_OP_JUMP_UNLESS - jump->op;
}

static inline uint64_t sim_constant_in(const struct sim_draft *draft,
				       sim_slot slot)
{
	return draft->decoder->constants[-1 - slot];
}

/* propagate.c: has instructions read their operands' own sources. */
void sim_propagate(struct sim_draft *draft);
/* prune.c: drops what nothing reads, and merges instructions with their users.
 */
void sim_prune(struct sim_draft *draft);
/* hoist.c: has a kernel begin with what is the same in every block. */
void sim_hoist(struct sim_draft *draft);
/* renumber.c: lets values that are not needed at once share a slot. */
void sim_renumber(struct sim_draft *draft);

#endif

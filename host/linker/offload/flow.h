/* What a function of GCC's does that bears on where control goes. */
#ifndef PTXIO_OFFLOAD_FLOW_H
#define PTXIO_OFFLOAD_FLOW_H

#include "src/ptx/walk.h"

enum ptxio_step_kind {
	PTXIO_STEP_LABEL,
	PTXIO_STEP_BRANCH,
	PTXIO_STEP_CALL,
	PTXIO_STEP_RETURN, /* ret or exit */
	PTXIO_STEP_TRAP,
};

struct ptxio_step {
	enum ptxio_step_kind kind;
	bool guarded;
	struct ptx_token name; /* the label, or the callee if it has one */
	/* The opcode, or for a call the block with its arguments. */
	struct ptx_span text;
	size_t target; /* of a branch: the label's step, or else the count */
};

struct ptxio_flow {
	struct ptxio_step *steps; /* malloc'ed, in the order of the text */
	size_t count;
};

/* Return: 0 or -ENOMEM. */
int ptxio_flow_of(const struct ptx_module *module,
		  const struct ptx_item *function, struct ptxio_flow *flow);

#endif

/* Computes an instruction's result without running it. */
#ifndef SIM_EVALUATE_H
#define SIM_EVALUATE_H

#include "src/sim/code.h"

#define SIM_OPERANDS 4

/* Of a pure instruction, from the values of a, b, c and e. */
uint64_t sim_evaluate(const struct sim_insn *insn,
		      const uint64_t operands[SIM_OPERANDS]);

#endif

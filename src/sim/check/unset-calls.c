/* Follows unset bits into and out of functions. */
#include "src/sim/check/check.h"
#include "src/sim/check/unset.h"

/* A slot, and how far its unset bits are from it. */
struct held {
	uint64_t *slot;
	size_t shadow; /* in words */
};

static void pass(struct held to, struct held from)
{
	to.slot[to.shadow] = from.slot[from.shadow];
	to.slot[2 * to.shadow] = from.slot[2 * from.shadow];
}

static struct held in_callee(const struct sim_thread *thread, uint32_t index)
{
	return (struct held){ &SLOT(thread, SIM_FIRST_RESULT_SLOT + index),
			      (size_t)thread->function->shadow *
				      thread->stride };
}

/* Of the call's results and then its arguments. */
static struct held in_caller(const struct sim_thread *thread, uint32_t index)
{
	const struct sim_frame *frame = &thread->frames[thread->depth - 1];
	sim_slot slot = frame->call->call->slots[index];

	return (struct held){
		&SLOT(thread, SIM_MAX(slot, 0) - (sim_slot)frame->distance),
		(size_t)frame->function->shadow * thread->stride
	};
}

/* Registers count as set. The frame's variables do not. */
enum sim_stop sim_probe_entry(struct sim_thread *thread,
			      const struct sim_insn *probe
			      __attribute__((unused)))
{
	const struct sim_function *function = thread->function;
	const struct sim_call *call;

	sim_check_new_stack(thread, thread->stack_used - function->local_size);
	if (!thread->depth)
		return SIM_GO_ON;
	for (uint32_t slot = 0; slot < function->shadow; slot++)
		*sim_unset_bits(thread, slot) = 0;
	call = thread->frames[thread->depth - 1].call->call;
	for (uint32_t i = 0;
	     i < SIM_MIN(call->argument_count, function->param_slots); i++)
		pass(in_callee(thread, function->result_slots + i),
		     in_caller(thread, call->result_count + i));
	return SIM_GO_ON;
}

enum sim_stop sim_probe_return(struct sim_thread *thread,
			       const struct sim_insn *probe
			       __attribute__((unused)))
{
	const struct sim_call *call =
		thread->frames[thread->depth - 1].call->call;

	for (uint32_t i = 0;
	     i < SIM_MIN(call->result_count, thread->function->result_slots);
	     i++)
		pass(in_caller(thread, i), in_callee(thread, i));
	return SIM_GO_ON;
}

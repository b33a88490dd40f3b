/* Finds the instructions that make a NaN or an infinity. */
#include "src/sim/check/check.h"
#include "src/sim/check/evaluate.h"
#include "src/sim/check/findings.h"
#include "src/sim/check/state.h"
#include "src/sim/run/real.h"

#define MOST_SHOWN 3

/* An infinity that was given, as in a mask, is no finding until it is a NaN. */
static bool is_made(struct sim_thread *thread, double result,
		    const double *operands, size_t count)
{
	bool from_infinity = false;

	for (size_t i = 0; i < count; i++) {
		if (isnan(operands[i]))
			return false;
		from_infinity |= isinf(operands[i]);
	}
	return !from_infinity ||
	       (isnan(result) && !thread->grid->checks->made_infinity);
}

static void report(struct sim_thread *thread, const struct sim_insn *insn,
		   double result, const double *operands, size_t count)
{
	char shown[MOST_SHOWN * 32] = "", *end = shown;
	struct sim_party party;

	thread->grid->checks->made_infinity |= isinf(result);
	if (sim_count_again(thread, SIM_CHECK_NAN, insn, NULL))
		return;
	for (size_t i = 0; i < count; i++)
		end += sprintf(end, "%s %.9g", i ? "," : " from", operands[i]);
	party = sim_party_now("instruction", thread, insn);
	sim_report(thread, SIM_CHECK_NAN, &party, 1, "%.80s makes %s%s",
		   insn->mnemonic->text,
		   isnan(result) ? "a NaN" : "an infinity", shown);
}

static double element_of(uint64_t bits, enum ptx_type type, unsigned int half)
{
	enum ptx_type element = sim_element_of(type);

	if (!sim_is_float(type))
		return sim_is_signed(type) ?
			       (double)S64(sim_extend(bits, type)) :
			       (double)sim_extend(bits, type);
	if (element != type)
		bits >>= 16 * half;
	return sim_to_double(bits & sim_low_bits(8 * sim_type_size(element)),
			     element);
}

static void judge(struct sim_thread *thread, const struct sim_insn *insn,
		  uint64_t bits, const uint64_t *operands, size_t count)
{
	enum ptx_type type = insn->mnemonic->type;
	enum ptx_type given = insn->mnemonic->second_type ?
				      insn->mnemonic->second_type :
				      type;
	unsigned int halves = sim_element_of(type) == type ? 1 : 2;

	for (unsigned int half = 0; half < halves; half++) {
		double result = element_of(bits, type, half), from[MOST_SHOWN];
		/* Of two singles that make a pair, the first is its high half.
		 */
		bool packs = halves == 2 && given == PTX_F32;
		size_t used = packs ? 1 : count;

		if (isfinite(result))
			continue;
		for (size_t i = 0; i < used; i++)
			from[i] = element_of(operands[packs ? 1 - half : i],
					     given, half);
		if (is_made(thread, result, from, used))
			report(thread, insn, result, from, used);
	}
}

enum sim_stop sim_probe_float(struct sim_thread *thread,
			      const struct sim_insn *probe)
{
	const struct sim_insn *insn = probe + probe->a;
	uint64_t operands[] = { SLOT(thread, insn->a), SLOT(thread, insn->b),
				SLOT(thread, insn->c), SLOT(thread, insn->e) };

	judge(thread, insn, sim_evaluate(insn, operands), operands,
	      insn->c ? 3 :
	      insn->b ? 2 :
			1);
	return SIM_GO_ON;
}

void sim_check_float_atomic(struct sim_thread *thread, uint64_t old,
			    uint64_t value)
{
	judge(thread, sim_pc(thread), value,
	      (uint64_t[]){ old, SLOT(thread, sim_pc(thread)->b) }, 2);
}

void sim_check_sum(struct sim_thread *thread, uint64_t sum, const double *a,
		   const double *b, double c)
{
	const struct sim_mnemonic *mnemonic = sim_pc(thread)->mnemonic;
	double result;

	if (!sim_checks(thread, SIM_CHECK_NAN))
		return;
	result = element_of(sum, mnemonic->type, 0);
	if (!isfinite(result) && is_made(thread, result, &c, 1) &&
	    is_made(thread, result, a, mnemonic->shape.k) &&
	    is_made(thread, result, b, mnemonic->shape.k))
		report(thread, sim_pc(thread), result, NULL, 0);
}

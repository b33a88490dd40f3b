/* Chooses the handler by which a lone thread runs each instruction. */
#include "src/sim/check/evaluate.h"
#include "src/sim/decode/decoder.h"
#include "src/sim/fusion.h"

/* Compilers make a tree of a switch. It gets a table if it has so many tests.
 */
#define FEWEST_TESTS 6
#define MOST_TESTS 1024
#define MOST_CASES_FOR_A_TEST 16

/* The tests of one slot against constants, which lead only to each other. */
struct tree {
	const struct sim_function *function;
	sim_slot slot;
	unsigned int bits, size;
	int64_t least, most;
	const struct sim_insn *tests[MOST_TESTS];
};

/* Of an integer comparison that only decides the next jump; or else 0. */
static unsigned int bits_tested(const struct sim_insn *insn)
{
	if (insn->op < SIM_OP_EQ16 || insn->op >= SIM_OP_EQ_F32 ||
	    !sim_only_decides_jump(insn) || (insn->a < 0) == (insn->b < 0))
		return 0;
	return insn->op < SIM_OP_EQ32 ? 16 : insn->op < SIM_OP_EQ64 ? 32 : 64;
}

static bool is_branch_of(const struct tree *tree, const struct sim_insn *insn)
{
	return bits_tested(insn) == tree->bits &&
	       SIM_MAX(insn->a, insn->b) == tree->slot;
}

static uint64_t constant_of(const struct tree *tree,
			    const struct sim_insn *test)
{
	const struct sim_function *function = tree->function;

	return function->constants[function->constant_count +
				   SIM_MIN(test->a, test->b)];
}

/* A test is in one tree at most, which it shows by having a table. */
static void add_test(struct tree *tree, const struct sim_insn *at)
{
	static const struct sim_table taken;
	struct sim_insn *test;
	int64_t value;

	if (at->op == SIM_OP_JUMP)
		at = at->target;
	test = &tree->function->code[at - tree->function->code];
	if (!is_branch_of(tree, test) || test->table ||
	    tree->size == MOST_TESTS)
		return;
	value = sim_extend(constant_of(tree, test),
			   PTX_S8 + __builtin_ctz(tree->bits / 8));
	tree->least = SIM_MIN(tree->least, value);
	tree->most = SIM_MAX(tree->most, value);
	tree->tests[tree->size++] = test;
	test->table = &taken;
}

/* A long chain may be followed only part of the way. */
static struct sim_case follow(const struct tree *tree, uint64_t value)
{
	struct sim_case way = { tree->tests[0], 0 };

	for (int steps = 0; steps < 32; steps++) {
		const struct sim_insn *at = way.target;
		bool jumps = at->op == SIM_OP_JUMP;

		if (is_branch_of(tree, at)) {
			uint64_t operands[SIM_OPERANDS] = { value, value };

			operands[at->b < 0] = constant_of(tree, at);
			jumps = sim_evaluate(at, operands) ==
				(at[1].op == SIM_OP_JUMP_IF);
			at++;
		} else if (!jumps) {
			break;
		}
		way.behind += jumps ? at->e : 0;
		way.target = jumps ? at->target : at + 1;
	}
	return way;
}

/* Returns NULL if the tests are too few, or their values too far apart. */
static struct sim_table *table_for(struct sim_decoder *decoder,
				   const struct tree *tree)
{
	uint64_t span = U64(tree->most) - U64(tree->least);
	struct sim_table *table;

	if (tree->size < FEWEST_TESTS ||
	    span >= tree->size * MOST_CASES_FOR_A_TEST)
		return NULL;
	table = ptx_allocated(
		&decoder->parser,
		sim_program_alloc(decoder->program,
				  sizeof(*table) +
					  (span + 1) * sizeof(*table->cases)));
	if (!table)
		return NULL;
	*table = (struct sim_table){ tree->slot, span + 1, tree->least,
				     sim_low_bits(tree->bits) };
	for (uint64_t i = 0; i <= span; i++)
		table->cases[i] = follow(tree, table->first + i);
	return table;
}

static void make_table(struct sim_decoder *decoder, struct sim_insn *root)
{
	struct tree tree; /* too large to clear for every test */
	struct sim_table *table;

	tree.function = decoder->function;
	tree.slot = SIM_MAX(root->a, root->b);
	tree.bits = bits_tested(root);
	tree.size = 0;
	tree.least = INT64_MAX;
	tree.most = INT64_MIN;
	add_test(&tree, root);
	for (unsigned int i = 0; i < tree.size; i++) {
		add_test(&tree, tree.tests[i][1].target);
		add_test(&tree, tree.tests[i] + 2);
	}
	table = table_for(decoder, &tree);
	if (table) {
		root->table = table;
		root->handler = SIM_TABLE_HANDLER;
	}
}

static void make_pair(struct sim_insn *insn)
{
#define FIRST(name) [SIM_OP_##name] = SIM_FIRST_##name,
#define SECOND(first, name) [SIM_OP_##name] = SIM_SECOND_##name,
	static const uint8_t firsts[SIM_OP_COUNT] = { SIM_FIRSTS(FIRST) };
	static const uint8_t seconds[SIM_TABLE_HANDLER + 1] = { SIM_SECONDS(
		SECOND, ) };
#undef FIRST
#undef SECOND

	if (firsts[insn->op] && seconds[insn[1].handler])
		insn->handler =
			SIM_PAIR(firsts[insn->op], seconds[insn[1].handler]);
}

void sim_fuse(struct sim_decoder *decoder)
{
	struct sim_function *function = decoder->function;
	struct sim_insn *code = function->code;

	for (size_t i = 0; i < function->length; i++) {
		if (!code[i].handler)
			code[i].handler = code[i].op;
	}
	for (size_t i = 0; i < function->length; i++)
		if (bits_tested(&code[i]) && !code[i].table)
			make_table(decoder, &code[i]);
	for (size_t i = 0; i + 1 < function->length; i++)
		make_pair(&code[i]);
}

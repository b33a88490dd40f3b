#include "tests/sim/random-kernel.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/operations.h"

#define REGISTERS 4 /* of each width */
#define FUNCTIONS 2
#define DEEPEST 3
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static FILE *out;
static uint64_t state;
static unsigned int names; /* of labels and of registers that are used once */
static int function;	   /* FUNCTIONS is the kernel */
/* With no stack and no calls, a warp keeps registers from block to block. */
static bool is_light;

#define emit(...) ((void)fprintf(out, __VA_ARGS__), (void)fputc('\n', out))

static uint64_t next(void)
{
	state = state * 6364136223846793005U + 1442695040888963407U;
	return state >> 32;
}

static unsigned int below(size_t count)
{
	return next() % count;
}

/* Many are NaNs, zeros or ends of a range, as some type. */
static uint64_t interesting(void)
{
	static const uint32_t halves[] = {
		0,	    1,		31,	    32,		64,
		0x7fff,	    0x8000,	0x7fffffff, 0x80000000, 0xffffffff,
		0x7f800000, 0x3f800000, 0x7ff00001, 0xfff80002, 0x3ff00000,
	};
	uint64_t value = 0;

	for (int i = 0; i < 2; i++)
		value = value << 32 |
			(below(3) ? halves[below(COUNT(halves))] : next());
	return value;
}

void fill_table(uint64_t table[TABLE_WORDS], uint64_t seed)
{
	state = seed;
	for (int i = 0; i < TABLE_WORDS; i++)
		table[i] = interesting();
}

/* Writes a word from each of the lists, in the syntax of decode/forms.c. */
static void spell(const char *lists, const char *before, int bits[])
{
	while (*lists) {
		size_t length = strcspn(lists, " "), words = 1;
		const char *word = lists;

		for (size_t i = 0; i < length; i++)
			words += lists[i] == '|';
		for (size_t i = below(words); i; i--)
			word = strchr(word, '|') + 1;
		(void)fprintf(out, "%s%.*s", before, (int)strcspn(word, "| ?"),
			      word);
		if (bits)
			*bits++ = *word == 'p' ?
					  1 :
					  (int)strtol(word + 1, NULL, 10) *
						  (*word == 'f' ? -1 : 1);
		lists += length + (lists[length] == ' ');
	}
}

/* The bits of a float are negative. */
static void operand(int bits, bool is_first)
{
	if (!is_first && bits > 1 && !below(4))
		(void)fprintf(out, ", %" PRIu64, interesting() >> (64 - bits));
	else
		(void)fprintf(out, "%s r%d_%u", is_first ? "" : ",", abs(bits),
			      below(REGISTERS));
}

static void operation(void)
{
	static const struct {
		const char *opcodes, *modifiers, *types, *operands;
	} rows[] = {
#define X(name, opcodes, modifiers, types, operands, result) \
	{ opcodes, modifiers, types, operands },
		SIM_OPERATIONS(X)
#undef X
#define X(name, relations, types, result) { "setp", relations, types, "ptt" },
			SIM_COMPARISONS(X)
#undef X
				{ "mov", "", SIM_BITS "|pred", "tt" },
		{ "cvt", "", SIM_INTEGERS " " SIM_INTEGERS, "tC" },
		{ "popc|clz", "", "b32|b64", "ut" },
		{ "min|max", "", "f32|f64", "ttt" },
		{ "bfi", "", "b32|b64", "tttuu" },
	};
	unsigned int row = below(COUNT(rows));
	int bits[3] = { 0 };

	spell(rows[row].opcodes, "", NULL);
	spell(rows[row].modifiers, ".", NULL);
	spell(rows[row].types, ".", bits);
	for (const char *letter = rows[row].operands; *letter; letter++)
		operand(*letter == 't' ? bits[0] :
			*letter == 'w' ? 2 * bits[0] :
			*letter == 'C' ? bits[1] :
			*letter == 'u' ? 32 :
					 1,
			letter == rows[row].operands);
	emit(";");
}

/* Some of the lanes agree, so that their values and branches are uniform. */
static void reload(unsigned int index)
{
	emit("mad.lo.u32 i, salt, %u, %u; and.b32 i, i, %d;",
	     below(3) * below(9), below(TABLE_WORDS), TABLE_WORDS - 1);
	emit("mad.wide.u32 at, i, 8, table; ld.global.u64 r64_%u, [at];",
	     index);
	emit("ld.global.u32 r32_%u, [at+4]; ld.u16 r16_%u, [at+2];", index,
	     index);
}

/* What the decoder merges or drops, with other uses in between at times. */
static void chain(void)
{
	unsigned int t = names++, x = below(REGISTERS), y = below(REGISTERS);

	emit("{ .reg .b64 t%u, u;", t);
	if (below(2))
		emit("mul.wide.%c32 t%u, r32_%u, r32_%u;", "us"[below(2)], t, x,
		     y);
	else
		emit(below(2) ? "mov.b64 t%u, r64_%u;" :
				"add.u64 t%u, r64_%u, 0;",
		     t, x);
	for (unsigned int i = below(3); i; i--)
		operation();
	if (below(2))
		emit("add.u64 u, r64_%u, t%u; mov.b64 r64_%u, u;", y, t, x);
	else
		emit("mov.b64 r64_%u, r64_%u; mov.b64 r64_%u, t%u;", x, y, y,
		     t);
	if (!below(3))
		emit("xor.b64 r64_%u, r64_%u, t%u;", y, y, t);
	emit("}");
}

/* Among a few registers that last only until the next label. */
static void tangle(void)
{
	static const char *const steps[] = {
		"mov.b64 t%u, t%u;",
		"mov.b64 t%u, t%u;",
		"add.u64 t%u, t%u, t%u;",
		"add.u64 t%u, t%u, t%u;",
		"mul.lo.u64 t%u, t%u, t%u;",
		"mul.lo.u64 t%u, t%u, t%u;",
		"add.u64 t%u, t%u, 0;",
		"setp.lt.s64 p, t%u, t%u;",
		"ld.v2.u64 {u, t%u}, [table+32]; mov.b64 t%u, u;",
	};

	emit("{ .reg .b64 t<3>, u; .reg .pred p;");
	for (int i = 0; i < 3; i++)
		emit("not.b64 t%d, r64_%u;", i, below(REGISTERS));
	emit("setp.lt.s64 p, t0, t1;");
	for (unsigned int i = 2 + below(6); i; i--)
		emit(steps[below(COUNT(steps))], below(3), below(3), below(3));
	if (!below(3))
		emit("@p not.b64 sum, sum;");
	for (unsigned int i = 1 + below(2); i; i--)
		emit("mad.lo.u64 sum, sum, 3, t%u;", below(3));
	emit("}");
}

/* A copy must outlive its source, and a later one may be skipped. */
static void copy_across_label(void)
{
	unsigned int x = below(REGISTERS);

	emit("{ .reg .b64 t; mov.b64 t, r64_%u; not.b64 r64_%u, t;", x, x);
	emit(below(2) ? "@r1_%u mov.b64 t, 7;" : "@r1_%u not.b64 sum, sum;",
	     below(REGISTERS));
	emit("add.u64 sum, sum, t; }");
}

/* Each operand is the same in all lanes, or not; a count has junk above it. */
static void mix_uniform(void)
{
	static const char *const steps[] = {
		"bfi.b32 i, 0x5a5a, %s, %s, %s;",
		"shl.b64 at, sum, %s; xor.b64 sum, sum, at;",
		"shr.u64 at, sum, %s; xor.b64 sum, sum, at;",
	};
	static const char *const values[] = { "5", "few" };

	emit("{ .reg .b32 few; or.b32 few, id, -16; sub.u32 few, few, -17;");
	emit("mov.u32 i, 0; add.u32 few, few, 0x80000000;"
	     "add.u32 few, few, 0x80000000;");
	emit(steps[below(COUNT(steps))], values[below(2)], values[below(2)],
	     values[below(2)]);
	emit("mad.wide.u32 sum, i, 3, sum; }");
}

static const struct width {
	const char *type;
	unsigned int size, bits;
} widths[] = {
	{ "u8", 1, 32 },      { "s8", 1, 64 },	{ "u16", 2, 16 },
	{ "s16", 2, 32 },     { "u32", 4, 32 }, { "s32", 4, 64 },
	{ "u32", 4, 64 },     { "u64", 8, 64 }, { "u64", 8, 64 },
	{ "v2.u64", 16, 64 },
};

static void transfer(bool stores, const char *space, const struct width *width,
		     const char *address, unsigned int offset)
{
	unsigned int x = below(REGISTERS);
	char value[32];

	(void)snprintf(value, sizeof(value),
		       width->size > 8 ? "{r%u_%u, r64_%u}" : "r%u_%u",
		       width->bits, x, (x + 1) % REGISTERS);
	if (stores)
		emit("st%s.%s [%s+%u], %s;", space, width->type, address,
		     offset, value);
	else
		emit("ld%s.%s %s, [%s+%u];", space, width->type, value, address,
		     offset);
}

/* Lanes read consecutive words, the same word, or scattered ones. */
static void read_table(void)
{
	const struct width *width = &widths[below(COUNT(widths))];

	emit("shr.u32 i, id, %u; mul.lo.u32 i, i, %u; and.b32 i, i, 63;",
	     below(2) * below(6), below(3) ? 1 : below(9));
	if (!below(4))
		emit("and.b32 i, i, %u;", 63 - (1 << below(6)));
	emit("{ .reg .b64 near, far; mad.wide.u32 near, i, %u, table;",
	     width->size);
	emit(below(4) ?
		     "add.u64 at, near, 16;" :
		     "sub.u64 far, near, 1 << 32; add.u64 at, far, 1 << 32;");
	transfer(false, below(2) ? ".global" : "", width, "at", 16 * below(8));
	emit("}");
}

static void read_fixed_address(void)
{
	transfer(false, ".const", &widths[below(COUNT(widths))], "fixed", 0);
}

/* In a loop, an access finds its region known, which the fast paths need. */
static void twice(void (*body)(void))
{
	unsigned int label = names++;

	emit("{ .reg .pred p; .reg .b32 round; mov.u32 round, 0; again%u:",
	     label);
	body();
	emit("setp.eq.u32 p, round, 0; mov.u32 round, 1; @p bra again%u; }",
	     label);
}

/* One instruction may reach the stack in one lane, and the heap in the next. */
static void use_own_memory(void)
{
	static const char *const places[][2] = {
		{ ".global", "own" },
		{ "", "own" },
		{ ".local", "local" },
		{ "", "at" },
	};
	const struct width *width = &widths[below(COUNT(widths))];
	const char *const *place = places[below(is_light ? 2 : COUNT(places))];

	emit("cvta.local.u64 at, local; selp.b64 at, at, own, r1_%u;",
	     below(REGISTERS));
	transfer(below(2), place[0], width, place[1],
		 width->size * below(32 / width->size));
}

/* There is an array for each size. Addresses have junk above their 32 bits. */
static void use_shared_memory(void)
{
	const struct width *width = &widths[below(COUNT(widths))];

	emit("mov.u32 i, shared; mad.lo.u32 i, id, %u, i;", width->size);
	if (below(2))
		emit("add.u32 i, i, 0x80000000; add.u32 i, i, 0x80000000;");
	transfer(below(2), ".shared", width, "i", width->size * MOST_THREADS);
}

static void add_atomically(void)
{
	unsigned int x = below(REGISTERS), bits = 32 << below(2);

	if (below(2)) {
		static const char *const kinds[] = { "add.u", "add.u", "add.f",
						     "max.s" };

		emit("atom.%s%u r%u_%u, [own], r%u_%u;",
		     kinds[below(COUNT(kinds))], bits, bits, x, bits,
		     below(REGISTERS));
		return;
	}
	emit("and.b32 i, r32_%u, 15; mad.wide.u32 at, i, 8, counters;", x);
	emit("red.global.add.u%u [at+%u], r%u_%u;", bits, 4 * (bits - 32), bits,
	     below(REGISTERS));
}

static void statements(int depth);

/* Leaves the outcome in p, which the next jump alone may need. */
static void test(void)
{
	int bits;

	spell("setp", "", NULL);
	spell("eq|ne|lt|le|gt|ge", ".", NULL);
	spell(SIM_INTEGERS "|u32|s32|f32|f64", ".", &bits);
	(void)fputs(" p", out);
	operand(bits, false);
	operand(bits, false);
	emit(";");
	if (!below(3))
		operation();
	if (!below(4))
		emit("xor.pred p, p, 0; not.pred p, p;");
}

static void branch(int depth)
{
	unsigned int label = names++;

	emit("{ .reg .pred p;");
	test();
	emit(below(2) ? "@p bra else%u;" : "@!p bra then%u; bra else%u;", label,
	     label);
	emit("then%u:", label);
	if (!below(4))
		emit("mov.pred r1_%u, p;", below(REGISTERS));
	statements(depth);
	emit("bra end%u; else%u:", label, label);
	if (below(2))
		statements(depth);
	emit("end%u: }", label);
}

static void loop(int depth)
{
	unsigned int label = names++;

	emit("{ .reg .pred p; .reg .b32 left; and.b32 left, r32_%u, 3;",
	     below(REGISTERS));
	emit("again%u:", label);
	statements(depth);
	if (below(2)) {
		test();
		emit("@p bra end%u;", label);
	}
	emit("sub.s32 left, left, 1; setp.ge.s32 p, left, 0;");
	emit("@p bra again%u; end%u: }", label, label);
}

/* As a compiler writes a switch: halves, and then single cases. */
static void search(const char *type, unsigned int label, int low, int high)
{
	unsigned int upper = names++;
	int middle = (low + high) / 2;

	if (high - low > 3) {
		bool is_strict = below(2);

		emit("setp.%s.%s p, key, %d; @p bra upper%u;",
		     is_strict ? "gt" : "ge", type, middle - is_strict, upper);
		if (!below(4))
			emit("setp.lt.%s p, r%s_%u, 2; @p bra end%u;", type,
			     type + 1, below(REGISTERS), label);
		search(type, label, low, middle);
		emit("upper%u:", upper);
		search(type, label, middle, high);
		return;
	}
	for (int value = low; value < high; value++)
		emit("setp.eq.%s p, key, %d; @p bra case%u_%u;", type, value,
		     label, below(3));
	emit("bra end%u;", label);
}

static void choose(int depth)
{
	static const char *const types[] = { "s16", "u16", "s32", "u32",
					     "s64" };
	const char *type = types[below(COUNT(types))], *bits = type + 1;
	unsigned int label = names++;

	emit("{ .reg .pred p; .reg .b%s key; and.b%s key, r%s_%u, 31;", bits,
	     bits, bits, below(REGISTERS));
	emit("add.%s key, key, -8;", type);
	if (!below(4))
		emit("@r1_%u xor.b%s key, key, 1 << (%s - 1);",
		     below(REGISTERS), bits, bits);
	if (below(3)) {
		search(type, label, -(int)below(5), 8 + (int)below(12));
	} else {
		emit("list%u: .branchtargets case%u_0, case%u_1, case%u_2;",
		     label, label, label, label);
		emit("rem.u32 i, r32_%u, 3; brx.idx i, list%u;",
		     below(REGISTERS), label);
	}
	for (int i = 0; i < 3; i++) {
		emit("case%u_%d:", label, i);
		statements(depth + 1);
		if (below(3))
			emit("bra end%u;", label);
	}
	emit("end%u: }", label);
}

static void call(void)
{
	emit("{ .param .b64 result, first; .reg .b64 callee, other;");
	emit("st.param.b64 [first], r64_%u;", below(REGISTERS));
	if (below(2)) {
		emit("call (result), f%u, (first, table, counters, own);",
		     below(function));
	} else {
		emit("mov.u64 callee, f0; mov.u64 other, f%d;", function - 1);
		emit("selp.b64 callee, callee, other, r1_%u;",
		     below(REGISTERS));
		emit("shape: .callprototype (.param .b64 _) _ (.param .b64 _, "
		     ".reg .b64 _, .reg .b64 _, .reg .b64 _);");
		emit("call (result), callee, (first, table, counters, own), "
		     "shape;");
	}
	emit("ld.param.b64 r64_%u, [result]; }", below(REGISTERS));
}

static void statement(int depth)
{
	static void (*const simple[])(void) = {
		operation,   operation,	     operation, operation,
		operation,   operation,	     chain,	chain,
		tangle,	     tangle,	     tangle,	copy_across_label,
		mix_uniform, add_atomically,
	};
	static void (*const accesses[])(void) = {
		read_table,	read_table,	   read_fixed_address,
		use_own_memory, use_shared_memory,
	};
	static void (*const nested[])(int) = { branch, branch, loop, choose };
	unsigned int kind = below(16);

	if (kind < 3 && depth < DEEPEST) {
		nested[below(COUNT(nested))](depth + 1);
	} else if (kind == 3) {
		reload(below(REGISTERS));
	} else if (kind == 4 && function && !is_light && depth < DEEPEST) {
		call();
	} else if (kind == 5) {
		(void)fprintf(out, "@r1_%u ", below(REGISTERS));
		operation();
	} else if (kind == 6) {
		accesses[below(COUNT(accesses))]();
	} else if (kind == 7 || kind == 8) {
		twice(accesses[below(COUNT(accesses))]);
	} else {
		simple[below(COUNT(simple))]();
	}
}

/* Most results are overwritten soon, so they go into a sum first. */
static void statements(int depth)
{
	for (unsigned int i = 1 + below(4); i; i--)
		statement(depth);
	for (int i = 0; i < REGISTERS; i++)
		if (!depth || !below(3))
			emit("mad.lo.u64 sum, sum, 0x1f3, r64_%d;"
			     "mad.wide.u32 sum, r32_%d, 0x10001, sum;"
			     "selp.u32 i, 1, 7, r1_%d; mad.wide.u16 i, r16_%d, "
			     "9, i;"
			     "mad.wide.u32 sum, i, 5, sum;",
			     i, i, i, i);
}

static void begin_body(void)
{
	emit(".reg .pred r1_<%d>; .reg .b16 r16_<%d>;", REGISTERS, REGISTERS);
	emit(".reg .b32 r32_<%d>, id, i, salt;", REGISTERS);
	emit(".reg .b64 r64_<%d>, at, sum, local;", REGISTERS);
	if (!is_light)
		emit(".local .align 16 .b8 array[32]; mov.u64 local, array;");
	emit(".reg .b32 block, x, y, z; mov.u32 id, %%tid.x;");
	emit("mov.u32 x, %%ctaid.x; mov.u32 y, %%ctaid.y; mov.u32 z, "
	     "%%ctaid.z;");
	emit("add.u32 block, x, y; add.u32 block, block, z;");
	emit("add.u32 salt, block, id;");
	for (unsigned int i = 0; i < REGISTERS; i++) {
		reload(i);
		emit("setp.lt.s32 r1_%u, r32_%u, 32;", i, i);
		if (!is_light)
			emit("st.local.u64 [local+%u], r64_%u;", 8 * i, i);
	}
}

static void define_function(void)
{
	emit(".func (.param .b64 sent) f%d(.param .b64 given, .reg .b64 table, "
	     ".reg .b64 counters, .reg .b64 own) {",
	     function);
	begin_body();
	emit("ld.param.b64 sum, [given];");
	statements(0);
	emit("st.param.b64 [sent], sum; @r1_0 ret;");
	statements(0);
	emit("st.param.b64 [sent], sum; ret; }");
}

/* Lanes meet at the same instructions, at different depths. */
static void define_recursion(void)
{
	emit(".func (.reg .b32 sum) descend(.reg .b32 n) { .reg .pred p;");
	emit(".reg .b32 less; mov.u32 sum, 1; setp.eq.u32 p, n, 0; @p bra "
	     "out;");
	emit("sub.u32 less, n, 1; call (sum), descend, (less);");
	emit("out: mad.lo.u32 sum, sum, 3, n; }");
}

static void exchange(void)
{
	unsigned int x = below(REGISTERS), y = below(REGISTERS);

	emit("shfl.sync.up.b32 r32_%u|r1_%u, r32_%u, %u, 0, -1;", x, y, y,
	     below(5));
	emit("vote.sync.ballot.b32 r32_%u, r1_%u, -1;", y, x);
	emit("bar.red.popc.u32 i, 0, r1_%u; add.u32 r32_%u, r32_%u, i;", x, x,
	     x);
	emit("ld.shared.u32 r32_%u, [shared+%d]; bar.sync 0;", y,
	     4 * MOST_THREADS);
}

/* The second time round, all of the lanes' addresses slide together. */
static void fault_in_a_run(void)
{
	unsigned int size = 4 << below(2), kind = below(3);
	int wrong = below(3) ? 8 * TABLE_WORDS - 31 * size : size / 2;

	emit("{ .reg .pred p; .reg .b32 round; mov.u32 round, 0; bad:");
	emit("mov.u32 i, %%ntid.x; sub.u32 i, 32, i; add.u32 i, i, id;");
	emit("mad.wide.u32 at, i, %u, table; mad.wide.u32 at, round, %d, at;",
	     size, wrong);
	emit(kind == 0 ? "ld.u%u sum, [at];" :
	     kind == 1 ? "st.u%u [at], sum;" :
			 "red.add.u%u [at], 1;",
	     8 * size);
	emit("setp.eq.u32 p, round, 0; mov.u32 round, 1; @p bra bad; }");
}

/* The second time round, a store begins inside and ends outside. */
static void fault_by_overhang(void)
{
	emit("{ .reg .pred p; .reg .b32 round; mov.u32 round, 0; bad:");
	emit("mov.u64 at, odd; mad.wide.u32 at, round, 8, at; st.global.u64 "
	     "[at], 0;");
	emit("setp.eq.u32 p, round, 0; mov.u32 round, 1; @p bra bad; }");
}

/* The second time round, one address is misaligned or just outside. */
static void fault_in_one_lane(void)
{
	const struct width *width = &widths[2 + below(COUNT(widths) - 2)];
	unsigned int size = width->size;
	int wrong = below(3) ? 8 * TABLE_WORDS : below(2) ? 1 : -(int)size;

	emit("{ .reg .pred p, q; .reg .b32 round; mov.u32 round, 0; bad:");
	emit("mad.wide.u32 at, id, %u, table; mov.u32 i, %%ctaid.x;", size);
	emit("setp.eq.u32 p, id, %u; setp.eq.and.u32 p, i, 0, p;",
	     5 * below(2));
	emit("setp.ne.u32 q, round, 0; and.pred p, p, q;");
	emit("add.s64 sum, table, %d; selp.b64 at, sum, at, p;", wrong);
	transfer(below(2), ".global", width, "at", 0);
	emit("mov.u32 round, 1; @!q bra bad; }");
}

static void define_kernel(bool faults)
{
	static void (*const bad[])(
		void) = { fault_in_one_lane, fault_in_one_lane, fault_in_a_run,
			  fault_in_a_run, fault_by_overhang };

	emit(".visible .entry k(.param .u64 p0, .param .u64 p1) {");
	emit(".reg .b64 table, counters, own; ld.param.u64 table, [p0];");
	emit(".reg .b32 unit, count; mov.u32 unit, %%smid;");
	begin_body();
	emit("ld.param.u64 counters, [p1]; add.u32 count, count, unit;");
	emit("add.u32 count, count, 1; cvt.u64.u32 sum, count;");
	emit("mad.lo.u32 i, block, %d, id;", MOST_THREADS);
	emit("mad.wide.u32 own, i, %d, counters; add.u64 own, own, %d;",
	     OWN_BYTES, COUNTER_BYTES);
	if (!is_light)
		emit("and.b32 i, r32_0, 3; call (r32_0), descend, (i);");
	for (int i = 0; i < (is_light ? 4 : 24); i++) {
		statements(0);
		if (!below(8))
			exchange();
	}
	emit("st.global.u64 [own+32], sum;");
	/* Of lanes that have drifted apart, any could be the first to fault. */
	if (faults) {
		emit("bar.sync 0;");
		bad[below(COUNT(bad))]();
	}
	emit("}");
}

char *random_kernel(uint64_t seed, bool faults)
{
	char *text = NULL;
	size_t size;

	out = open_memstream(&text, &size);
	if (!out)
		return NULL;
	state = ~seed;
	names = 0;
	is_light = seed % 4 == 3;
	emit(".version 8.3\n.target sm_%d\n.address_size 64",
	     seed % 2 ? 90 : 60);
	emit(".shared .align 16 .b8 shared[%d];", 32 * MOST_THREADS);
	emit(".const .align 16 .u64 fixed[2] = { %" PRIu64 ", %" PRIu64 " };",
	     interesting(), interesting());
	emit(".global .align 8 .b8 odd[12];");
	define_recursion();
	for (function = 0; function < FUNCTIONS; function++)
		define_function();
	define_kernel(faults);
	return fclose(out) ? NULL : text;
}

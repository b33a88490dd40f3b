/* Finds the form that an opcode and its modifiers belong to. */
#include "src/sim/decode/decoder.h"

#define MAX_WORDS 12
#define MAX_SPELLING 128

struct spelling {
	struct ptx_token opcode, modifiers[MAX_WORDS];
	enum ptx_type types[MAX_WORDS];
	unsigned int modifier_count, type_count;
};

/*
 * What ptxas demands of .target and .version for these opcodes ("" is any),
 * with a modifier or a type from each list of words.
 */
static const struct requirement {
	const char *opcodes, *words;
	unsigned int target, version;
} requirements[] = {
	{ "ld|st|atom|red", "weak|relaxed|acquire|release|acq_rel", 70, 60 },
	{ "ld", "nc", 32, 31 },
	{ "", "mmio", 70, 82 },
	{ "", "b128", 70, 83 },
	{ "", "cluster|shared::cluster", 90, 78 },
	{ "", "shared::cta", 20, 78 },
	{ "",
	  "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|"
	  "L1::no_allocate",
	  70, 74 },
	{ "", "L2::64B|L2::128B", 75, 74 },
	{ "", "L2::256B|L2::cache_hint", 80, 74 },
	{ "cvta|isspacep", "param", 70, 77 },
	{ "alloca|stacksave|stackrestore", "", 52, 73 },
	{ "cp|mbarrier", "", 80, 70 },
	{ "mbarrier", "parity", 80, 71 },
	{ "mbarrier", "try_wait", 90, 78 },
	{ "", "bulk|expect_tx", 90, 80 },
	{ "atom|red", "and|or|xor|min|max b64|u64|s64", 32, 31 },
	{ "atom|red", "cta|gpu|sys|f64", 60, 50 },
	{ "atom|red", "f16x2", 60, 62 },
	{ "atom|red", "f16|b16", 70, 63 },
	{ "fence|match", "", 70, 60 },
	{ "nanosleep", "", 70, 62 },
	{ "activemask", "", 30, 62 },
	{ "shfl|vote", "sync", 30, 60 },
	{ "bar", "warp", 30, 60 },
	{ "bar|barrier", "cta", 20, 78 },
	{ "barrier|brx|fns", "", 30, 60 },
	{ "redux", "", 80, 70 },
	{ "elect", "", 90, 80 },
	{ "", "cc u64|s64", 20, 43 },
	{ "shf", "", 32, 31 },
	{ "lop3", "", 50, 43 },
	{ "dp4a|dp2a", "", 61, 50 },
	{ "bmsk|szext", "", 70, 76 },
	{ "", "u16x2|s16x2", 90, 80 },
	{ "min|max", "relu", 90, 80 },
	{ "add|sub|mul|fma|set|setp", SIM_F16S, 53, 42 },
	{ "neg", SIM_F16S, 53, 60 },
	{ "abs", SIM_F16S, 53, 65 },
	{ "ex2", SIM_F16S, 75, 70 },
	{ "tanh", "", 75, 70 },
	{ "min|max", "NaN|" SIM_F16S, 80, 70 },
	{ "", "relu|tf32|" SIM_BF16S, 80, 70 },
	{ "add|sub|mul|set|setp|ex2|tanh", SIM_BF16S, 90, 78 },
	{ "cvt", "f16x2", 80, 70 },
	{ "cvt", "bf16 f16|f64|u16|s16|u32|s32|u64|s64", 90, 78 },
	{ "cvt", "tf32 rn|rz", 90, 78 },
	{ "cvt", "satfinite", 70, 81 },
};

/* A list ends at a space, a question mark or the end of the string. */
bool sim_list_has(const char *list, const char *word, size_t length)
{
	for (;;) {
		size_t span = 0;

		while (list[span] > ' ' && list[span] != '|' &&
		       list[span] != '?')
			span++;
		if (span == length && !memcmp(list, word, length))
			return true;
		if (list[span] != '|')
			return false;
		list += span + 1;
	}
}

static const char *next_list(const char *list)
{
	list = strchrnul(list, ' ');
	return *list ? list + 1 : list;
}

static bool types_fit(const char *lists, const struct spelling *spelling)
{
	for (unsigned int i = 0; i < spelling->type_count; i++) {
		const char *name = ptx_types[spelling->types[i]].name;

		if (!sim_list_has(lists, name, strlen(name)))
			return false;
		lists = next_list(lists);
	}
	return !*lists;
}

/* Modifiers come in any order, and each takes one list. */
static bool modifiers_fit(const char *lists, const struct spelling *spelling)
{
	unsigned int taken = 0;

	for (; *lists; lists = next_list(lists)) {
		unsigned int i = 0;

		while (i < spelling->modifier_count &&
		       (taken >> i & 1 ||
			!sim_list_has(lists, spelling->modifiers[i].text,
				      spelling->modifiers[i].length)))
			i++;
		if (i < spelling->modifier_count)
			taken |= 1U << i;
		else if (strchrnul(lists, ' ')[-1] != '?')
			return false;
	}
	return taken == (1U << spelling->modifier_count) - 1;
}

static bool split(struct spelling *spelling, const char *text)
{
	const char *dot = strchrnul(text, '.');

	spelling->opcode =
		(struct ptx_token){ .text = text, .length = dot - text };
	spelling->modifier_count = spelling->type_count = 0;
	for (unsigned int count = 0; *dot; count++) {
		struct ptx_token word = { .kind = PTX_DOTTED, .text = dot + 1 };

		if (count == MAX_WORDS)
			return false;
		dot = strchrnul(word.text, '.');
		word.length = dot - word.text;
		/* A block is its own cluster, so these change nothing. */
		if (sim_list_has("shared::cta|shared::cluster|param::entry|"
				 "param::func",
				 word.text, word.length))
			word.length = strcspn(word.text, ":");
		if (ptx_token_type(&word))
			spelling->types[spelling->type_count++] =
				ptx_token_type(&word);
		else
			spelling->modifiers[spelling->modifier_count++] = word;
	}
	return true;
}

static const struct sim_form *find_form(const struct sim_decoder *decoder,
					const struct spelling *spelling)
{
	for (size_t i = 0; i < decoder->form_count; i++) {
		const struct sim_form *form = &decoder->forms[i];

		if (sim_list_has(form->opcodes, spelling->opcode.text,
				 spelling->opcode.length) &&
		    types_fit(form->types, spelling) &&
		    modifiers_fit(form->modifiers, spelling))
			return form;
	}
	return NULL;
}

static bool has_word_of(const char *list, const char *text)
{
	for (;;) {
		size_t length = strcspn(text, ".");

		if (sim_list_has(list, text, length))
			return true;
		if (!text[length])
			return false;
		text += length + 1;
	}
}

static bool applies(const struct requirement *rule, const char *text)
{
	if (*rule->opcodes &&
	    !sim_list_has(rule->opcodes, text, strcspn(text, ".")))
		return false;
	for (const char *list = rule->words; *list; list = next_list(list))
		if (!has_word_of(list, text))
			return false;
	return true;
}

static void describe(struct sim_mnemonic *mnemonic,
		     const struct spelling *spelling)
{
	static const char *const words[] = {
#define X(word) #word,
		SIM_WORDS(X)
#undef X
	};

	if (spelling->type_count) {
		mnemonic->type = mnemonic->second_type = spelling->types[0];
		mnemonic->last_type = spelling->types[spelling->type_count - 1];
	}
	if (spelling->type_count > 1)
		mnemonic->second_type = spelling->types[1];
	for (unsigned int i = 0; i < spelling->modifier_count; i++) {
		const struct ptx_token *modifier = &spelling->modifiers[i];

		if (ptx_token_space(modifier))
			mnemonic->space = ptx_token_space(modifier);
		for (int word = 0; word < SIM_WORD_COUNT; word++)
			mnemonic->has[word] |=
				ptx_token_is(modifier, words[word]);
	}
	for (size_t i = 0; i < sizeof(requirements) / sizeof(*requirements);
	     i++) {
		const struct requirement *rule = &requirements[i];

		if (!applies(rule, mnemonic->text))
			continue;
		mnemonic->min_target =
			SIM_MAX(mnemonic->min_target, rule->target);
		mnemonic->min_version =
			SIM_MAX(mnemonic->min_version, rule->version);
	}
}

const struct sim_mnemonic *sim_find_mnemonic(struct sim_decoder *decoder,
					     const char *text, size_t length)
{
	struct sim_program *program = decoder->program;
	struct sim_mnemonic *mnemonic =
		ptx_table_get(&program->mnemonics, text, length);
	struct spelling spelling;
	void **slot;

	if (mnemonic)
		return mnemonic;
	mnemonic = ptx_allocated(
		&decoder->parser,
		sim_program_alloc(program, sizeof(*mnemonic) + length + 1));
	if (!mnemonic)
		return NULL;
	mnemonic->text = memcpy(mnemonic + 1, text, length);
	if (!split(&spelling, mnemonic->text))
		return NULL;
	mnemonic->form = find_form(decoder, &spelling);
	if (!mnemonic->form)
		return NULL;
	describe(mnemonic, &spelling);
	slot = ptx_allocated(
		&decoder->parser,
		ptx_table_slot(&program->mnemonics, mnemonic->text, length));
	if (slot)
		*slot = mnemonic;
	return mnemonic;
}

static bool is_unsynchronised(const struct sim_mnemonic *mnemonic)
{
	return mnemonic->form->traits & SIM_EXCHANGES && !HAS(mnemonic, sync);
}

static void check_target(struct sim_decoder *decoder,
			 const struct sim_mnemonic *mnemonic)
{
	const struct ptx_module *module = &decoder->symbol->unit->module;
	struct ptx_parser *parser = &decoder->parser;
	unsigned int line = decoder->place.line;

	if (module->target < mnemonic->min_target)
		ptx_fail_at(parser, line, "'%s' needs .target sm_%u or later",
			    mnemonic->text, mnemonic->min_target);
	else if (module->version < mnemonic->min_version)
		ptx_fail_at(parser, line, "'%s' needs .version %u.%u or later",
			    mnemonic->text, mnemonic->min_version / 10,
			    mnemonic->min_version % 10);
	else if (module->target >= 70 && module->version >= 64 &&
		 is_unsynchronised(mnemonic))
		ptx_fail_at(parser, line, "'%s' needs .sync from sm_70 on",
			    mnemonic->text);
}

const struct sim_mnemonic *sim_read_mnemonic(struct sim_decoder *decoder,
					     const struct ptx_token *opcode)
{
	struct ptx_parser *parser = &decoder->parser;
	const struct ptx_token *token = &parser->token;
	size_t length = SIM_MIN(opcode->length, MAX_SPELLING);
	const struct sim_mnemonic *mnemonic = NULL;
	char text[MAX_SPELLING];

	memcpy(text, opcode->text, length);
	for (;
	     token->kind == PTX_DOTTED && length + token->length < sizeof(text);
	     ptx_advance(parser)) {
		memcpy(text + length, token->text - 1, token->length + 1);
		length += token->length + 1;
	}
	if (decoder->symbol->unit->is_runtime ||
	    !ptx_token_is(opcode, "runtime"))
		mnemonic = sim_find_mnemonic(decoder, text, length);
	if (mnemonic)
		check_target(decoder, mnemonic);
	else
		ptx_fail_at(parser, opcode->line,
			    "the instruction '%.*s' is invalid, or the "
			    "simulator lacks it",
			    (int)length, text);
	return parser->status ? NULL : mnemonic;
}

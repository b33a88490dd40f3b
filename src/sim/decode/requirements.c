/* The .target and the .version that each instruction needs. */
#include "src/sim/decode/decoder.h"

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
	{ "", "bulk|expect_tx|complete_tx|tensormap", 90, 80 },
	{ "cp", "bulk shared::cta global mbarrier::complete_tx::bytes", 90,
	  86 },
	{ "mbarrier", "relaxed arrive|arrive_drop|test_wait|try_wait", 90, 86 },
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
	{ "cvt", "satfinite f16|bf16|f16x2|bf16x2|tf32 f32", 70, 81 },
	{ "cvt", "e4m3x2|e5m2x2", 89, 78 },
	{ "cvt", "pack", 72, 65 },
	{ "cvt", "u2|s2|u4|s4", 75, 65 },
	{ "atom|red", "v2|v4|v8", 90, 81 },
	{ "ld|st", "v8 b32|u32|s32|f32", 100, 88 },
	{ "ld|st", "v4 b64|u64|s64|f64", 100, 88 },
	{ "membar|fence", "proxy", 60, 75 },
	{ "fence", "async|mbarrier_init", 90, 80 },
	{ "griddepcontrol", "", 90, 78 },
	{ "createpolicy|applypriority|discard", "", 80, 74 },
	{ "pmevent", "mask", 20, 30 },
	{ "ldmatrix", "", 75, 65 },
	{ "movmatrix", "", 75, 78 },
	{ "stmatrix", "", 90, 78 },
	{ "mma", "", 70, 64 },
	{ "mma", "m16n8k8|m8n8k16|m8n8k32", 75, 65 },
	{ "mma", "b1", 75, 70 },
	{ "mma", "f64|m16n8k16|m16n8k32|m16n8k64|m16n8k128|m16n8k256", 80, 70 },
	{ "mma", "and", 80, 71 },
	{ "mma", "f64 m16n8k#", 90, 78 },
	{ "mma", "e4m3|e5m2", 89, 84 },
	{ "mma", "e4m3|e5m2 f16|m16n8k16", 89, 87 },

	/* What the simulator lacks */
	{ "wmma", "", 70, 60 },
	{ "mma", "sp|sp::ordered_metadata", 80, 71 },
	{ "wgmma|setmaxnreg", "", 90, 80 },
	{ "mapa|getctarank", "", 90, 78 },
	{ "st|red", "async", 90, 81 },
	{ "multimem", "", 90, 81 },
	{ "tensormap", "", 90, 83 },
	{ "fence", "tensormap::generic", 90, 83 },
	{ "st", "bulk", 100, 86 },
	{ "fma", "oob", 90, 81 },
	{ "lop3", "and|or", 70, 82 },
	{ "atom", "b128", 90, 83 },
	{ "min|max", "xorsign", 86, 72 },
	{ "tcgen05|clusterlaunchcontrol", "", 100, 86 },
	{ "", "f32x2", 100, 86 },
	{ "add|sub|fma", "f32 f16|bf16", 100, 86 },
	{ "cvt", "rn|rz satfinite tf32", 100, 86 },
};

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

static bool applies(const struct requirement *rule, const char *text,
		    size_t opcode_length)
{
	if (*rule->opcodes && !sim_list_has(rule->opcodes, text, opcode_length))
		return false;
	for (const char *list = rule->words; *list; list = sim_next_list(list))
		if (!has_word_of(list, text))
			return false;
	return true;
}

void sim_find_requirements(struct sim_mnemonic *mnemonic)
{
	size_t opcode_length = strcspn(mnemonic->text, ".");

	for (size_t i = 0; i < sizeof(requirements) / sizeof(*requirements);
	     i++) {
		const struct requirement *rule = &requirements[i];

		if (!applies(rule, mnemonic->text, opcode_length))
			continue;
		mnemonic->min_target =
			SIM_MAX(mnemonic->min_target, rule->target);
		mnemonic->min_version =
			SIM_MAX(mnemonic->min_version, rule->version);
	}
}

static bool is_unsynchronised(const struct sim_mnemonic *mnemonic)
{
	return mnemonic->form->traits & SIM_EXCHANGES && !HAS(mnemonic, sync);
}

void sim_require(struct sim_decoder *decoder, const char *what,
		 unsigned int target, unsigned int version)
{
	const struct ptx_module *module = &decoder->symbol->unit->module;
	struct ptx_parser *parser = &decoder->parser;
	unsigned int line = decoder->place.line;

	if (module->target < target)
		ptx_fail_at(parser, line, "'%s' needs .target sm_%u or later",
			    what, target);
	else if (module->version < version)
		ptx_fail_at(parser, line, "'%s' needs .version %u.%u or later",
			    what, version / 10, version % 10);
}

void sim_check_target(struct sim_decoder *decoder,
		      const struct sim_mnemonic *mnemonic)
{
	const struct ptx_module *module = &decoder->symbol->unit->module;
	struct ptx_parser *parser = &decoder->parser;
	unsigned int line = decoder->place.line;

	sim_require(decoder, mnemonic->text, mnemonic->min_target,
		    mnemonic->min_version);
	if (module->target == 89 && module->version < 81 &&
	    has_word_of("e4m3x2|e5m2x2", mnemonic->text))
		ptx_fail_at(parser, line, "'%s' needs .version 8.1 on sm_89",
			    mnemonic->text);
	else if (mnemonic->form->traits & SIM_NEEDS_SPECIFIC_TARGET &&
		 !module->target_suffix)
		ptx_fail_at(parser, line,
			    "'%s' needs a .target with a suffix, as in sm_90a",
			    mnemonic->text);
	else if (module->target >= 70 && module->version >= 64 &&
		 is_unsynchronised(mnemonic))
		ptx_fail_at(parser, line, "'%s' needs .sync from sm_70 on",
			    mnemonic->text);
}

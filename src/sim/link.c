/* Turns PTX modules into a program, step by step. */
#include <errno.h>
#include <stdlib.h>

#include "src/fatbin/fatbin.h"
#include "src/sim/decode/decoder.h"

/*
 * A few bytes can ask for a large parameter or a long branch table, over and
 * over. Compilers' output needs less than one slot or instruction a byte.
 */
#define LEAST_ALLOWANCE (1 << 21)
#define ALLOWANCE_PER_BYTE 2

/* What a driver links in. Only this module may use the "runtime" opcode. */
static const char runtime_text[] =
	".version 6.0\n"
	".target sm_30\n"
	".address_size 64\n"
	".shared .align 16 .b8 " SIM_RESERVED_SHARED "[1024];\n"
	".weak .func (.reg .b64 p) malloc(.reg .b64 size)\n"
	"{ runtime.malloc p, size; }\n"
	".weak .func free(.reg .b64 p)\n"
	"{ runtime.free p; }\n"
	".weak .func (.reg .b32 n) vprintf(.reg .b64 text, .reg .b64 list)\n"
	"{ runtime.vprintf n, text, list; }\n"
	".weak .func __assertfail(.reg .b64 text, .reg .b64 file,\n"
	"	.reg .b32 line, .reg .b64 function, .reg .b64 width)\n"
	"{ runtime.assert text, file, line, function; }\n";

/* The PTX version that introduced a target, or 0 if there is no such target. */
static unsigned int first_version_with(unsigned int target)
{
	static const uint8_t versions[] = {
		[10] = 10,  [11] = 10,	[12] = 12,  [13] = 12,	[20] = 20,
		[21] = 20,  [30] = 30,	[32] = 40,  [35] = 31,	[37] = 41,
		[50] = 40,  [52] = 41,	[53] = 42,  [60] = 50,	[61] = 50,
		[62] = 50,  [70] = 60,	[72] = 61,  [75] = 63,	[80] = 70,
		[86] = 71,  [87] = 74,	[88] = 73,  [89] = 78,	[90] = 78,
		[100] = 86, [101] = 86, [103] = 88, [110] = 90, [120] = 87,
		[121] = 88,
	};

	return target < sizeof(versions) ? versions[target] : 0;
}

static void check_header(struct sim_program *program,
			 const struct sim_unit *unit)
{
	const struct ptx_module *module = &unit->module;
	unsigned int needed = first_version_with(module->target);

	if (program->newest_version &&
	    module->version > program->newest_version)
		sim_link_error(
			program, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, unit,
			module->version_line,
			"unsupported .version %u.%u; the newest is %u.%u",
			module->version / 10, module->version % 10,
			program->newest_version / 10,
			program->newest_version % 10);
	else if (!fatbin_runs_on(module->target, module->target_suffix,
				 program->arch))
		sim_link_error(
			program, CUDA_ERROR_INVALID_PTX, unit,
			module->target_line,
			".target sm_%u%.1s cannot run on this sm_%u device",
			module->target, &module->target_suffix, program->arch);
	else if (!needed || module->target < 20)
		sim_link_error(program, CUDA_ERROR_INVALID_PTX, unit,
			       module->target_line, "unsupported .target sm_%u",
			       module->target);
	else if (module->version < needed)
		sim_link_error(program, CUDA_ERROR_INVALID_PTX, unit,
			       module->target_line,
			       ".target sm_%u needs .version %u.%u or later",
			       module->target, needed / 10, needed % 10);
	/* ptxas takes 64 if none is stated, and GCC's mkoffload counts on it.
	 */
	else if (module->states_address_size && module->address_size != 64)
		sim_link_error(program, CUDA_ERROR_INVALID_PTX, unit,
			       module->address_size_line,
			       "only .address_size 64 is supported");
}

/* NVIDIA's assembler refuses other bytes even in a comment. */
static void check_ascii(struct sim_program *program,
			const struct sim_unit *unit)
{
	const char *text = unit->module.text;
	unsigned int line = 1;
	size_t at = 0;

	while (at < unit->module.size && !(text[at] & 0x80))
		at++;
	if (at == unit->module.size)
		return;
	while (at--)
		line += text[at] == '\n';
	sim_link_error(program, CUDA_ERROR_INVALID_PTX, unit, line,
		       "a character is not ASCII");
}

static void add_unit(struct sim_program *program,
		     const struct sim_source *source, bool is_runtime)
{
	struct sim_unit *unit = &program->units[program->unit_count];
	char *name = sim_program_alloc(program, strlen(source->name) + 1);
	struct ptx_diagnostic error;
	int status;

	if (!name)
		return;
	program->unit_count++;
	unit->name = memcpy(name, source->name, strlen(source->name) + 1);
	unit->is_runtime = is_runtime;
	status =
		ptx_parse(&unit->module, source->text, source->size, 1, &error);
	if (status) {
		sim_link_error(program,
			       status == -ENOMEM ? CUDA_ERROR_OUT_OF_MEMORY :
						   CUDA_ERROR_INVALID_PTX,
			       unit, error.line, "%s", error.message);
		return;
	}
	check_header(program, unit);
	check_ascii(program, unit);
	program->allowance += ALLOWANCE_PER_BYTE * source->size;
	if (!is_runtime && unit->module.target < program->oldest_target)
		program->oldest_target = unit->module.target;
	unit->symbols = sim_program_alloc(
		program, unit->module.item_count * sizeof(struct sim_symbol *));
	unit->uses = sim_program_alloc(program, unit->module.item_count);
}

static void place_function(struct sim_program *program,
			   struct sim_symbol *symbol)
{
	struct sim_function *function =
		sim_program_alloc(program, sizeof(*function));
	struct sim_function **entry =
		ptx_append(&program->functions, &program->function_count,
			   sizeof(struct sim_function *));

	if (!function || !entry) {
		sim_link_error(program, CUDA_ERROR_OUT_OF_MEMORY, NULL, 0,
			       "out of memory");
		return;
	}
	function->name = symbol->item->name;
	function->unit = symbol->unit;
	symbol->function = function;
	symbol->address =
		SIM_CODE_BASE + SIM_CODE_STRIDE * (program->function_count - 1);
	/* A kernel has an address, but a call cannot go there. */
	if (symbol->item->kind == PTX_FUNC)
		*entry = function;
}

static bool is_managed(const struct sim_symbol *symbol)
{
	return symbol->item->kind == PTX_VARIABLE && symbol->item->managed &&
	       symbol->item->defined;
}

static void borrow(struct sim_symbol *symbol, struct sim_region *region)
{
	symbol->region = region;
	symbol->address = region->base;
	symbol->borrowed = true;
}

/* The first twin to link hands its managed variables over. */
static void lend_managed(struct sim_program *program)
{
	struct sim_managed *managed = program->managed;

	for (struct sim_symbol *symbol = program->symbols; symbol;
	     symbol = symbol->next) {
		struct sim_region **entry;
		char *name;

		if (!is_managed(symbol) || symbol->borrowed)
			continue;
		name = strdup(symbol->item->name);
		entry = name ? ptx_append(&managed->regions, &managed->count,
					  sizeof(struct sim_region *)) :
			       NULL;
		if (!entry) {
			free(name);
			sim_link_error(program, CUDA_ERROR_OUT_OF_MEMORY, NULL,
				       0, "out of memory");
			return;
		}
		*entry = symbol->region;
		symbol->region->name = name;
		symbol->region->owner = NULL;
		symbol->borrowed = true;
	}
}

static void place_symbols(struct sim_program *program)
{
	const struct sim_managed *managed = program->managed;
	size_t borrowed = 0;

	for (struct sim_symbol *symbol = program->symbols;
	     symbol && !program->status; symbol = symbol->next) {
		if (managed && borrowed < managed->count && is_managed(symbol))
			borrow(symbol, managed->regions[borrowed++]);
		else if (symbol->item->kind == PTX_VARIABLE)
			sim_place_variable(program, symbol);
		else if (symbol->item->defined && !symbol->item->alias_of)
			place_function(program, symbol);
	}
}

static void decode_symbols(struct sim_program *program)
{
	for (struct sim_symbol *symbol = program->symbols;
	     symbol && !program->status; symbol = symbol->next)
		if (symbol->item->body.end && !symbol->borrowed)
			sim_decode(program, symbol);
}

CUresult sim_link(struct sim_program *program, const struct sim_source *sources,
		  size_t count)
{
	static const struct sim_source runtime = {
		.name = "the driver",
		.text = runtime_text,
		.size = sizeof(runtime_text) - 1
	};

	program->last_symbol = &program->symbols;
	program->oldest_target = program->arch;
	program->shared_end = SIM_SPACE_START;
	program->allowance = LEAST_ALLOWANCE;
	program->units = sim_program_alloc(
		program, (count + 1) * sizeof(*program->units));
	for (size_t i = 0; i <= count && !program->status; i++)
		add_unit(program, i < count ? &sources[i] : &runtime,
			 i == count);
	if (!program->status)
		sim_resolve_symbols(program);
	place_symbols(program);
	decode_symbols(program);
	if (!program->status)
		sim_check_symbols(program);
	if (!program->status && program->managed)
		lend_managed(program);
	return program->status;
}

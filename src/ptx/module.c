/* The top level of a module. */
#include <errno.h>
#include <stdlib.h>

#include "src/ptx/parser.h"

struct source_file {
	uint32_t number;
	const char *name;
};

static size_t token_offset(const struct ptx_module *module,
			   const struct ptx_parser *parser)
{
	return parser->token_start - module->text;
}

static size_t consumed_offset(const struct ptx_module *module,
			      const struct ptx_parser *parser)
{
	return parser->previous_end - module->text;
}

/* Reads up to four digits at *@at in the token, and moves past them. */
static unsigned int small_number(const struct ptx_token *token, size_t *at)
{
	unsigned int value = 0;

	while (*at < token->length && value < 1000 && token->text[*at] >= '0' &&
	       token->text[*at] <= '9')
		value = value * 10 + token->text[(*at)++] - '0';
	return value;
}

static void parse_version(struct ptx_module *module, struct ptx_parser *parser)
{
	const struct ptx_token *token = &parser->token;
	size_t at = 0;

	module->version = 10 * small_number(token, &at);
	if (token->kind == PTX_FLOAT64 && at + 2 == token->length &&
	    token->text[at++] == '.')
		module->version += small_number(token, &at);
	else
		ptx_fail_expected(parser, "a version such as 6.0");
	module->version_number.start = token_offset(module, parser);
	ptx_advance(parser);
	module->version_number.end = consumed_offset(module, parser);
}

static void parse_target(struct ptx_module *module, struct ptx_parser *parser)
{
	const struct ptx_token *token = &parser->token;

	do {
		size_t at =
			token->length > 3 && !memcmp(token->text, "sm_", 3) ?
				3 :
			token->length > 8 &&
					!memcmp(token->text, "compute_", 8) ?
				8 :
				0;

		if (at) {
			module->target = small_number(token, &at);
			if (at < token->length)
				module->target_suffix = token->text[at];
		}
		module->debug |= ptx_token_is(token, "debug");
		if (!ptx_accept(parser, PTX_NAME))
			ptx_fail_expected(parser, "a target such as sm_75");
	} while (ptx_accept(parser, ','));
	if (!module->target)
		ptx_fail_at(parser, module->target_line,
			    ".target names no architecture such as sm_75");
}

static void parse_header(struct ptx_module *module, struct ptx_parser *parser)
{
	module->version_line = parser->token.line;
	module->version_offset = token_offset(module, parser);
	if (!ptx_accept_dotted(parser, "version")) {
		/* This says more than a complaint about the first token. */
		parser->status = 0;
		ptx_fail(parser, "not PTX: it does not begin with .version");
	}
	parse_version(module, parser);

	module->target_line = parser->token.line;
	if (!ptx_accept_dotted(parser, "target"))
		ptx_fail_expected(parser, ".target");
	parse_target(module, parser);

	module->address_size = 32;
	module->address_size_line = module->target_line;
	if (ptx_at_dotted(parser, "address_size")) {
		module->address_size_line = parser->token.line;
		module->states_address_size = true;
		ptx_advance(parser);
		module->address_size = ptx_expect_integer(parser, 64);
		if (module->address_size != 32 && module->address_size != 64)
			ptx_fail_at(parser, module->address_size_line,
				    ".address_size must be 32 or 64");
	}
}

static void remember_file(struct ptx_module *module, struct ptx_parser *parser,
			  uint32_t number, const struct ptx_token *name)
{
	struct source_file *file = ptx_allocated(
		parser, ptx_arena_alloc(&module->arena, sizeof(*file)));
	void **slot;

	if (!file)
		return;
	file->number = number;
	file->name = ptx_allocated(
		parser,
		ptx_arena_string(&module->arena, name->text, name->length));
	slot = ptx_allocated(parser, ptx_table_slot(&module->files,
						    (char *)&file->number,
						    sizeof(number)));
	if (slot)
		*slot = file;
}

/* .file number ["folder"] "name" [, time, size] */
static void parse_file(struct ptx_module *module, struct ptx_parser *parser)
{
	uint32_t number = ptx_expect_integer(parser, UINT32_MAX);

	if (parser->token.kind != PTX_STRING)
		ptx_fail_expected(parser, "a file name");
	for (; parser->token.kind == PTX_STRING; ptx_advance(parser))
		remember_file(module, parser, number, &parser->token);
	while (ptx_accept(parser, ','))
		ptx_expect_integer(parser, UINT64_MAX);
}

static void skip_pragma(struct ptx_parser *parser)
{
	do {
		if (!ptx_accept(parser, PTX_STRING))
			ptx_fail_expected(parser, "a string");
	} while (ptx_accept(parser, ','));
	ptx_expect(parser, ';');
}

static void skip_section(struct ptx_module *module, struct ptx_parser *parser)
{
	bool has_strings = ptx_at_dotted(parser, "debug_str");
	struct ptx_range body;

	if (!ptx_accept(parser, PTX_DOTTED) && !ptx_accept(parser, PTX_NAME))
		ptx_fail_expected(parser, "a section name");
	body.start = token_offset(module, parser);
	if (parser->token.kind == '{')
		ptx_skip_braces(parser);
	else
		ptx_fail_expected(parser, "'{'");
	body.end = consumed_offset(module, parser);
	if (has_strings && !module->string_section.end)
		module->string_section = body;
}

/* Items move as their array grows, so the table holds index + 1. */
static struct ptx_item *item_at(const struct ptx_module *module, void *value)
{
	return value ? &module->items[(uintptr_t)value - 1] : NULL;
}

static void add_item(struct ptx_module *module, struct ptx_parser *parser,
		     const struct ptx_item *item)
{
	struct ptx_item *added, *known;
	void **slot;

	if (parser->status)
		return;
	added = ptx_allocated(parser,
			      PTX_APPEND(module->items, module->item_count));
	slot = ptx_allocated(parser, ptx_table_slot(&module->names, item->name,
						    strlen(item->name)));
	if (!added || !slot)
		return;
	*added = *item;
	known = item_at(module, *slot);
	if (known)
		added->known_from = known->known_from;
	if (known && known->defined && item->defined)
		ptx_fail_at(parser, item->line,
			    "'%.80s' is already defined on line %u", item->name,
			    known->line);
	else if (!known || item->defined)
		*slot = (void *)(uintptr_t)module->item_count;
}

static uint32_t parse_block_shape(struct ptx_parser *parser, uint32_t shape[3])
{
	shape[0] = ptx_expect_integer(parser, 1024);
	for (int i = 1; i < 3; i++)
		shape[i] = ptx_accept(parser, ',') ?
				   ptx_expect_integer(parser, 1024) :
				   1;
	return shape[0] * shape[1] * shape[2];
}

static bool accept_tuning_hint(struct ptx_parser *parser)
{
	static const char *const hints[] = {
		"noreturn",	     "maxnreg",		"minnctapersm",
		"maxnctapersm",	     "explicitcluster", "maxclusterrank",
		"reqnctapercluster", "abi_preserve",	"abi_preserve_control",
		"blocksareclusters",
	};

	for (size_t i = 0; i < sizeof(hints) / sizeof(*hints); i++) {
		if (!ptx_accept_dotted(parser, hints[i]))
			continue;
		while (ptx_accept(parser, PTX_INTEGER))
			ptx_accept(parser, ',');
		return true;
	}
	return false;
}

static void parse_function(struct ptx_module *module, struct ptx_parser *parser,
			   struct ptx_item *item)
{
	uint32_t shape[3];

	item->name = ptx_parse_signature(parser, &item->signature);
	item->known_from = consumed_offset(module, parser);
	if (item->kind == PTX_ENTRY && item->signature.result_count)
		ptx_fail_at(parser, item->line, "a kernel has no result");
	while (parser->token.kind == PTX_DOTTED) {
		if (ptx_accept_dotted(parser, "maxntid"))
			item->max_threads = parse_block_shape(parser, shape);
		else if (ptx_accept_dotted(parser, "reqntid"))
			parse_block_shape(parser, item->required_block);
		else if (ptx_accept_dotted(parser, "pragma"))
			skip_pragma(parser);
		else if (!accept_tuning_hint(parser))
			break;
	}
	if (parser->token.kind == '{') {
		item->defined = true;
		item->body.start = token_offset(module, parser);
		item->body_line = parser->token.line;
		ptx_skip_braces(parser);
		item->body.end = consumed_offset(module, parser);
		if (item->linkage == PTX_EXTERN)
			ptx_fail_at(parser, item->line,
				    "'%.80s' is .extern but has a body",
				    item->name);
	} else if (!ptx_accept(parser, ';')) {
		ptx_fail_expected(parser, "'{' or ';'");
	}
	item->text.end = consumed_offset(module, parser);
	add_item(module, parser, item);
}

static void skip_initialiser(const struct ptx_module *module,
			     struct ptx_parser *parser, struct ptx_item *item)
{
	const struct ptx_token *token = &parser->token;

	item->body.start = token_offset(module, parser);
	item->body_line = token->line;
	if (token->kind == '{')
		ptx_skip_braces(parser);
	else
		do
			ptx_advance(parser);
		while (token->kind != PTX_END && token->kind != ',' &&
		       token->kind != ';' &&
		       (token->kind != PTX_DOTTED || ptx_token_type(token)));
	item->body.end = consumed_offset(module, parser);
}

static void parse_variables(struct ptx_module *module,
			    struct ptx_parser *parser, struct ptx_item *item)
{
	size_t first = module->item_count;

	item->kind = PTX_VARIABLE;
	item->defined = item->linkage != PTX_EXTERN;
	item->managed = ptx_parse_specifiers(parser, &item->variable);
	do {
		ptx_parse_declarator(parser, &item->variable);
		item->name = item->variable.name;
		item->body = (struct ptx_range){ 0 };
		if (ptx_accept(parser, '='))
			skip_initialiser(module, parser, item);
		item->known_from = consumed_offset(module, parser);
		add_item(module, parser, item);
	} while (ptx_accept(parser, ','));
	ptx_expect(parser, ';');
	for (size_t i = first; i < module->item_count; i++)
		module->items[i].text.end = consumed_offset(module, parser);
}

/* .alias declared_function, defined_function; */
static void parse_alias(struct ptx_module *module, struct ptx_parser *parser)
{
	unsigned int line = parser->token.line;
	const char *name = ptx_expect_name(parser);
	struct ptx_item *alias = item_at(
		module, ptx_table_get(&module->names, name, strlen(name)));

	if (!alias || alias->kind != PTX_FUNC || alias->defined) {
		ptx_fail_at(parser, line,
			    "the alias '%.80s' must be a function that is "
			    "declared and not defined",
			    name);
		return;
	}
	ptx_expect(parser, ',');
	alias->alias_of = ptx_expect_name(parser);
	alias->defined = true;
	ptx_expect(parser, ';');
}

static enum ptx_linkage parse_linkage(struct ptx_parser *parser)
{
	static const char *const names[] = {
		[PTX_VISIBLE] = "visible",
		[PTX_WEAK] = "weak",
		[PTX_COMMON] = "common",
		[PTX_EXTERN] = "extern",
	};

	for (int linkage = PTX_VISIBLE; linkage <= PTX_EXTERN; linkage++)
		if (ptx_accept_dotted(parser, names[linkage]))
			return linkage;
	return PTX_INTERNAL;
}

static void parse_item(struct ptx_module *module, struct ptx_parser *parser)
{
	struct ptx_item item = {
		.line = parser->token.line,
		.text.start = token_offset(module, parser),
	};

	item.linkage = parse_linkage(parser);
	if (ptx_accept_dotted(parser, "func")) {
		item.kind = PTX_FUNC;
		parse_function(module, parser, &item);
	} else if (ptx_accept_dotted(parser, "entry")) {
		item.kind = PTX_ENTRY;
		parse_function(module, parser, &item);
	} else if (ptx_token_space(&parser->token)) {
		parse_variables(module, parser, &item);
	} else {
		ptx_fail_expected(parser, "a function or a variable");
	}
}

static void parse_statement(struct ptx_module *module,
			    struct ptx_parser *parser)
{
	if (ptx_accept_dotted(parser, "file"))
		parse_file(module, parser);
	else if (ptx_accept_dotted(parser, "section"))
		skip_section(module, parser);
	else if (ptx_accept_dotted(parser, "pragma"))
		skip_pragma(parser);
	else if (ptx_accept_dotted(parser, "alias"))
		parse_alias(module, parser);
	else if (ptx_accept_dotted(parser, "loc"))
		ptx_skip_location(parser);
	else if (!ptx_accept(parser, ';'))
		parse_item(module, parser);
}

int ptx_parse(struct ptx_module *module, const char *text, size_t size,
	      unsigned int first_line, struct ptx_diagnostic *error)
{
	size_t mark =
		size >= 3 && !memcmp(text, PTX_BYTE_ORDER_MARK, 3) ? 3 : 0;
	struct ptx_parser parser;

	if (size > PTX_MAX_TEXT) {
		*module = (struct ptx_module){ 0 };
		*error = (struct ptx_diagnostic){
			first_line, "the module is larger than 1 GiB"
		};
		return -EINVAL;
	}
	*module = (struct ptx_module){ .text = text, .size = size };
	ptx_parser_start(&parser, text + mark, size - mark, first_line,
			 &module->arena, error);
	parse_header(module, &parser);
	while (parser.token.kind != PTX_END)
		parse_statement(module, &parser);
	if (parser.status)
		ptx_release(module);
	return parser.status;
}

void ptx_release(struct ptx_module *module)
{
	free(module->items);
	ptx_table_release(&module->names);
	ptx_table_release(&module->files);
	ptx_table_release(&module->string_labels);
	ptx_arena_release(&module->arena);
	*module = (struct ptx_module){ 0 };
}

const struct ptx_item *ptx_find(const struct ptx_module *module,
				const char *name, size_t length)
{
	return item_at(module, ptx_table_get(&module->names, name, length));
}

const char *ptx_file_name(const struct ptx_module *module, uint32_t number)
{
	const struct source_file *file =
		ptx_table_get(&module->files, (char *)&number, sizeof(number));

	return file ? file->name : NULL;
}

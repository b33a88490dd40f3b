/* Types, variables and function signatures. */
#include <stdio.h>
#include <stdlib.h>

#include "src/ptx/parser.h"

#define MAX_ALIGN (1U << 30)
#define MAX_RANGE (1U << 30)

const struct ptx_type_info ptx_types[PTX_TYPE_COUNT] = {
	[PTX_NO_TYPE] = { "", 0, 0 },
#define X(name, spelling, size, class) [PTX_##name] = { spelling, size, class },
	PTX_TYPES(X)
#undef X
};

const char *const ptx_space_names[PTX_SPACE_COUNT] = { [PTX_GENERIC] =
							       "generic",
#define X(name, spelling) [PTX_##name] = (spelling),
						       PTX_SPACES(X)
#undef X
};

enum ptx_type ptx_token_type(const struct ptx_token *token)
{
	if (token->kind == PTX_DOTTED)
		for (int type = PTX_NO_TYPE + 1; type < PTX_TYPE_COUNT; type++)
			if (ptx_token_is(token, ptx_types[type].name))
				return type;
	return PTX_NO_TYPE;
}

enum ptx_space ptx_token_space(const struct ptx_token *token)
{
	if (token->kind == PTX_DOTTED)
		for (int space = PTX_REG; space < PTX_SPACE_COUNT; space++)
			if (ptx_token_is(token, ptx_space_names[space]))
				return space;
	return PTX_GENERIC;
}

static uint32_t parse_alignment(struct ptx_parser *parser)
{
	uint32_t align = ptx_expect_integer(parser, MAX_ALIGN);

	if (!align || (align & (align - 1)))
		ptx_fail(parser, "alignment %u is not a power of two", align);
	return align;
}

/* What follows .ptr describes the target, not the parameter. */
static void skip_pointer_attributes(struct ptx_parser *parser)
{
	if (ptx_token_space(&parser->token))
		ptx_advance(parser);
	if (ptx_accept_dotted(parser, "align"))
		parse_alignment(parser);
}

static bool parse_managed(struct ptx_parser *parser)
{
	ptx_expect(parser, '(');
	if (!ptx_accept_dotted(parser, "managed"))
		ptx_fail_expected(parser, ".managed");
	ptx_expect(parser, ')');
	return true;
}

bool ptx_parse_specifiers(struct ptx_parser *parser,
			  struct ptx_variable *variable)
{
	const struct ptx_token *token = &parser->token;
	bool managed = false;

	*variable = (struct ptx_variable){ .name = "", .lanes = 1 };
	variable->space = ptx_token_space(token);
	if (!variable->space)
		ptx_fail_expected(parser, "a state space");
	ptx_advance(parser);
	while (token->kind == PTX_DOTTED) {
		if (!variable->type && (variable->type = ptx_token_type(token)))
			ptx_advance(parser);
		else if (ptx_accept_dotted(parser, "align"))
			variable->align = parse_alignment(parser);
		else if (ptx_accept_dotted(parser, "v2"))
			variable->lanes = 2;
		else if (ptx_accept_dotted(parser, "v4"))
			variable->lanes = 4;
		else if (ptx_accept_dotted(parser, "ptr"))
			skip_pointer_attributes(parser);
		else if (ptx_accept_dotted(parser, "attribute"))
			managed = parse_managed(parser);
		else if (ptx_accept_dotted(parser, "texref") ||
			 ptx_accept_dotted(parser, "surfref") ||
			 ptx_accept_dotted(parser, "samplerref"))
			variable->type = PTX_B64; /* an opaque handle */
		else
			break;
	}
	if (!variable->type)
		ptx_fail_expected(parser, "a type");
	if (!variable->align)
		variable->align =
			ptx_types[variable->type].size * variable->lanes;
	return managed;
}

static void parse_dimensions(struct ptx_parser *parser,
			     struct ptx_variable *variable)
{
	uint64_t rows = 1;

	while (ptx_accept(parser, '[')) {
		uint64_t count = 0;

		if (variable->rank || parser->token.kind != ']')
			count = ptx_parse_constant(parser).bits;
		ptx_expect(parser, ']');
		if (!variable->rank++)
			rows = count;
		else if (__builtin_mul_overflow(variable->row, count,
						&variable->row))
			variable->row = UINT64_MAX;
		if (variable->rank > PTX_MAX_DIMENSIONS)
			ptx_fail(parser, "an array has more than %d dimensions",
				 PTX_MAX_DIMENSIONS);
	}
	if (__builtin_mul_overflow(variable->row, rows, &variable->size) ||
	    variable->size > PTX_MAX_OBJECT || variable->row > PTX_MAX_OBJECT)
		ptx_fail(parser, "'%.80s' is larger than 1 TiB",
			 variable->name);
}

void ptx_parse_declarator(struct ptx_parser *parser,
			  struct ptx_variable *variable)
{
	variable->name = ptx_expect_name(parser);
	variable->row = ptx_types[variable->type].size * variable->lanes;
	variable->rank = variable->range = 0;
	if (ptx_accept(parser, '<')) {
		variable->range = ptx_expect_integer(parser, MAX_RANGE);
		ptx_expect(parser, '>');
	}
	parse_dimensions(parser, variable);
}

static struct ptx_variable *parse_parameters(struct ptx_parser *parser,
					     uint32_t *count_out)
{
	struct ptx_variable *list = NULL, *kept;
	size_t count = 0;

	*count_out = 0;
	if (!ptx_accept(parser, '(') || ptx_accept(parser, ')'))
		return NULL;
	do {
		struct ptx_variable *param =
			ptx_allocated(parser, PTX_APPEND(list, count));

		if (!param)
			break;
		if (!ptx_at_dotted(parser, "param") &&
		    !ptx_at_dotted(parser, "reg"))
			ptx_fail_expected(parser, ".param or .reg");
		ptx_parse_specifiers(parser, param);
		ptx_parse_declarator(parser, param);
		if (count > PTX_MAX_PARAMS)
			ptx_fail(parser, "more than %d parameters",
				 PTX_MAX_PARAMS);
	} while (ptx_accept(parser, ','));
	ptx_expect(parser, ')');
	kept = ptx_allocated(
		parser, ptx_arena_alloc(parser->arena, count * sizeof(*list)));
	if (kept && list) {
		memcpy(kept, list, count * sizeof(*list));
		*count_out = count;
	}
	free(list);
	return kept;
}

const char *ptx_parse_signature(struct ptx_parser *parser,
				struct ptx_signature *signature)
{
	const char *name;

	signature->results = parse_parameters(parser, &signature->result_count);
	name = ptx_expect_name(parser);
	signature->params = parse_parameters(parser, &signature->param_count);
	return name;
}

static bool is_float(const struct ptx_variable *variable)
{
	return ptx_types[variable->type].class == 'f';
}

static bool lists_match(const struct ptx_variable *a,
			const struct ptx_variable *b, uint32_t count)
{
	for (; count; count--, a++, b++) {
		if (a->size != b->size || !a->rank != !b->rank)
			return false;
		if (ptx_types[a->type].size != ptx_types[b->type].size ||
		    is_float(a) != is_float(b))
			return false;
	}
	return true;
}

bool ptx_signatures_match(const struct ptx_signature *a,
			  const struct ptx_signature *b)
{
	return a->result_count == b->result_count &&
	       a->param_count == b->param_count &&
	       lists_match(a->results, b->results, a->result_count) &&
	       lists_match(a->params, b->params, a->param_count);
}

static void print_list(FILE *out, const struct ptx_variable *list,
		       uint32_t count)
{
	fputc('(', out);
	for (uint32_t i = 0; i < count; i++) {
		const struct ptx_type_info *type = &ptx_types[list[i].type];

		fputs(i ? ", " : "", out);
		if (list[i].rank)
			fprintf(out, ".%s[%.0llu]", type->name,
				(unsigned long long)list[i].size / type->size);
		else
			fprintf(out, ".%s", type->name);
	}
	fputc(')', out);
}

char *ptx_signature_format(char *buffer, size_t size, const char *name,
			   const struct ptx_signature *signature)
{
	FILE *out = fmemopen(buffer, size, "w");

	if (!out) {
		snprintf(buffer, size, "%s", name);
		return buffer;
	}
	if (signature->result_count) {
		print_list(out, signature->results, signature->result_count);
		fputc(' ', out);
	}
	fputs(name, out);
	print_list(out, signature->params, signature->param_count);
	fclose(out);
	buffer[size - 1] = '\0';
	return buffer;
}

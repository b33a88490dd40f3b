/* Finds the names that a body or an initialiser mentions. */
#include "src/ptx/parser.h"

/* Moves past braces, labels, guards and the opcode, to the operands. */
static void skip_statement_head(struct ptx_parser *parser)
{
	for (;;) {
		if (ptx_at_dotted(parser, "loc") ||
		    ptx_at_dotted(parser, "file")) {
			ptx_skip_line(parser);
		} else if (ptx_accept(parser, '@')) {
			ptx_accept(parser, '!');
			ptx_accept(parser, PTX_NAME);
		} else if (ptx_accept(parser, PTX_NAME)) {
			if (!ptx_accept(parser, ':'))
				return;
		} else if (!ptx_accept(parser, '{') &&
			   !ptx_accept(parser, '}')) {
			return;
		}
	}
}

int ptx_visit_references(const struct ptx_module *module,
			 const struct ptx_item *item, ptx_visitor *visit,
			 void *context)
{
	struct ptx_diagnostic ignored;
	struct ptx_parser parser;
	int result = 0;

	if (item->alias_of)
		return visit(context, item->alias_of, strlen(item->alias_of));
	ptx_parser_start(&parser, module->text + item->body.start,
			 item->body.end - item->body.start, item->body_line,
			 NULL, &ignored);
	if (item->kind != PTX_VARIABLE)
		skip_statement_head(&parser);
	while (!result && parser.token.kind != PTX_END) {
		struct ptx_token token = parser.token;

		ptx_advance(&parser);
		if (token.kind == ';')
			skip_statement_head(&parser);
		else if (token.kind == PTX_NAME && token.text[0] != '%')
			result = visit(context, token.text, token.length);
	}
	return result;
}

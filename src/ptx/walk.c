#include "src/ptx/walk.h"

static void start(struct ptx_walk *walk, const char *text, size_t size,
		  unsigned int line, enum ptx_place place)
{
	walk->place = place;
	ptx_parser_start(&walk->parser, text, size, line, NULL, &walk->error);
}

void ptx_walk_module(struct ptx_walk *walk, const struct ptx_module *module)
{
	start(walk, module->text + module->version_offset,
	      module->size - module->version_offset, module->version_line,
	      PTX_AT_START);
}

void ptx_walk_tail(struct ptx_walk *walk, const struct ptx_module *module)
{
	size_t offset = module->version_offset;
	unsigned int line = module->version_line;

	if (module->item_count) {
		const struct ptx_item *last =
			&module->items[module->item_count - 1];

		line = last->line;
		for (offset = last->text.start; offset < last->text.end;
		     offset++)
			line += module->text[offset] == '\n';
	}
	start(walk, module->text + offset, module->size - offset, line,
	      PTX_AT_START);
}

void ptx_walk_item(struct ptx_walk *walk, const struct ptx_module *module,
		   const struct ptx_item *item)
{
	start(walk, module->text + item->text.start,
	      item->text.end - item->text.start, item->line, PTX_AT_START);
}

void ptx_walk_body(struct ptx_walk *walk, const struct ptx_module *module,
		   const struct ptx_item *item)
{
	start(walk, module->text + item->body.start,
	      item->body.end - item->body.start, item->body_line,
	      item->kind == PTX_VARIABLE ? PTX_IN_OPERANDS : PTX_AT_START);
}

void ptx_walk_operand(struct ptx_walk *walk, const struct ptx_operand *operand)
{
	start(walk, operand->text.start,
	      operand->text.end - operand->text.start, 1, PTX_IN_OPERANDS);
}

static enum ptx_place after_directive_token(const struct ptx_token *token)
{
	switch (token->kind) {
	case ';':
	case '{':
	case '}':
		return PTX_AT_START;
	case '=':
		return PTX_IN_OPERANDS;
	case PTX_DOTTED:
		return ptx_token_is(token, "target") ? PTX_IN_TARGET :
						       PTX_IN_DIRECTIVE;
	default:
		return PTX_IN_DIRECTIVE;
	}
}

static enum ptx_place after_first_token(struct ptx_token *token, int next_kind)
{
	switch (token->kind) {
	case '@':
		return PTX_IN_GUARD;
	case ':':
		return PTX_AT_START;
	case PTX_NAME:
		token->kind = next_kind == ':' ? PTX_LABEL : PTX_KEYWORD;
		return next_kind == ':' ? PTX_AT_START : PTX_IN_OPERANDS;
	default:
		return after_directive_token(token);
	}
}

/* PTX reserves no words: only its place tells the opcode exit from exit(). */
static enum ptx_place classify(struct ptx_token *token, enum ptx_place place,
			       int next_kind)
{
	switch (place) {
	case PTX_IN_OPERANDS:
		if (next_kind == '(' && ptx_token_is(token, "generic"))
			token->kind = PTX_KEYWORD;
		return token->kind == ';' ? PTX_AT_START : place;
	case PTX_AT_START:
		return after_first_token(token, next_kind);
	case PTX_IN_GUARD:
		return token->kind == '!' ? place : PTX_AT_START;
	case PTX_IN_TARGET:
		if (token->kind != PTX_NAME)
			break;
		token->kind = PTX_KEYWORD;
		return next_kind == ',' ? place : PTX_IN_DIRECTIVE;
	case PTX_IN_DIRECTIVE:
		break;
	}
	return token->kind == ',' ? place : after_directive_token(token);
}

static bool begins_location(const struct ptx_token *token, int next_kind)
{
	return token->kind == PTX_DOTTED && next_kind == PTX_INTEGER &&
	       (ptx_token_is(token, "loc") || ptx_token_is(token, "file"));
}

bool ptx_next_token(struct ptx_walk *walk, struct ptx_token *token)
{
	struct ptx_parser *parser = &walk->parser;

	for (;;) {
		*token = parser->token;
		if (token->kind == PTX_END)
			return false;
		ptx_advance(parser);
		if (!begins_location(token, parser->token.kind))
			break;
		ptx_skip_location(parser);
	}
	walk->place = classify(token, walk->place, parser->token.kind);
	return true;
}

struct ptx_span ptx_token_span(const struct ptx_token *token)
{
	bool quoted = token->kind == PTX_STRING;

	return (struct ptx_span){ token->text -
					  (quoted || token->kind == PTX_DOTTED),
				  token->text + token->length + quoted };
}

struct ptx_span ptx_item_head(const struct ptx_module *module,
			      const struct ptx_item *item)
{
	struct ptx_token token;
	struct ptx_walk walk;
	struct ptx_span head;

	ptx_walk_item(&walk, module, item);
	if (item->linkage != PTX_INTERNAL)
		ptx_next_token(&walk, &token);
	head.start = head.end = walk.parser.token_start;
	while (ptx_next_token(&walk, &token) && token.kind != '{' &&
	       token.kind != '=' && token.kind != ';')
		head.end = ptx_token_span(&token).end;
	return head;
}

int ptx_visit_references(const struct ptx_module *module,
			 const struct ptx_item *item, ptx_visitor *visit,
			 void *context)
{
	struct ptx_token token;
	struct ptx_walk walk;
	int result = 0;

	if (item->alias_of)
		return visit(context, item->alias_of, strlen(item->alias_of));
	ptx_walk_body(&walk, module, item);
	while (!result && ptx_next_token(&walk, &token))
		if (token.kind == PTX_NAME && token.text[0] != '%')
			result = visit(context, token.text, token.length);
	return result;
}

static bool read_head(struct ptx_walk *walk, struct ptx_statement *statement)
{
	struct ptx_token *head = &statement->head;

	statement->guarded = false;
	while (ptx_next_token(walk, head)) {
		if (head->kind == PTX_KEYWORD || head->kind == PTX_DOTTED)
			return true;
		statement->guarded |= head->kind == '@';
	}
	return false;
}

/* The number of ".align 8" is no operand either. */
static void read_modifiers(struct ptx_walk *walk,
			   struct ptx_statement *statement,
			   struct ptx_token *token)
{
	bool declares = statement->head.kind == PTX_DOTTED;

	statement->modifier_count = 0;
	while (ptx_next_token(walk, token) &&
	       (token->kind == PTX_DOTTED ||
		(declares && token->kind == PTX_INTEGER)))
		if (token->kind == PTX_DOTTED &&
		    statement->modifier_count < PTX_MAX_MODIFIERS)
			statement->modifiers[statement->modifier_count++] =
				*token;
}

static int nesting(int kind)
{
	return (kind == '[' || kind == '(' || kind == '{') -
	       (kind == ']' || kind == ')' || kind == '}');
}

/* Starts at @token, and leaves there the token that follows the operand. */
static void read_operand(struct ptx_walk *walk, struct ptx_operand *operand,
			 struct ptx_token *token, bool takes_the_rest)
{
	int depth = 0;

	*operand = (struct ptx_operand){
		.text = ptx_token_span(token),
		.bracket = (char)(nesting(token->kind) > 0 ? token->kind : 0),
	};
	do {
		if (token->kind == PTX_NAME && !operand->name.kind)
			operand->name = *token;
		depth += nesting(token->kind);
		operand->text.end = ptx_token_span(token).end;
	} while (ptx_next_token(walk, token) && token->kind != ';' &&
		 (token->kind != ',' || depth || takes_the_rest));
}

bool ptx_next_statement(struct ptx_walk *walk, struct ptx_statement *statement)
{
	struct ptx_token token;
	unsigned int count = 0;

	if (!read_head(walk, statement))
		return false;
	read_modifiers(walk, statement, &token);
	while (token.kind != ';' && token.kind != PTX_END) {
		read_operand(walk, &statement->operands[count], &token,
			     count + 1 == PTX_MAX_OPERANDS);
		count++;
		if (token.kind == ',')
			ptx_next_token(walk, &token);
	}
	statement->operand_count = count;
	return true;
}

bool ptx_has_modifier(const struct ptx_statement *statement, const char *word)
{
	for (unsigned int i = 0; i < statement->modifier_count; i++)
		if (ptx_token_is(&statement->modifiers[i], word))
			return true;
	return false;
}

enum ptx_type ptx_statement_type(const struct ptx_statement *statement)
{
	enum ptx_type type = PTX_NO_TYPE;

	for (unsigned int i = 0; i < statement->modifier_count && !type; i++)
		type = ptx_token_type(&statement->modifiers[i]);
	return type;
}

static bool read_integer(struct ptx_parser *parser, uint64_t *value)
{
	struct ptx_constant constant = ptx_parse_constant(parser);

	*value = constant.bits;
	return !parser->status && constant.kind == PTX_INTEGER;
}

bool ptx_operand_integer(const struct ptx_operand *operand, uint64_t *value)
{
	struct ptx_walk walk;

	if (operand->name.kind)
		return false;
	ptx_walk_operand(&walk, operand);
	return read_integer(&walk.parser, value) &&
	       walk.parser.token.kind == PTX_END;
}

bool ptx_holds_string(const struct ptx_module *module,
		      const struct ptx_item *variable, const char *string)
{
	size_t size = strlen(string) + 1, count = 0;
	struct ptx_walk walk;
	uint64_t byte;

	if (variable->kind != PTX_VARIABLE)
		return false;
	ptx_walk_body(&walk, module, variable);
	if (!ptx_accept(&walk.parser, '{'))
		return false;
	do {
		if (count == size || !read_integer(&walk.parser, &byte) ||
		    byte != (unsigned char)string[count++])
			return false;
	} while (ptx_accept(&walk.parser, ','));
	/* An array is padded with zeros. */
	return count == size ||
	       (count + 1 == size && variable->variable.size == size);
}

void ptx_walk_comments(struct ptx_walk *walk, const char *text, size_t size)
{
	walk->parser = (struct ptx_parser){
		.next = text,
		.end = text + size,
		.line = 1,
		.error = &walk->error,
	};
}

bool ptx_next_comment(struct ptx_walk *walk, struct ptx_token *comment)
{
	ptx_advance_to_comment(&walk->parser);
	*comment = walk->parser.token;
	return comment->kind == PTX_COMMENT;
}

static void trim(struct ptx_span *text)
{
	while (text->start < text->end && ptx_is_blank(*text->start))
		text->start++;
	while (text->start < text->end && ptx_is_blank(text->end[-1]))
		text->end--;
}

bool ptx_comment_says(const struct ptx_token *comment, const char *words,
		      struct ptx_token *rest)
{
	struct ptx_span text = ptx_token_span(comment);

	text.end -= text.start[1] == '*' ? strlen("*/") : 0;
	text.start += strlen("//");
	for (trim(&text); *words; trim(&text)) {
		for (; *words && *words != ' '; words++)
			if (text.start == text.end || *text.start++ != *words)
				return false;
		if (text.start < text.end && !ptx_is_blank(*text.start))
			return false;
		words += *words == ' ';
	}
	*rest = *comment;
	rest->text = text.start;
	rest->length = text.end - text.start;
	return true;
}

bool ptx_heading_says(const struct ptx_module *module, const char *words)
{
	struct ptx_token comment, rest;
	struct ptx_walk walk;

	ptx_walk_comments(&walk, module->text, module->version_offset);
	while (ptx_next_comment(&walk, &comment))
		if (ptx_comment_says(&comment, words, &rest))
			return true;
	return false;
}

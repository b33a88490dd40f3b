/*
 * Reads PTX as tokens, statements or comments, so that no caller depends on how
 * a compiler lays its text out. edit.h changes what these walks find.
 *
 * A walk allocates nothing. A malformed token ends it, with @parser.status and
 * @error set.
 */
#ifndef PTX_WALK_H
#define PTX_WALK_H

#include "src/ptx/parser.h"

#define PTX_MAX_MODIFIERS 8
#define PTX_MAX_OPERANDS 6

/* Where in a statement the next token is. */
enum ptx_place {
	PTX_AT_START,
	PTX_IN_GUARD,
	PTX_IN_TARGET,
	PTX_IN_DIRECTIVE,
	PTX_IN_OPERANDS, /* of an instruction or an initialiser */
};

struct ptx_walk {
	struct ptx_parser parser;
	struct ptx_diagnostic error;
	enum ptx_place place;
};

/* A stretch of text; @end is one past the last byte. */
struct ptx_span {
	const char *start, *end;
};

/* An empty span. To replace it is to insert text. */
static inline struct ptx_span ptx_at(const char *place)
{
	return (struct ptx_span){ place, place };
}

struct ptx_operand {
	struct ptx_span text;
	char bracket;	       /* the '[', '(' or '{' that opens it, or 0 */
	struct ptx_token name; /* the first in it, or of kind PTX_END */
};

/* An instruction, or a declaration with its declarators for operands. */
struct ptx_statement {
	struct ptx_token head; /* a PTX_KEYWORD, or a PTX_DOTTED directive */
	bool guarded;
	/* Further modifiers are dropped; further operands join the last. */
	struct ptx_token modifiers[PTX_MAX_MODIFIERS];
	struct ptx_operand operands[PTX_MAX_OPERANDS];
	unsigned int modifier_count, operand_count;
};

/* Each of these starts a walk for ptx_next_token(). */
void ptx_walk_module(struct ptx_walk *walk, const struct ptx_module *module);
/* What follows the last function or variable. */
void ptx_walk_tail(struct ptx_walk *walk, const struct ptx_module *module);
void ptx_walk_item(struct ptx_walk *walk, const struct ptx_module *module,
		   const struct ptx_item *item);
/* A function's body, or a variable's initialiser. */
void ptx_walk_body(struct ptx_walk *walk, const struct ptx_module *module,
		   const struct ptx_item *item);
void ptx_walk_operand(struct ptx_walk *walk, const struct ptx_operand *operand);

/*
 * Passes over comments, .loc and .file. Opcodes, targets and generic() come as
 * PTX_KEYWORD, so that a PTX_NAME or PTX_LABEL is always the program's own
 * name, or a special register's.
 */
bool ptx_next_token(struct ptx_walk *walk, struct ptx_token *token);

/* For a function's body. Passes over labels and the braces of blocks. */
bool ptx_next_statement(struct ptx_walk *walk, struct ptx_statement *statement);
bool ptx_has_modifier(const struct ptx_statement *statement, const char *word);
/* The first type among the modifiers, or zero. */
enum ptx_type ptx_statement_type(const struct ptx_statement *statement);
/* Whether the operand is a literal or an expression, of integer type. */
bool ptx_operand_integer(const struct ptx_operand *operand, uint64_t *value);

/* Whether a variable is initialised with just @string and its NUL. */
bool ptx_holds_string(const struct ptx_module *module,
		      const struct ptx_item *variable, const char *string);

/* Starts a walk for ptx_next_comment(), in text that need not be a module. */
void ptx_walk_comments(struct ptx_walk *walk, const char *text, size_t size);
bool ptx_next_comment(struct ptx_walk *walk, struct ptx_token *comment);

/*
 * Whether the comment begins with @words, however it spaces them. If so, @rest
 * is what follows them, without the blanks around it.
 */
bool ptx_comment_says(const struct ptx_token *comment, const char *words,
		      struct ptx_token *rest);
/* Whether a comment before .version begins with @words. */
bool ptx_heading_says(const struct ptx_module *module, const char *words);

/* With the dot of a directive and the quotes of a string. */
struct ptx_span ptx_token_span(const struct ptx_token *token);
/* A declaration of @item, without its linkage and its ";". */
struct ptx_span ptx_item_head(const struct ptx_module *module,
			      const struct ptx_item *item);

typedef int ptx_visitor(void *context, const char *name, size_t length);

/**
 * ptx_visit_references() - report the names that an item mentions
 *
 * Calls @visit for each identifier among the operands of a body or in an
 * initialiser, and for the target of an alias. Opcodes and names that start
 * with "%" are left out; labels and local variables are not. Names are not
 * terminated and may repeat.
 *
 * Return: 0, or the first other value that @visit returned.
 */
int ptx_visit_references(const struct ptx_module *module,
			 const struct ptx_item *item, ptx_visitor *visit,
			 void *context);

#endif

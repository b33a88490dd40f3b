/*
 * Tokens and the productions that the top level and function bodies share.
 *
 * The first error sticks: it fills the diagnostic and ends the input, so
 * loops stop by themselves and callers test @status once.
 */
#ifndef PTX_PARSER_H
#define PTX_PARSER_H

#include <string.h>

#include "src/ptx/ptx.h"

/* A punctuator's kind is its character. */
enum ptx_token_kind {
	PTX_END,
	PTX_NAME = 256,
	PTX_DOTTED, /* a directive or modifier; its text omits the dot */
	PTX_INTEGER,
	PTX_FLOAT32, /* 0f3f800000 */
	PTX_FLOAT64, /* 0d3ff0000000000000 or 1.0 */
	PTX_STRING,  /* its text omits the quotes */
	/* Only the walks of walk.h give these. */
	PTX_KEYWORD,
	PTX_LABEL,   /* where it is defined */
	PTX_COMMENT, /* its text has the slashes */
};

struct ptx_token {
	int kind;
	unsigned int line;
	const char *text;
	size_t length;
	uint64_t bits; /* of a number */
};

struct ptx_parser {
	struct ptx_token token;
	const char *token_start, *previous_end;
	const char *next, *end;
	unsigned int line;
	int status; /* 0, -EINVAL or -ENOMEM */
	struct ptx_diagnostic *error;
	struct ptx_arena *arena; /* holds names and signatures */
};

/* For "%.*s", cut to a length that suits a message. */
#define PTX_QUOTE(token) \
	(int)((token).length < 80 ? (token).length : 80), (token).text

void ptx_parser_start(struct ptx_parser *parser, const char *text, size_t size,
		      unsigned int line, struct ptx_arena *arena,
		      struct ptx_diagnostic *error);
void ptx_advance(struct ptx_parser *parser);
/* Passes over tokens, to the next comment or the end. */
void ptx_advance_to_comment(struct ptx_parser *parser);
/* Drops the current token and the rest of its line. */
void ptx_skip_line(struct ptx_parser *parser);
/* Drops the operands of a .loc or a .file. */
void ptx_skip_location(struct ptx_parser *parser);
/* Drops everything from the current "{" to its partner. */
void ptx_skip_braces(struct ptx_parser *parser);

__attribute__((format(printf, 3, 4))) void
ptx_fail_at(struct ptx_parser *parser, unsigned int line, const char *format,
	    ...);
#define ptx_fail(parser, ...) \
	ptx_fail_at(parser, (parser)->token.line, __VA_ARGS__)
void ptx_fail_expected(struct ptx_parser *parser, const char *what);
/* Passes @pointer through; NULL fails the parser for lack of memory. */
void *ptx_allocated(struct ptx_parser *parser, void *pointer);

static inline bool ptx_is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool ptx_token_is(const struct ptx_token *token, const char *text)
{
	return token->length && token->text[0] == text[0] &&
	       token->length == strlen(text) &&
	       !memcmp(token->text, text, token->length);
}

static inline bool ptx_at_dotted(const struct ptx_parser *parser,
				 const char *word)
{
	return parser->token.kind == PTX_DOTTED &&
	       ptx_token_is(&parser->token, word);
}

/* Whether the token is a name other than that of PTX's one constant. */
static inline bool ptx_at_symbol(const struct ptx_parser *parser)
{
	return parser->token.kind == PTX_NAME &&
	       !ptx_token_is(&parser->token, "WARP_SZ");
}

bool ptx_accept(struct ptx_parser *parser, int kind);
bool ptx_accept_dotted(struct ptx_parser *parser, const char *word);
void ptx_expect(struct ptx_parser *parser, char punctuator);
uint64_t ptx_expect_integer(struct ptx_parser *parser, uint64_t max);
/* A copy of the name, or "" after an error. */
const char *ptx_expect_name(struct ptx_parser *parser);

/* What the current token names, or zero. */
enum ptx_type ptx_token_type(const struct ptx_token *token);
enum ptx_space ptx_token_space(const struct ptx_token *token);

/* ".global .align 8 .v2 .u32"; returns whether it is .managed. */
bool ptx_parse_specifiers(struct ptx_parser *parser,
			  struct ptx_variable *variable);
/* "name", "name<8>" or "name[2][3]", after the specifiers. */
void ptx_parse_declarator(struct ptx_parser *parser,
			  struct ptx_variable *variable);
/* "(results) name (parameters)"; returns the name. */
const char *ptx_parse_signature(struct ptx_parser *parser,
				struct ptx_signature *signature);

struct ptx_constant {
	int kind; /* PTX_INTEGER, PTX_FLOAT32 or PTX_FLOAT64 */
	bool is_unsigned;
	union {
		uint64_t bits;
		double real; /* of a PTX_FLOAT64 */
	};
};

/* A literal, or a constant expression with C's operators. */
struct ptx_constant ptx_parse_constant(struct ptx_parser *parser);

#endif

/* Constant expressions, by precedence climbing to a bounded depth. */
#include "src/ptx/parser.h"

static struct ptx_constant parse_binary(struct ptx_parser *parser, int lowest,
					int depth);

static struct ptx_constant parse_unary(struct ptx_parser *parser, int depth)
{
	struct ptx_constant value = { PTX_INTEGER, 0 };
	int kind = parser->token.kind;

	if (depth > PTX_MAX_NESTING) {
		ptx_fail(parser, "the expression nests more than %d deep",
			 PTX_MAX_NESTING);
	} else if (kind == PTX_INTEGER || kind == PTX_FLOAT32 ||
		   kind == PTX_FLOAT64) {
		value = (struct ptx_constant){ kind, parser->token.bits };
		ptx_advance(parser);
	} else if (ptx_accept(parser, '(')) {
		value = parse_binary(parser, 1, depth + 1);
		ptx_expect(parser, ')');
	} else if (ptx_accept(parser, '+')) {
		value = parse_unary(parser, depth + 1);
	} else if (ptx_accept(parser, '-')) {
		value = parse_unary(parser, depth + 1);
		if (value.kind == PTX_INTEGER)
			value.bits = -value.bits;
		else
			value.bits ^= 1ULL
				      << (value.kind == PTX_FLOAT32 ? 31 : 63);
	} else if (ptx_accept(parser, '~') || ptx_accept(parser, '!')) {
		value = parse_unary(parser, depth + 1);
		value.bits = kind == '~' ? ~value.bits : !value.bits;
	} else if (kind == PTX_NAME &&
		   ptx_token_is(&parser->token, "WARP_SZ")) {
		value.bits = 32;
		ptx_advance(parser);
	} else {
		ptx_fail_expected(parser, "a number");
	}
	return value;
}

static int precedence(int operation)
{
	static const char *const levels[] = {
		"|", "^", "&", "<>", "+-", "*/%",
	};

	if (operation == PTX_END || operation >= PTX_NAME)
		return 0;
	for (size_t i = 0; i < sizeof(levels) / sizeof(*levels); i++)
		if (strchr(levels[i], operation))
			return i + 1;
	return 0;
}

static uint64_t apply(struct ptx_parser *parser, int operation, uint64_t a,
		      uint64_t b)
{
	switch (operation) {
	case '|':
		return a | b;
	case '^':
		return a ^ b;
	case '&':
		return a & b;
	case '<':
		return a << (b & 63);
	case '>':
		return (int64_t)a >> (b & 63);
	case '+':
		return a + b;
	case '-':
		return a - b;
	case '*':
		return a * b;
	}
	if (!b) {
		ptx_fail(parser, "division by zero");
		return 0;
	}
	if (operation == '%')
		return a % b;
	return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static struct ptx_constant parse_binary(struct ptx_parser *parser, int lowest,
					int depth)
{
	struct ptx_constant left = parse_unary(parser, depth), right;
	int level;

	while ((level = precedence(parser->token.kind)) >= lowest) {
		int operation = parser->token.kind;

		ptx_advance(parser);
		if (operation == '<' || operation == '>')
			ptx_expect(parser, operation);
		right = parse_binary(parser, level + 1, depth + 1);
		if (left.kind != PTX_INTEGER || right.kind != PTX_INTEGER)
			ptx_fail(parser, "arithmetic on floating-point "
					 "constants is not supported");
		left.bits = apply(parser, operation, left.bits, right.bits);
	}
	return left;
}

struct ptx_constant ptx_parse_constant(struct ptx_parser *parser)
{
	return parse_binary(parser, 1, 0);
}

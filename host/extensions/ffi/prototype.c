/*
 * prototype: type NAME "(" ["void" | parameter {"," parameter}] ")" [";"]
 * parameter: ["out"] type [NAME] {"[" factor {"*" factor} "]"}
 * factor:    NUMBER | ["."] NAME
 */
#include "host/extensions/ffi/prototype.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define WORD_CHARACTERS \
	DIGITS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct word {
	const char *text;
	size_t length;
};

struct parser {
	const char *text, *at;
	struct ptxio_prototype *prototype;
	struct ptxio_error *error;
	/* A length may name a later parameter. */
	struct word names[PTXIO_HOST_MAX_ARGUMENTS];
	struct word factors[PTXIO_HOST_MAX_ARGUMENTS][PTXIO_MAX_FACTORS];
};

/* The kind is void, char, signed, unsigned or float. */
static const struct base {
	const char *name;
	char kind;
	unsigned char size;
} bases[] = {
	{ "void", 'v', 1 },	{ "char", 'c', 1 },	 { "int", 's', 4 },
	{ "float", 'f', 4 },	{ "double", 'f', 8 },	 { "bool", 'u', 1 },
	{ "_Bool", 'u', 1 },	{ "int8_t", 's', 1 },	 { "uint8_t", 'u', 1 },
	{ "int16_t", 's', 2 },	{ "uint16_t", 'u', 2 },	 { "int32_t", 's', 4 },
	{ "uint32_t", 'u', 4 }, { "int64_t", 's', 8 },	 { "uint64_t", 'u', 8 },
	{ "intptr_t", 's', 8 }, { "uintptr_t", 'u', 8 }, { "ssize_t", 's', 8 },
	{ "size_t", 'u', 8 },	{ "ptrdiff_t", 's', 8 }, { "off_t", 's', 8 },
	{ "time_t", 's', 8 },	{ "pid_t", 's', 4 },
};

struct type {
	struct base base;
	bool is_const, is_unsigned, is_signed, is_short, is_long, nullable;
	unsigned int stars;
};

static int refuse(const struct parser *parser, const char *why)
{
	return ptxio_fail(parser->error, -EINVAL, "'%s', at column %td: %s",
			  PTXIO_ESCAPED(parser->text),
			  parser->at - parser->text + 1, why);
}

static void skip_space(struct parser *parser)
{
	parser->at += strspn(parser->at, " \t\r\n");
}

static bool accept(struct parser *parser, char mark)
{
	bool found;

	skip_space(parser);
	found = *parser->at == mark;
	parser->at += found;
	return found;
}

static struct word peek_word(struct parser *parser)
{
	skip_space(parser);
	return (struct word){ parser->at, strspn(parser->at, WORD_CHARACTERS) };
}

static bool same(struct word a, struct word b)
{
	return a.length == b.length && !memcmp(a.text, b.text, a.length);
}

static bool accept_word(struct parser *parser, const char *wanted)
{
	struct word word = peek_word(parser);
	bool found = same(word, (struct word){ wanted, strlen(wanted) });

	parser->at += found ? word.length : 0;
	return found;
}

/* The word is empty if no name comes next. */
static struct word take_name(struct parser *parser)
{
	struct word word = peek_word(parser);

	if (strspn(word.text, DIGITS))
		word.length = 0;
	parser->at += word.length;
	return word;
}

static bool accept_mark(struct parser *parser, const char *word, bool *mark)
{
	bool found = accept_word(parser, word);

	*mark |= found;
	return found;
}

static bool accept_qualifier(struct parser *parser, struct type *type)
{
	return accept_word(parser, "restrict") ||
	       accept_word(parser, "__restrict") ||
	       accept_mark(parser, "_Nullable", &type->nullable);
}

static bool accept_specifier(struct parser *parser, struct type *type)
{
	for (size_t i = 0;
	     !type->base.name && i < sizeof(bases) / sizeof(*bases); i++) {
		if (accept_word(parser, bases[i].name)) {
			type->base = bases[i];
			return true;
		}
	}
	return accept_mark(parser, "const", &type->is_const) ||
	       accept_mark(parser, "unsigned", &type->is_unsigned) ||
	       accept_mark(parser, "signed", &type->is_signed) ||
	       accept_mark(parser, "short", &type->is_short) ||
	       accept_mark(parser, "long", &type->is_long);
}

static int apply_modifiers(const struct parser *parser, struct type *type)
{
	bool resized = type->is_short || type->is_long;
	bool modified = resized || type->is_unsigned || type->is_signed;
	struct base *base = &type->base;

	if (!base->name && !modified)
		return refuse(parser, "expected a type: an integer, float, "
				      "double or void");
	if (!base->name)
		*base = (struct base){ "int", 's', 4 };
	if (modified && strcmp(base->name, "int") != 0 &&
	    (resized || base->kind != 'c'))
		return refuse(parser, "a host call cannot pass this type");
	if (resized)
		base->size = type->is_long ? 8 : 2;
	if (modified)
		base->kind = type->is_unsigned ? 'u' : 's';
	return 0;
}

static int parse_type(struct parser *parser, struct type *type)
{
	int status;

	*type = (struct type){ 0 };
	while (accept_specifier(parser, type))
		continue;
	status = apply_modifiers(parser, type);
	while (accept(parser, '*')) {
		type->stars++;
		while (accept_qualifier(parser, type) ||
		       accept_word(parser, "const"))
			continue;
	}
	return status;
}

static struct ptxio_parameter scalar_of(const struct type *type)
{
	const struct base *base = &type->base;
	struct ptxio_parameter parameter = {
		.type = base->size == 8 ? PTXIO_HOST_LONG : PTXIO_HOST_INT,
		.size = base->size,
		.is_signed = base->kind != 'u',
		.elements = 1,
	};

	if (base->kind == 'f')
		parameter.type =
			base->size == 8 ? PTXIO_HOST_DOUBLE : PTXIO_HOST_FLOAT;
	if (base->kind == 'v')
		parameter.type = PTXIO_HOST_VOID;
	return parameter;
}

static int parse_factor(struct parser *parser, unsigned int index)
{
	struct ptxio_parameter *buffer = &parser->prototype->parameters[index];
	struct word name;
	char *end;

	accept(parser, '.');
	name = take_name(parser);
	if (name.length && buffer->factor_count == PTXIO_MAX_FACTORS)
		return refuse(parser, "a length may name at most 4 parameters");
	if (name.length) {
		parser->factors[index][buffer->factor_count++] = name;
		return 0;
	}
	if (!strspn(parser->at, DIGITS))
		return refuse(parser, "expected the buffer's length: a number "
				      "or a parameter's name");
	if (__builtin_mul_overflow(buffer->elements,
				   strtoull(parser->at, &end, 0),
				   &buffer->elements) ||
	    buffer->elements > PTXIO_PLAN_SIZE)
		return refuse(parser, "the length is too large");
	parser->at = end;
	return 0;
}

/* Starts after the first bracket. */
static int parse_length(struct parser *parser, unsigned int index,
			struct type *type)
{
	while (accept_qualifier(parser, type))
		continue;
	do {
		do {
			if (parse_factor(parser, index) < 0)
				return -EINVAL;
		} while (accept(parser, '*'));
		if (!accept(parser, ']'))
			return refuse(parser, "expected '*' or ']'");
	} while (accept(parser, '['));
	return 0;
}

static int parse_parameter(struct parser *parser, unsigned int index)
{
	struct ptxio_parameter *parameter =
		&parser->prototype->parameters[index];
	bool out_only = accept_word(parser, "out"), is_buffer;
	struct type type;

	if (accept(parser, '.'))
		return refuse(parser, "a host call cannot be variadic");
	if (parse_type(parser, &type) < 0)
		return -EINVAL;
	*parameter = scalar_of(&type);
	parser->names[index] = take_name(parser);
	is_buffer = accept(parser, '[');
	if (is_buffer && parse_length(parser, index, &type) < 0)
		return -EINVAL;
	if (type.stars + is_buffer > 1)
		return refuse(parser, "pointers to pointers cannot be passed");
	if (type.stars && !(type.base.kind == 'c' && type.is_const))
		return refuse(parser,
			      "a pointer other than 'const char *' needs "
			      "a length, as in 'double x[n]' or 'int x[1]'");
	if (out_only && (!is_buffer || type.is_const))
		return refuse(parser,
			      "only a buffer that is not const can be 'out'");
	if (!type.stars && !is_buffer)
		return parameter->type ?
			       0 :
			       refuse(parser, "a parameter cannot be void");
	parameter->type = PTXIO_HOST_POINTER;
	parameter->nullable = type.nullable;
	parameter->plan = (out_only ? 0 : PTXIO_PLAN_IN) |
			  (type.is_const ? 0 : PTXIO_PLAN_OUT) |
			  (is_buffer ? 0 : PTXIO_PLAN_STRING);
	return 0;
}

static int parse_parameters(struct parser *parser)
{
	struct ptxio_prototype *prototype = parser->prototype;
	const char *start = parser->at;

	accept_word(parser, "void");
	if (accept(parser, ')'))
		return 0;
	parser->at = start;
	do {
		if (prototype->count == PTXIO_HOST_MAX_ARGUMENTS)
			return refuse(parser,
				      "a host call has at most 15 parameters");
		if (parse_parameter(parser, prototype->count++) < 0)
			return -EINVAL;
	} while (accept(parser, ','));
	return accept(parser, ')') ? 0 : refuse(parser, "expected ',' or ')'");
}

static int parse_head(struct parser *parser)
{
	struct ptxio_prototype *prototype = parser->prototype;
	struct type type;
	struct word name;

	accept_word(parser, "extern");
	if (parse_type(parser, &type) < 0)
		return -EINVAL;
	if (type.stars > 1 || (type.stars && type.base.kind != 'c'))
		return refuse(
			parser,
			"the only pointer that can be returned is a string");
	prototype->result = scalar_of(&type);
	if (type.stars)
		prototype->result.type = PTXIO_HOST_POINTER;
	name = take_name(parser);
	if (!name.length || name.length > PTXIO_MAX_FUNCTION_NAME)
		return refuse(parser, "expected a name of 1 to 255 characters");
	memcpy(prototype->name, name.text, name.length);
	return accept(parser, '(') ? 0 : refuse(parser, "expected '('");
}

static int find_length(struct parser *parser, struct word name)
{
	const struct ptxio_prototype *prototype = parser->prototype;

	for (unsigned int i = 0; i < prototype->count; i++) {
		enum ptxio_host_type type = prototype->parameters[i].type;

		if (same(parser->names[i], name) &&
		    (type == PTXIO_HOST_INT || type == PTXIO_HOST_LONG))
			return (int)i;
	}
	parser->at = name.text;
	return refuse(parser, "no integer parameter has this name");
}

int ptxio_prototype_parse(struct ptxio_prototype *prototype, const char *text,
			  struct ptxio_error *error)
{
	struct parser parser = {
		.text = text, .at = text, .prototype = prototype, .error = error
	};

	*prototype = (struct ptxio_prototype){ 0 };
	if (parse_head(&parser) < 0 || parse_parameters(&parser) < 0)
		return -EINVAL;
	accept(&parser, ';');
	skip_space(&parser);
	if (*parser.at)
		return refuse(&parser, "expected the end");
	prototype->signature = prototype->result.type;
	for (unsigned int i = 0; i < prototype->count; i++) {
		struct ptxio_parameter *parameter = &prototype->parameters[i];

		prototype->signature |= (uint64_t)parameter->type
					<< 4 * (i + 1);
		for (unsigned int j = 0; j < parameter->factor_count; j++) {
			int index = find_length(&parser, parser.factors[i][j]);

			if (index < 0)
				return index;
			parameter->factors[j] = index;
		}
	}
	return 0;
}

static const char *type_name(uint64_t signature)
{
	static const char *const names[] = {
		[PTXIO_HOST_VOID] = "void",
		[PTXIO_HOST_INT] = "int",
		[PTXIO_HOST_LONG] = "long",
		[PTXIO_HOST_FLOAT] = "float",
		[PTXIO_HOST_DOUBLE] = "double",
		[PTXIO_HOST_POINTER] = "pointer",
	};
	unsigned int type = ptxio_host_type_at(signature, 0);

	return type < sizeof(names) / sizeof(*names) ? names[type] : "?";
}

char *ptxio_signature_text(char buffer[PTXIO_SIGNATURE_TEXT_SIZE],
			   uint64_t signature)
{
	char *end = buffer + sprintf(buffer, "%s (", type_name(signature));

	for (signature >>= 4; signature; signature >>= 4)
		end += sprintf(end, "%s%s", type_name(signature),
			       signature >> 4 ? ", " : "");
	memcpy(end, ")", sizeof(")"));
	return buffer;
}

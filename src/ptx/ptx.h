/*
 * Reads the top level of a PTX module: its header, functions and variables.
 * Bodies and initialisers are only delimited; walk.h reads inside them.
 * Time and memory are linear in the text.
 */
#ifndef PTX_PTX_H
#define PTX_PTX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "src/ptx/table.h"

#define PTX_BYTE_ORDER_MARK "\xef\xbb\xbf"

#define PTX_MAX_TEXT ((size_t)1 << 30)
#define PTX_MAX_NAME 65535
#define PTX_MAX_PARAMS 8192
#define PTX_MAX_DIMENSIONS 8
#define PTX_MAX_NESTING 256
#define PTX_MAX_OBJECT ((uint64_t)1 << 40)

/* X(enumerator, spelling, bytes, class): bits, unsigned, signed, float... */
#define PTX_TYPES(X)                \
	X(B8, "b8", 1, 'b')         \
	X(B16, "b16", 2, 'b')       \
	X(B32, "b32", 4, 'b')       \
	X(B64, "b64", 8, 'b')       \
	X(B128, "b128", 16, 'b')    \
	X(U8, "u8", 1, 'u')         \
	X(U16, "u16", 2, 'u')       \
	X(U32, "u32", 4, 'u')       \
	X(U64, "u64", 8, 'u')       \
	X(S8, "s8", 1, 's')         \
	X(S16, "s16", 2, 's')       \
	X(S32, "s32", 4, 's')       \
	X(S64, "s64", 8, 's')       \
	X(F16, "f16", 2, 'f')       \
	X(F16X2, "f16x2", 4, 'f')   \
	X(BF16, "bf16", 2, 'f')     \
	X(BF16X2, "bf16x2", 4, 'f') \
	X(F32, "f32", 4, 'f')       \
	X(F64, "f64", 8, 'f')       \
	X(PRED, "pred", 1, 'p')

#define PTX_SPACES(X)       \
	X(REG, "reg")       \
	X(PARAM, "param")   \
	X(LOCAL, "local")   \
	X(SHARED, "shared") \
	X(CONST, "const")   \
	X(GLOBAL, "global")

#define PTX_ENUMERATOR(name, ...) PTX_##name,

enum ptx_type {
	PTX_NO_TYPE,
	PTX_TYPES(PTX_ENUMERATOR) PTX_TYPE_COUNT
};

enum ptx_space {
	PTX_GENERIC,
	PTX_SPACES(PTX_ENUMERATOR) PTX_SPACE_COUNT
};

struct ptx_type_info {
	const char *name;
	uint8_t size;
	char class;
};

extern const struct ptx_type_info ptx_types[PTX_TYPE_COUNT];
extern const char *const ptx_space_names[PTX_SPACE_COUNT];

/* A variable, a register or a parameter. */
struct ptx_variable {
	const char *name;
	enum ptx_space space;
	enum ptx_type type;
	uint32_t lanes; /* 1, or N for .vN */
	uint32_t align; /* as given, or the natural one */
	uint32_t range; /* N for "%r<N>", or 0 */
	uint32_t rank;	/* array dimensions; 0 for a scalar */
	uint64_t row;	/* bytes per step of the first index */
	uint64_t size;	/* bytes; 0 for "name[]" */
};

struct ptx_signature {
	struct ptx_variable *results, *params;
	uint32_t result_count, param_count;
};

enum ptx_kind {
	PTX_FUNC,
	PTX_ENTRY,
	PTX_VARIABLE,
};

enum ptx_linkage {
	PTX_INTERNAL,
	PTX_VISIBLE,
	PTX_WEAK,
	PTX_COMMON,
	PTX_EXTERN,
};

/* Offsets into the module's text; @end is one past the last byte. */
struct ptx_range {
	size_t start, end;
};

struct ptx_item {
	const char *name;
	enum ptx_kind kind;
	enum ptx_linkage linkage;
	bool defined; /* has a body, an alias or storage */
	unsigned int line;
	/* From the first directive to the "}" or ";". "a, b;" share one. */
	struct ptx_range text;
	/* A body from "{" to "}", or what follows "="; else empty. */
	struct ptx_range body;
	unsigned int body_line;
	/* From this offset on, the name may be used. */
	size_t known_from;

	struct ptx_signature signature; /* functions and entries */
	const char *alias_of;		/* set by a later .alias */
	uint32_t max_threads;		/* .maxntid, or 0 */
	uint32_t required_block[3];	/* .reqntid, or zeros */

	struct ptx_variable variable; /* variables; has the state space */
	bool managed;
};

struct ptx_module {
	const char *text; /* borrowed */
	size_t size;

	unsigned int version; /* major * 10 + minor */
	unsigned int target;  /* 90 for sm_90 and sm_90a */
	char target_suffix;   /* 'a', 'f' or 0 */
	bool debug;	      /* the target says so */
	unsigned int address_size;
	bool states_address_size; /* else it is the ISA's default of 32 */
	size_t version_offset;	  /* only comments come before it */
	struct ptx_range version_number;
	unsigned int version_line, target_line, address_size_line;

	struct ptx_item *items; /* in the order of the text */
	size_t item_count;

	/* For strings.h: */
	struct ptx_range string_section;
	char *strings;
	size_t string_bytes;

	struct ptx_table names, files, string_labels;
	struct ptx_arena arena;
};

struct ptx_diagnostic {
	unsigned int line;
	char message[256];
};

/**
 * ptx_parse() - read one module
 * @text: needs no terminator, and must outlive @module
 * @first_line: the number that the first line of @text has in messages
 *
 * Return: 0, -EINVAL or -ENOMEM. A failure fills @error and leaves nothing to
 * release.
 */
int ptx_parse(struct ptx_module *module, const char *text, size_t size,
	      unsigned int first_line, struct ptx_diagnostic *error);

/* Also safe on a zeroed module, and after a failed ptx_parse(). */
void ptx_release(struct ptx_module *module);

/* The definition of a name, else its first declaration, else NULL. */
const struct ptx_item *ptx_find(const struct ptx_module *module,
				const char *name, size_t length);

static inline const struct ptx_item *ptx_named(const struct ptx_module *module,
					       const char *name)
{
	return ptx_find(module, name, strlen(name));
}

static inline bool ptx_defines(const struct ptx_module *module,
			       const char *name)
{
	const struct ptx_item *item = ptx_named(module, name);

	return item && item->defined;
}

/* Whether the module has the name, and leaves it to another to define. */
static inline bool ptx_imports(const struct ptx_module *module,
			       const char *name)
{
	const struct ptx_item *item = ptx_named(module, name);

	return item && !item->defined;
}

/* The name that ".file @number" gives, or NULL. */
const char *ptx_file_name(const struct ptx_module *module, uint32_t number);

/* Whether NVIDIA's linker takes the two for the same prototype. */
bool ptx_signatures_match(const struct ptx_signature *a,
			  const struct ptx_signature *b);

/* Writes "(.u32) name(.u64, .b8[16])", cut to fit, and returns @buffer. */
char *ptx_signature_format(char *buffer, size_t size, const char *name,
			   const struct ptx_signature *signature);

#endif

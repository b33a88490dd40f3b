/*
 * Under -muniform-simt every lane of a warp makes every call, except in a simd
 * loop, where __nvptx_uni[tid.y] is -1 and each acts for itself. So each
 * library function that the program calls gets another name, and a gate takes
 * its own.
 *
 * Outside simd loops a gate lets lane 0 through and gives all lanes its result.
 * It sets __nvptx_uni meanwhile, so that if the library calls back into the
 * program, neither GCC's code nor another gate waits for the absent lanes.
 */
#include "host/linker/lanes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "host/linker/offload/glibc.h"

#define INNER "ptxio_lane_"
#define ERRNO_LOCATION PTXIO_GLIBC_PREFIX "__errno_location"

/* clang-format off */
#define HEADER PTXIO_PTX_HEADER ".extern .shared .u32 __nvptx_uni[32];\n"

#define LINE(text) "\t" text "\n"
#define MEET LINE("bar.warp.sync 0xffffffff;")
#define SHARE(reg) LINE("shfl.sync.idx.b32 " reg ", " reg ", 0, 31, -1;")

#define ENTER \
	LINE(".reg .pred %uniform, %idle, %ended;") \
	LINE(".reg .b32 %word, %high;") \
	LINE(".reg .b64 %mode, %errno;") \
	LINE("mov.u32 %word, %tid.y;") \
	LINE("mov.u64 %mode, __nvptx_uni;") \
	LINE("mad.wide.u32 %mode, %word, 4, %mode;") \
	LINE("ld.volatile.shared.u32 %word, [%mode];") \
	LINE("setp.eq.u32 %uniform, %word, 0;")

/* No lane may store its copy of an argument after the call has begun. */
#define ELECT \
	LINE("@%uniform bar.warp.sync 0xffffffff;") \
	LINE("mov.u32 %word, %laneid;") \
	LINE("setp.ne.and.u32 %idle, %word, 0, %uniform;") \
	LINE("@%idle bra REJOIN;")

#define ACT_ALONE LINE("@%uniform st.volatile.shared.u32 [%mode], -1;")
#define ACT_AS_ONE LINE("@%uniform st.volatile.shared.u32 [%mode], 0;")

/* If lane 0 has ended in the call, as in exit, the others follow it. */
#define REJOIN \
	"REJOIN:\n" \
	LINE("@!%uniform bra DONE;") \
	MEET \
	LINE("ld.volatile.shared.u32 %word, [%mode];") \
	LINE("setp.ne.u32 %ended, %word, 0;") \
	LINE("@%ended exit;")

#define SHARE_64 \
	LINE("mov.b64 {%word, %high}, %result;") \
	SHARE("%word") \
	SHARE("%high") \
	LINE("mov.b64 %result, {%word, %high};")

/* Each lane has its own errno, since GCC may keep its address into a loop. */
#define SHARE_ERRNO \
	LINE("{") \
	LINE(".param .b64 place;") \
	LINE("call (place), " ERRNO_LOCATION ", ();") \
	LINE("ld.param.b64 %errno, [place];") \
	LINE("}") \
	LINE("ld.u32 %word, [%errno];") \
	SHARE("%word") \
	LINE("st.u32 [%errno], %word;")
/* clang-format on */

struct gates {
	struct ptx_table called; /* the functions that get one */
	bool share_errno;
	unsigned int target;
	FILE *stream;
};

/* These go on to main, or differ between lanes, or share work among them. */
static bool needs_gate(const char *name)
{
	static const char *const prefixes[] = { "ptxio_newlib_uniform_main",
						ERRNO_LOCATION, "ptxio_warp_",
						"ptxio_block_" };

	for (size_t i = 0; i < sizeof(prefixes) / sizeof(*prefixes); i++)
		if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
			return false;
	return true;
}

/* GCC itself elects a lane for vprintf, and shares the result. */
static bool gcc_elects(const char *name)
{
	return strcmp(name, "vprintf") == 0 ||
	       strcmp(name, PTXIO_GLIBC_PREFIX "vprintf") == 0;
}

static bool note_calls(struct gates *gates, const struct ptxio_program *program,
		       const struct ptx_module *module)
{
	for (size_t i = 0; i < module->item_count; i++) {
		struct ptx_item *item = &module->items[i];
		void **slot;

		gates->share_errno |= strcmp(item->name, ERRNO_LOCATION) == 0;
		if (item->kind != PTX_FUNC || item->linkage != PTX_EXTERN ||
		    ptxio_program_find(program, item->name) ||
		    !needs_gate(item->name))
			continue;
		slot = ptx_table_slot(&gates->called, item->name,
				      strlen(item->name));
		if (!slot)
			return false;
		*slot = item;
	}
	return true;
}

static bool has_gate(const struct gates *gates, const struct ptx_item *item)
{
	/* The library declares the driver's malloc and free too. */
	return item->linkage != PTX_INTERNAL &&
	       strcmp(item->name, "malloc") != 0 &&
	       strcmp(item->name, "free") != 0 &&
	       ptx_table_get(&gates->called, item->name, strlen(item->name));
}

static struct ptx_new_name inner_name(const struct ptx_item *item,
				      const void *gates)
{
	return (struct ptx_new_name){ INNER, has_gate(gates, item) ?
						     item->name :
						     NULL };
}

/* The library's parameters and results are all scalars. */
static unsigned int bits_of(const struct ptx_variable *variable)
{
	return 8 * (unsigned int)variable->size;
}

static void write_head(FILE *stream, const char *linkage, const char *prefix,
		       const struct ptx_item *function)
{
	const struct ptx_signature *signature = &function->signature;

	(void)fprintf(stream, "%s .func ", linkage);
	if (signature->result_count)
		(void)fprintf(stream, "(.param .b%u out) ",
			      bits_of(signature->results));
	(void)fprintf(stream, "%s%s(", prefix, function->name);
	for (uint32_t i = 0; i < signature->param_count; i++)
		(void)fprintf(stream, "%s.param .b%u in%u", i ? ", " : "",
			      bits_of(&signature->params[i]), i);
	(void)fputs(")", stream);
}

static void write_call(FILE *stream, const struct ptx_item *function,
		       unsigned int result_bits)
{
	const struct ptx_signature *signature = &function->signature;

	(void)fputs(ACT_ALONE "\t{\n", stream);
	for (uint32_t i = 0; i < signature->param_count; i++)
		(void)fprintf(stream,
			      "\t.param .b%1$u argument%2$u;\n"
			      "\tst.param.b%1$u [argument%2$u], %%in%2$u;\n",
			      bits_of(&signature->params[i]), i);
	if (result_bits)
		(void)fprintf(stream, "\t.param .b%u value;\n", result_bits);
	(void)fprintf(stream, "\tcall %s" INNER "%s, (",
		      result_bits ? "(value), " : "", function->name);
	for (uint32_t i = 0; i < signature->param_count; i++)
		(void)fprintf(stream, "%sargument%u", i ? ", " : "", i);
	(void)fputs(");\n", stream);
	if (result_bits)
		(void)fprintf(stream, "\tld.param.b%u %%result, [value];\n",
			      result_bits);
	(void)fputs("\t}\n" ACT_AS_ONE, stream);
}

static void write_registers(FILE *stream, const struct ptx_signature *signature,
			    unsigned int result_bits)
{
	for (uint32_t i = 0; i < signature->param_count; i++)
		(void)fprintf(stream,
			      "\t.reg .b%1$u %%in%2$u;\n"
			      "\tld.param.b%1$u %%in%2$u, [in%2$u];\n",
			      bits_of(&signature->params[i]), i);
	if (result_bits)
		(void)fprintf(stream,
			      "\t.reg .b%1$u %%result;\n"
			      "\tmov.b%1$u %%result, 0;\n",
			      result_bits);
}

static void write_gate(const struct gates *gates,
		       const struct ptx_item *function)
{
	const struct ptx_signature *signature = &function->signature;
	unsigned int bits =
		signature->result_count ? bits_of(signature->results) : 0;
	bool elects = !gcc_elects(function->name);
	FILE *stream = gates->stream;

	write_head(stream, ".extern", INNER, function);
	(void)fputs(";\n", stream);
	write_head(stream, ".visible", "", function);
	(void)fputs("\n{\n" ENTER, stream);
	write_registers(stream, signature, bits);
	if (elects)
		(void)fputs(ELECT, stream);
	write_call(stream, function, bits);
	if (elects)
		(void)fprintf(stream, "%s%s%sDONE:\n", REJOIN,
			      bits == 64 ? SHARE_64 :
			      bits	 ? SHARE("%result") :
					   MEET,
			      gates->share_errno ? SHARE_ERRNO : "");
	if (bits)
		(void)fprintf(stream, "\tst.param.b%u [out], %%result;\n",
			      bits);
	(void)fputs("\tret;\n}\n", stream);
}

static int rename_inner(const struct gates *gates,
			const struct ptx_module *module, char **text,
			size_t *size)
{
	struct ptx_edits edits = { 0 };
	int status;

	ptx_rename(&edits, module, inner_name, gates);
	status = ptx_apply_edits(&edits, module, text, size);
	ptx_edits_release(&edits);
	return status;
}

/* Writes the gates of one module of the library, and replaces its text. */
static int guard_module(const struct gates *gates,
			struct ptxio_input_module *input)
{
	struct ptx_diagnostic fault;
	struct ptx_module module;
	char *old = input->text;
	int status = ptx_parse(&module, old, input->size, 1, &fault);

	if (status < 0)
		return status;
	for (size_t i = 0; i < module.item_count; i++)
		if (module.items[i].defined &&
		    has_gate(gates, &module.items[i]))
			write_gate(gates, &module.items[i]);
	status = rename_inner(gates, &module, &input->text, &input->size);
	ptx_release(&module);
	free(old);
	return status;
}

static int guard_library(struct gates *gates, struct ptxio_image *image,
			 size_t first)
{
	size_t end = image->count;
	int status = 0;

	gates->stream = ptxio_image_open(image, "ptxio/gates.ptx");
	if (!gates->stream)
		return -ENOMEM;
	(void)fprintf(gates->stream, HEADER, 6, 0, gates->target);
	if (gates->share_errno)
		(void)fputs(".extern .func (.param .b64 out) " ERRNO_LOCATION
			    "();\n",
			    gates->stream);
	for (size_t i = first; i < end && status == 0; i++)
		status = guard_module(gates, &image->modules[i]);
	return ptxio_image_close(gates->stream) < 0 ? -ENOMEM : status;
}

int ptxio_elect_lanes(struct ptxio_image *image, size_t first,
		      const struct ptxio_program *program,
		      struct ptxio_error *error)
{
	struct gates gates = { .target = ptxio_program_added_target(program) };
	bool fine = true;

	for (size_t i = 0; i < program->part_count && fine; i++)
		fine = note_calls(&gates, program, &program->parts[i].module);
	fine = fine && guard_library(&gates, image, first) == 0;
	ptx_table_release(&gates.called);
	return fine ? 0 : ptxio_fail_memory(error);
}

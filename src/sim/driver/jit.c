/*
 * The JIT linker's interface. In place of a cubin it makes an image that
 * carries the PTX: the magic, then a name and a text for each input, all
 * terminated, then an empty name.
 */
#include <stdlib.h>

#include "src/sim/driver/driver.h"
#include "src/sim/log.h"

#define IMAGE_MAGIC "\177ptxio-sim image 1"

struct CUlinkState_st {
	struct sim_handle handle;
	struct sim_jit_log log;
	FILE *stream; /* writes the image, until it is complete */
	char *image;
	size_t image_size;
	unsigned int input_count;
	CUmodule module; /* the image, already linked, until it is loaded */
};

CUresult sim_read_jit_options(struct sim_jit_log *log, unsigned int count,
			      CUjit_option *options, void **values)
{
	*log = (struct sim_jit_log){ 0 };
	if (count && (!options || !values))
		return CUDA_ERROR_INVALID_VALUE;
	for (unsigned int i = 0; i < count; i++) {
		struct sim_jit_buffer *buffer =
			options[i] >= CU_JIT_ERROR_LOG_BUFFER ? &log->errors :
								&log->info;

		if (options[i] == CU_JIT_ERROR_LOG_BUFFER ||
		    options[i] == CU_JIT_INFO_LOG_BUFFER) {
			buffer->text = values[i];
		} else if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES ||
			   options[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES) {
			buffer->size = (unsigned int)(uintptr_t)values[i];
		}
	}
	if (log->errors.text && log->errors.size)
		*log->errors.text = '\0';
	if (log->info.text && log->info.size)
		*log->info.text = '\0';
	return CUDA_SUCCESS;
}

/* A client that asked for no log finds the errors in the driver's. */
static CUresult report(const struct sim_jit_log *log, CUresult status,
		       const char *lines)
{
	if (log->errors.text && log->errors.size) {
		snprintf(log->errors.text, log->errors.size, "%s", lines);
		return status;
	}
	for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
		sim_log("%.*s", (int)(end - lines), lines);
	return status;
}

static CUresult refuse_machine_code(const struct sim_jit_log *log)
{
	return report(log, CUDA_ERROR_NO_BINARY_FOR_GPU,
		      "error: the simulator runs PTX text, not cubins or "
		      "fatbins\n");
}

void sim_discard_module(CUmodule module)
{
	sim_charge(module->context, -S64(module->program.memory_used));
	sim_program_release(&module->program);
	free(module);
}

static CUresult link_sources(CUcontext context,
			     const struct sim_source *sources, size_t count,
			     const struct sim_jit_log *log, CUmodule *result)
{
	CUmodule module = calloc(1, sizeof(*module));
	CUresult status;

	if (!module)
		return CUDA_ERROR_OUT_OF_MEMORY;
	module->context = context;
	module->program.owner = &context->machine;
	module->program.arch = sim_driver.settings.arch;
	module->program.memory_limit = sim_free_memory(context);
	status = sim_link(&module->program, sources, count);
	sim_charge(context, module->program.memory_used);
	if (status) {
		report(log, status, module->program.errors);
		sim_discard_module(module);
	} else {
		*result = module;
	}
	return status;
}

static CUresult link_image(CUcontext context, const char *image,
			   const struct sim_jit_log *log, CUmodule *module)
{
	struct sim_source *sources = NULL;
	CUresult status = CUDA_SUCCESS;
	size_t count = 0;

	for (image += sizeof(IMAGE_MAGIC); *image && !status;) {
		struct sim_source *source = PTX_APPEND(sources, count);

		if (!source) {
			status = CUDA_ERROR_OUT_OF_MEMORY;
			break;
		}
		source->name = image;
		source->text = image + strlen(image) + 1;
		source->size = strlen(source->text);
		image = source->text + source->size + 1;
	}
	if (!status)
		status = link_sources(context, sources, count, log, module);
	free(sources);
	return status;
}

static CUmodule take_linked_module(CUcontext context, const void *image)
{
	for (struct sim_handle *each = sim_driver.links; each;
	     each = each->next) {
		CUlinkState link = (CUlinkState)each;
		CUmodule module = link->module;

		if (module && module->context == context &&
		    link->image == image) {
			link->module = NULL;
			return module;
		}
	}
	return NULL;
}

CUresult sim_build_module(CUcontext context, const void *image,
			  const struct sim_jit_log *log, CUmodule *module)
{
	struct sim_source source = { "input", image, 0 };

	if (!strncmp(image, "\177ELF", 4) ||
	    !strncmp(image, "\x50\xed\x55\xba", 4) ||
	    !strncmp(image, "\xb1\x43\x62\x46", 4))
		return refuse_machine_code(log);
	if (strcmp(image, IMAGE_MAGIC) != 0) {
		source.size = strlen(image);
		return link_sources(context, &source, 1, log, module);
	}
	*module = take_linked_module(context, image);
	return *module ? CUDA_SUCCESS : link_image(context, image, log, module);
}

void sim_forget_links(CUcontext context)
{
	for (struct sim_handle *each = sim_driver.links; each;
	     each = each->next) {
		CUlinkState link = (CUlinkState)each;

		if (link->module && link->module->context == context) {
			sim_discard_module(link->module);
			link->module = NULL;
		}
	}
}

CUresult cuLinkCreate_v2(unsigned int count, CUjit_option *options,
			 void **values, CUlinkState *result)
{
	SIM_ENTER_CONTEXT(context);
	struct sim_jit_log log;
	CUlinkState link;

	if (!result || sim_read_jit_options(&log, count, options, values))
		return CUDA_ERROR_INVALID_VALUE;
	link = calloc(1, sizeof(*link));
	if (link)
		link->stream = open_memstream(&link->image, &link->image_size);
	if (!link || !link->stream) {
		free(link);
		return CUDA_ERROR_OUT_OF_MEMORY;
	}
	link->log = log;
	fwrite(IMAGE_MAGIC, 1, sizeof(IMAGE_MAGIC), link->stream);
	sim_add_handle(&sim_driver.links, &link->handle);
	*result = link;
	return CUDA_SUCCESS;
}

static CUresult check_link(CUlinkState link)
{
	return sim_has_handle(sim_driver.links, link) ?
		       CUDA_SUCCESS :
		       CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuLinkAddData_v2(CUlinkState link, CUjitInputType type, void *data,
			  size_t size, const char *name,
			  unsigned int count __attribute__((unused)),
			  CUjit_option *options __attribute__((unused)),
			  void **values __attribute__((unused)))
{
	SIM_LOCKED(check_link(link));

	if (!data || !size || !link->stream)
		return CUDA_ERROR_INVALID_VALUE;
	if (type != CU_JIT_INPUT_PTX)
		return refuse_machine_code(&link->log);
	link->input_count++;
	if (name && *name)
		fputs(name, link->stream);
	else
		fprintf(link->stream, "input %u", link->input_count);
	fputc('\0', link->stream);
	fwrite(data, 1, strnlen(data, size), link->stream);
	fputc('\0', link->stream);
	return ferror(link->stream) ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}

char *sim_read_file(const char *path, size_t *size)
{
	FILE *file = path ? fopen(path, "re") : NULL, *copy;
	char *text = NULL, block[BUFSIZ];

	if (!file)
		return NULL;
	copy = open_memstream(&text, size);
	while (copy && !feof(file) && !ferror(file))
		fwrite(block, 1, fread(block, 1, sizeof(block), file), copy);
	if (copy && (ferror(copy) | fclose(copy) | ferror(file))) {
		free(text);
		text = NULL;
	}
	fclose(file);
	return text;
}

CUresult cuLinkAddFile_v2(CUlinkState link, CUjitInputType type,
			  const char *path, unsigned int count,
			  CUjit_option *options, void **values)
{
	size_t size;
	char *text = sim_read_file(path, &size);
	CUresult status;

	if (!text)
		return CUDA_ERROR_FILE_NOT_FOUND;
	status = cuLinkAddData_v2(link, type, text, size + 1, path, count,
				  options, values);
	free(text);
	return status;
}

CUresult cuLinkComplete(CUlinkState link, void **image, size_t *size)
{
	SIM_ENTER_CONTEXT(context);
	bool lost;

	if (check_link(link))
		return CUDA_ERROR_INVALID_HANDLE;
	if (!image || !link->stream)
		return CUDA_ERROR_INVALID_VALUE;
	fputc('\0', link->stream);
	lost = ferror(link->stream) | fclose(link->stream);
	link->stream = NULL;
	if (lost || !link->image)
		return CUDA_ERROR_OUT_OF_MEMORY;
	status = link_image(context, link->image, &link->log, &link->module);
	*image = status ? NULL : link->image;
	if (size)
		*size = status ? 0 : link->image_size;
	return status;
}

CUresult cuLinkDestroy(CUlinkState link)
{
	SIM_LOCKED(check_link(link));

	sim_remove_handle(&sim_driver.links, &link->handle);
	if (link->stream)
		fclose(link->stream);
	if (link->module)
		sim_discard_module(link->module);
	free(link->image);
	free(link);
	return CUDA_SUCCESS;
}

/* libgomp's plugin insists on these names, though it calls the newer ones. */
__attribute__((
	visibility("default"),
	alias("cuLinkCreate_v2"))) __typeof__(cuLinkCreate_v2) cuLinkCreate;
__attribute__((
	visibility("default"),
	alias("cuLinkAddData_v2"))) __typeof__(cuLinkAddData_v2) cuLinkAddData;

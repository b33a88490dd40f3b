/* Libraries: code that belongs to no context, and is loaded in each on use. */
#include <stdlib.h>

#include "src/sim/driver/driver.h"
#include "src/sim/file.h"

struct CUlib_st {
	struct sim_handle handle;
	struct sim_image image;
	struct sim_managed managed;
};

struct CUkern_st {
	struct sim_handle handle;
	CUlibrary library;
	char name[];
};

static void free_library(CUlibrary library)
{
	sim_release_image(&library->image);
	sim_release_managed(&library->managed);
	free(library);
}

static CUresult load(CUlibrary *result, const void *data, size_t size,
		     CUjit_option *options, void **values, unsigned int count)
{
	SIM_ENTER();
	struct sim_jit jit;
	CUlibrary library;

	if (!result || !data ||
	    sim_read_jit_options(&jit, count, options, values))
		return CUDA_ERROR_INVALID_VALUE;
	library = calloc(1, sizeof(*library));
	if (!library)
		return CUDA_ERROR_OUT_OF_MEMORY;
	library->image.arch = sim_driver.settings.arch;
	library->image.managed = &library->managed;
	status = sim_read_image(&library->image, data, size, &jit);
	if (status) {
		free_library(library);
		return status;
	}
	sim_add_handle(&sim_driver.libraries, &library->handle);
	*result = library;
	return CUDA_SUCCESS;
}

/* The library's options are hints. */
CUresult cuLibraryLoadData(CUlibrary *library, const void *image,
			   CUjit_option *options, void **values,
			   unsigned int count,
			   CUlibraryOption *hints __attribute__((unused)),
			   void **hint_values __attribute__((unused)),
			   unsigned int hint_count __attribute__((unused)))
{
	return load(library, image, SIM_UNSIZED, options, values, count);
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path,
			       CUjit_option *options, void **values,
			       unsigned int count,
			       CUlibraryOption *hints __attribute__((unused)),
			       void **hint_values __attribute__((unused)),
			       unsigned int hint_count __attribute__((unused)))
{
	size_t size;
	char *text = sim_read_file(path, &size);
	CUresult status;

	if (!text)
		return CUDA_ERROR_FILE_NOT_FOUND;
	status = load(library, text, size, options, values, count);
	free(text);
	return status;
}

/* Its module in @context, or in any if that is NULL. */
static CUmodule find_module(CUlibrary library, CUcontext context)
{
	for (struct sim_handle *each = sim_driver.modules; each;
	     each = each->next) {
		CUmodule module = (CUmodule)each;

		if (module->library == library &&
		    (!context || module->context == context))
			return module;
	}
	return NULL;
}

CUresult cuLibraryUnload(CUlibrary library)
{
	SIM_LOCKED(sim_check_handle(sim_driver.libraries, library));

	sim_remove_handle(&sim_driver.libraries, &library->handle);
	for (struct sim_handle *each = sim_driver.kernels, *next; each;
	     each = next) {
		next = each->next;
		if (((CUkernel)each)->library == library) {
			sim_remove_handle(&sim_driver.kernels, each);
			free(each);
		}
	}
	for (CUmodule module; (module = find_module(library, NULL));)
		sim_unload_module(module);
	free_library(library);
	return CUDA_SUCCESS;
}

/* It waits first, so that no other thread can load the library meanwhile. */
static CUresult module_in(CUcontext context, CUlibrary library,
			  CUmodule *module)
{
	CUresult status = find_module(library, context) ?
				  CUDA_SUCCESS :
				  sim_await_context(context);

	if (!status)
		status = sim_check_handle(sim_driver.libraries, library);
	*module = status ? NULL : find_module(library, context);
	if (status || *module)
		return status;
	status = sim_load_module(context, &library->image,
				 &(struct sim_jit){ 0 }, module);
	if (!status)
		(*module)->library = library;
	return status;
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
	SIM_ENTER_CONTEXT(context);

	if (!module || !library)
		return CUDA_ERROR_INVALID_VALUE;
	return module_in(context, library, module);
}

static CUresult find_variable(CUdeviceptr *address, size_t *size,
			      CUlibrary library, const char *name,
			      bool only_managed)
{
	SIM_ENTER_CONTEXT(context);
	CUmodule module;

	status = module_in(context, library, &module);
	return status ? status :
			sim_find_variable(address, size, module, name,
					  only_managed);
}

CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *size,
			    CUlibrary library, const char *name)
{
	return find_variable(address, size, library, name, false);
}

CUresult cuLibraryGetManaged(CUdeviceptr *address, size_t *size,
			     CUlibrary library, const char *name)
{
	return find_variable(address, size, library, name, true);
}

static CUresult function_in(CUcontext context, CUlibrary library,
			    const char *name, CUfunction *function)
{
	CUmodule module;
	CUresult status = module_in(context, library, &module);

	return status ? status : sim_load_kernel(module, name, function);
}

static CUkernel name_kernel(CUlibrary library, const char *name)
{
	size_t size = strlen(name) + 1;
	CUkernel kernel;

	for (struct sim_handle *each = sim_driver.kernels; each;
	     each = each->next) {
		kernel = (CUkernel)each;
		if (kernel->library == library && !strcmp(kernel->name, name))
			return kernel;
	}
	kernel = malloc(sizeof(*kernel) + size);
	if (kernel) {
		kernel->library = library;
		memcpy(kernel->name, name, size);
		sim_add_handle(&sim_driver.kernels, &kernel->handle);
	}
	return kernel;
}

/* With no context to load it in, a wrong name shows only when it is used. */
CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library,
			    const char *name)
{
	SIM_LOCKED(sim_check_handle(sim_driver.libraries, library));
	CUfunction function;
	CUcontext context;

	if (!kernel || !name)
		return CUDA_ERROR_INVALID_VALUE;
	if (!sim_current_context(&context))
		status = function_in(context, library, name, &function);
	if (status)
		return status;
	*kernel = name_kernel(library, name);
	return *kernel ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuLibraryGetKernelCount(unsigned int *count, CUlibrary library)
{
	CUmodule module;
	CUresult status = cuLibraryGetModule(&module, library);

	return status ? status : cuModuleGetFunctionCount(count, module);
}

CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned int room,
				   CUlibrary library)
{
	SIM_ENTER_CONTEXT(context);
	CUmodule module;

	status = kernels ? module_in(context, library, &module) :
			   CUDA_ERROR_INVALID_VALUE;
	if (status)
		return status;
	for (const struct sim_symbol *each = module->program.symbols;
	     each && room; each = each->next) {
		if (!sim_is_kernel(each))
			continue;
		*kernels = name_kernel(library, each->item->name);
		if (!*kernels++)
			return CUDA_ERROR_OUT_OF_MEMORY;
		room--;
	}
	return CUDA_SUCCESS;
}

CUresult cuKernelGetName(const char **name, CUkernel kernel)
{
	SIM_LOCKED(name ? sim_check_handle(sim_driver.kernels, kernel) :
			  CUDA_ERROR_INVALID_VALUE);

	*name = kernel->name;
	return CUDA_SUCCESS;
}

CUresult cuKernelGetLibrary(CUlibrary *library, CUkernel kernel)
{
	SIM_LOCKED(library ? sim_check_handle(sim_driver.kernels, kernel) :
			     CUDA_ERROR_INVALID_VALUE);

	*library = kernel->library;
	return CUDA_SUCCESS;
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
	SIM_ENTER_CONTEXT(context);

	status = function ? sim_check_handle(sim_driver.kernels, kernel) :
			    CUDA_ERROR_INVALID_VALUE;
	return status ? status :
			function_in(context, kernel->library, kernel->name,
				    function);
}

CUresult sim_resolve_kernel(CUcontext context, CUfunction *function)
{
	CUkernel kernel = (CUkernel)*function;

	if (!sim_has_handle(sim_driver.kernels, kernel))
		return CUDA_SUCCESS;
	return function_in(context, kernel->library, kernel->name, function);
}

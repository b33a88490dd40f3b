/* Loaded modules, and the kernels and variables in them. */
#include <stdlib.h>

#include "src/sim/driver/driver.h"

static void unload(CUmodule module)
{
	sim_remove_handle(&sim_driver.modules, &module->handle);
	sim_discard_module(module);
}

void sim_release_modules(CUcontext context)
{
	for (struct sim_handle *each = sim_driver.modules, *next; each;
	     each = next) {
		next = each->next;
		if (((CUmodule)each)->context == context)
			unload((CUmodule)each);
	}
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image,
			    unsigned int count, CUjit_option *options,
			    void **values)
{
	SIM_ENTER_CONTEXT(context);
	struct sim_jit_log log;

	if (!module || !image ||
	    sim_read_jit_options(&log, count, options, values))
		return CUDA_ERROR_INVALID_VALUE;
	status = sim_await_context(context);
	if (!status)
		status = sim_build_module(context, image, &log, module);
	if (!status)
		sim_add_handle(&sim_driver.modules, &(*module)->handle);
	return status;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
	return cuModuleLoadDataEx(module, image, 0, NULL, NULL);
}

CUresult cuModuleLoad(CUmodule *module, const char *path)
{
	size_t size;
	char *text = sim_read_file(path, &size);
	CUresult status;

	if (!text)
		return CUDA_ERROR_FILE_NOT_FOUND;
	status = cuModuleLoadData(module, text);
	free(text);
	return status;
}

static CUresult check_module(CUmodule module)
{
	return sim_has_handle(sim_driver.modules, module) ?
		       CUDA_SUCCESS :
		       CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuModuleUnload(CUmodule module)
{
	SIM_LOCKED(check_module(module));

	status = sim_await_context(module->context);
	if (check_module(module))
		return CUDA_ERROR_INVALID_HANDLE;
	unload(module);
	return status;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module,
			     const char *name)
{
	SIM_LOCKED(check_module(module));
	struct sim_symbol *symbol;

	if (!function || !name)
		return CUDA_ERROR_INVALID_VALUE;
	symbol = sim_find_symbol(&module->program, name);
	if (!symbol || symbol->item->kind != PTX_ENTRY)
		return CUDA_ERROR_NOT_FOUND;
	*function = (CUfunction)sim_kernel_of(&module->program, symbol);
	return *function ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size,
			      CUmodule module, const char *name)
{
	SIM_LOCKED(check_module(module));
	const struct sim_symbol *symbol;

	if (!name)
		return CUDA_ERROR_INVALID_VALUE;
	symbol = sim_find_symbol(&module->program, name);
	if (!symbol || !symbol->region)
		return CUDA_ERROR_NOT_FOUND;
	if (address)
		*address = symbol->region->base;
	if (size)
		*size = symbol->region->size;
	return CUDA_SUCCESS;
}

struct sim_kernel *sim_find_kernel(CUcontext context, CUfunction function)
{
	for (struct sim_handle *each = sim_driver.modules; each;
	     each = each->next) {
		CUmodule module = (CUmodule)each;

		for (struct sim_kernel *kernel = module->program.kernels;
		     kernel && module->context == context;
		     kernel = kernel->next)
			if ((CUfunction)kernel == function)
				return kernel;
	}
	return NULL;
}

#include "host/cuda/driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The most that cuLogsDumpToMemory returns. */
#define LOG_SIZE 25600

struct symbol {
	const char *name;
	size_t offset;
	bool optional;
};

#define NEEDED(name) { #name, offsetof(struct ptxio_driver, name), false },
#define OPTIONAL(name) { #name, offsetof(struct ptxio_driver, name), true },
static const struct symbol symbols[] = { PTXIO_DRIVER_FUNCTIONS(
	NEEDED) PTXIO_OPTIONAL_DRIVER_FUNCTIONS(OPTIONAL) };

/* A driver has threads of its own, so its code must stay mapped. */
static void *open_library(const char *library)
{
	return dlopen(library, RTLD_NOW | RTLD_NODELETE);
}

int ptxio_driver_load(struct ptxio_driver *driver, const char *library,
		      struct ptxio_error *error)
{
	driver->library = open_library(library);
	if (!driver->library)
		return ptxio_fail(error, -ENOENT, "no CUDA driver: %s",
				  dlerror());
	for (size_t i = 0; i < sizeof(symbols) / sizeof(*symbols); i++) {
		void *address = dlsym(driver->library, symbols[i].name);

		if (!address && !symbols[i].optional) {
			ptxio_driver_unload(driver);
			return ptxio_fail(error, -ENODEV,
					  "the CUDA driver %s lacks %s",
					  library, symbols[i].name);
		}
		memcpy((char *)driver + symbols[i].offset, &address,
		       sizeof(address));
	}
	return 0;
}

/* The folder of the file that holds this code: a program or libptxio.so. */
static bool own_folder(char folder[PATH_MAX])
{
	Dl_info own;

	if (!dladdr(symbols, &own))
		return false;
	/* For a program, dladdr gives argv[0], which need not be a path. */
	if (!realpath(strcmp(own.dli_fname, program_invocation_name) != 0 ?
			      own.dli_fname :
			      "/proc/self/exe",
		      folder))
		return false;
	*strrchr(folder, '/') = '\0';
	return true;
}

/*
 * The name libcuda.so.1 goes for good to the first library loaded that has it.
 * Were that the simulator, whatever later asked for the GPU would get it too.
 */
static void leave_the_name_to_the_gpu(void)
{
	void *library = open_library(PTXIO_DRIVER_LIBRARY);

	if (library)
		dlclose(library);
}

/* Looking beside this code first serves build trees and moved installs. */
int ptxio_driver_load_simulator(struct ptxio_driver *driver,
				struct ptxio_error *error)
{
	static const char *const nearby[] = { "ptxio", "../lib/ptxio" };
	char folder[PATH_MAX], path[PATH_MAX + 64];
	const char *library = PTXIO_SIMULATOR_DIR "/" PTXIO_DRIVER_LIBRARY;
	size_t count =
		own_folder(folder) ? sizeof(nearby) / sizeof(*nearby) : 0;

	for (size_t i = 0; i < count && library != path; i++) {
		(void)snprintf(path, sizeof(path), "%s/%s/%s", folder,
			       nearby[i], PTXIO_DRIVER_LIBRARY);
		if (access(path, F_OK) == 0)
			library = path;
	}
	leave_the_name_to_the_gpu();
	if (ptxio_driver_load(driver, library, error) == 0)
		return 0;
	ptxio_error_add(error, "That is the simulator: reinstall ptxio.");
	return -ENODEV;
}

void ptxio_driver_unload(struct ptxio_driver *driver)
{
	if (driver->library)
		dlclose(driver->library);
	*driver = (struct ptxio_driver){ 0 };
}

CUresult ptxio_driver_upload(const struct ptxio_driver *driver, CUdeviceptr to,
			     const void *from, size_t size)
{
	CUresult result = driver->cuMemcpyHtoD_v2(to, from, size);

	return result ? result : driver->cuStreamSynchronize(NULL);
}

int ptxio_driver_fail(const struct ptxio_driver *driver,
		      struct ptxio_error *error, CUresult result,
		      const char *what, ...)
{
	const char *name = NULL, *text = NULL;
	char context[2048];
	va_list arguments;

	va_start(arguments, what);
	(void)vsnprintf(context, sizeof(context), what, arguments);
	va_end(arguments);
	driver->cuGetErrorName(result, &name);
	driver->cuGetErrorString(result, &text);
	return ptxio_fail(error,
			  result == CUDA_ERROR_OUT_OF_MEMORY ? -ENOMEM : -EIO,
			  "%s: %s (%s, %d)", context, text ? text : "[unknown]",
			  name ? name : "[unknown]", (int)result);
}

void ptxio_driver_add_log(const struct ptxio_driver *driver,
			  struct ptxio_error *error)
{
	CUlogIterator position = driver->log_position;
	char log[LOG_SIZE];
	size_t size = sizeof(log);

	if (driver->cuLogsDumpToMemory &&
	    driver->cuLogsDumpToMemory(&position, log, &size, 0) ==
		    CUDA_SUCCESS &&
	    size)
		ptxio_error_add(error, "%.*s", (int)size, log);
}

void ptxio_driver_skip_log(struct ptxio_driver *driver)
{
	if (driver->cuLogsCurrent)
		driver->cuLogsCurrent(&driver->log_position, 0);
}

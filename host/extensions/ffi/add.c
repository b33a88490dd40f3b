/* How an application lists host functions. */
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#include "host/extensions/ffi/host_call.h"

static bool is_variable(void *address)
{
	const Elf64_Sym *symbol = NULL;
	Dl_info info;

	return dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) &&
	       symbol && ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT;
}

static int look_up(struct ptxio_function *function, const char *library,
		   struct ptxio_error *error)
{
	const char *name = function->prototype.name;
	void *address;

	function->library = dlopen(library, RTLD_NOW | RTLD_LOCAL);
	if (!function->library)
		return ptxio_fail(error, -ENOENT, "%s",
				  PTXIO_ESCAPED(dlerror()));
	address = dlsym(function->library, name);
	if (!address || is_variable(address))
		return ptxio_fail(error, -ENOENT, "%s has no function %s",
				  PTXIO_ESCAPED(library), name);
	function->address = (void (*)(void))address;
	return 0;
}

/* With a @library, that has the address. */
static int add(struct ptxio_server *server, const char *library,
	       const char *prototype, void (*address)(void))
{
	struct ptxio_function *function = calloc(1, sizeof(*function));
	struct ptxio_error error;
	int status;

	if (!function)
		return ptxio_server_report(server, ptxio_fail_memory(&error),
					   &error);
	function->address = address;
	status = ptxio_prototype_parse(&function->prototype, prototype, &error);
	if (status == 0 && library)
		status = look_up(function, library, &error);
	if (status == 0 && !function->address)
		status = ptxio_fail(&error, -EINVAL, "%s has no address",
				    function->prototype.name);
	if (status == 0) {
		struct ptxio_functions *functions;

		ptxio_server_lock(server);
		functions = ptxio_server_functions(server);
		status = functions ? ptxio_functions_add(functions, function,
							 &error) :
				     ptxio_fail_memory(&error);
		ptxio_server_unlock(server, 0, NULL);
	}
	if (status != 0)
		ptxio_function_free(function);
	return ptxio_server_report(server, status, &error);
}

int ptxio_server_add_function(struct ptxio_server *server,
			      const char *prototype, void (*function)(void))
{
	return add(server, NULL, prototype, function);
}

int ptxio_server_load_function(struct ptxio_server *server, const char *library,
			       const char *prototype)
{
	return add(server, library, prototype, NULL);
}

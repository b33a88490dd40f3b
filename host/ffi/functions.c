#include "host/ffi/functions.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "host/server/server.h"

const struct ptxio_function *
ptxio_function_named(const struct ptxio_functions *functions, const char *name)
{
	return ptx_table_get(&functions->by_name, name, strlen(name));
}

static void free_function(struct ptxio_function *function)
{
	if (function && function->library)
		dlclose(function->library);
	free(function);
}

void ptxio_functions_release(struct ptxio_functions *functions)
{
	ptx_table_release(&functions->by_name);
	while (functions->list) {
		struct ptxio_function *function = functions->list;

		functions->list = function->next;
		free_function(function);
	}
}

static int insert(struct ptxio_functions *functions,
		  struct ptxio_function *function, struct ptxio_error *error)
{
	const char *name = function->prototype.name;
	void **slot = ptx_table_slot(&functions->by_name, name, strlen(name));

	if (!slot)
		return ptxio_fail_memory(error);
	if (*slot)
		return ptxio_fail(error, -EEXIST, "%s is listed twice", name);
	function->next = functions->list;
	*slot = functions->list = function;
	return 0;
}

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
		pthread_mutex_lock(&server->lock);
		status = insert(&server->functions, function, &error);
		pthread_mutex_unlock(&server->lock);
	}
	if (status != 0)
		free_function(function);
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

#include "host/extensions/ffi/functions.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

const struct ptxio_function *
ptxio_function_named(const struct ptxio_functions *functions, const char *name)
{
	return ptx_table_get(&functions->by_name, name, strlen(name));
}

void ptxio_function_free(struct ptxio_function *function)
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
		ptxio_function_free(function);
	}
}

int ptxio_functions_add(struct ptxio_functions *functions,
			struct ptxio_function *function,
			struct ptxio_error *error)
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

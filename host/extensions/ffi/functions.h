/* The host functions that device code may call. */
#ifndef PTXIO_FFI_FUNCTIONS_H
#define PTXIO_FFI_FUNCTIONS_H

#include "src/ptx/table.h"

#include "host/extensions/ffi/prototype.h"

struct ptxio_function {
	struct ptxio_function *next;
	struct ptxio_prototype prototype;
	void (*address)(void);
	void *library; /* from dlopen, or NULL */
};

struct ptxio_functions {
	struct ptxio_function *list;
	struct ptx_table by_name;
};

/* NULL unless @name is listed. */
const struct ptxio_function *
ptxio_function_named(const struct ptxio_functions *functions, const char *name);

/* Takes over @function on success. Return: 0, -EEXIST or -ENOMEM. */
int ptxio_functions_add(struct ptxio_functions *functions,
			struct ptxio_function *function,
			struct ptxio_error *error);

/* Takes NULL. */
void ptxio_function_free(struct ptxio_function *function);
void ptxio_functions_release(struct ptxio_functions *functions);

#endif

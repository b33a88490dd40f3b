#include "host/offload/libc.h"

#include <dlfcn.h>

/* bind-libc writes it. It ends with a zeroed entry. */
extern struct ptxio_libc_entry {
	void *function;
	const char *name;
} ptxio_libc_table[];

/* A static program has no next definition, and keeps those that it linked. */
void ptxio_offload_bind_libc(void)
{
	for (struct ptxio_libc_entry *entry = ptxio_libc_table; entry->name;
	     entry++) {
		void *function = dlsym(RTLD_NEXT, entry->name);

		if (function)
			entry->function = function;
	}
}

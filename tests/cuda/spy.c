/* Stands before a driver, and prints the register limit that its JIT gets. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#include "src/cuda/api.h"

CUresult cuLinkCreate_v2(unsigned int count, CUjit_option *options,
			 void **values, CUlinkState *link)
{
	__typeof__(cuLinkCreate_v2) *next = dlsym(RTLD_NEXT, __func__);

	for (unsigned int i = 0; i < count; i++)
		if (options[i] == CU_JIT_MAX_REGISTERS)
			(void)fprintf(stderr, "%u\n",
				      (unsigned int)(uintptr_t)values[i]);
	return next(count, options, values, link);
}

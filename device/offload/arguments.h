#ifndef PTXIO_OFFLOAD_ARGUMENTS_H
#define PTXIO_OFFLOAD_ARGUMENTS_H

#include <stdarg.h>

/* For calls that take a va_list: x86-64's is a pointer to where nvptx's is. */
static inline const void *arguments_of(va_list host_list)
{
	return *(void **)host_list;
}

#endif

/*
 * The POSIX calls of <ptxio/device.h> alone, with none of its extensions: all
 * that a C library's port, or a launcher on host/core/, needs on the device.
 */
#ifndef PTXIO_CORE_H
#define PTXIO_CORE_H

#include <ptxio/calls.h>

/* C code that must carry the library itself defines PTXIO_IMPLEMENTATION. */
#if defined(__CUDACC__) || defined(PTXIO_IMPLEMENTATION)
#include <ptxio/detail/calls.h>
#endif

#endif

/* How the functions of the device library are declared. */
#ifndef PTXIO_DETAIL_API_H
#define PTXIO_DETAIL_API_H

#include <ptxio/wire/errors.h>
#include <ptxio/wire/flags.h>
#include <ptxio/wire/slot.h>

#if defined(__CUDACC__)
#define PTXIO_API PTXIO_INLINE
#elif !defined(PTXIO_API)
#define PTXIO_API
#endif

#endif

/* errno for programs with no C library. Each thread has its own. */
#ifndef PTXIO_BARE_ERRNO_H
#define PTXIO_BARE_ERRNO_H

#include <ptxio/wire/errors.h>

#define PTXIO_ERROR_CONSTANT(name, number, text) name = (number),
enum {
	PTXIO_ERRORS(PTXIO_ERROR_CONSTANT)
};
#undef PTXIO_ERROR_CONSTANT
#define EWOULDBLOCK EAGAIN
#define EOPNOTSUPP ENOTSUP

__attribute__((const)) int *ptxio_errno_location(void);
#define errno (*ptxio_errno_location())

#endif

/* <sys/uio.h> for programs with no C library, and for newlib. */
#ifndef PTXIO_BARE_UIO_H
#define PTXIO_BARE_UIO_H

#include <ptxio/bare/base.h>

/* It has the layout of struct ptxio_iovec. */
struct iovec {
	void *iov_base;
	size_t iov_len;
};

PTXIO_BEGIN_DECLARATIONS
#define PTXIO_DECLARE_UIO
#include <ptxio/bare/calls.h>
#undef PTXIO_DECLARE_UIO
PTXIO_END_DECLARATIONS

#endif

/* <poll.h> for programs with no C library, and for newlib. */
#ifndef PTXIO_BARE_POLL_H
#define PTXIO_BARE_POLL_H

#include <ptxio/bare/base.h>

#define POLLIN PTXIO_POLLIN
#define POLLPRI PTXIO_POLLPRI
#define POLLOUT PTXIO_POLLOUT
#define POLLERR PTXIO_POLLERR
#define POLLHUP PTXIO_POLLHUP
#define POLLNVAL PTXIO_POLLNVAL
#define POLLRDNORM PTXIO_POLLRDNORM
#define POLLRDBAND PTXIO_POLLRDBAND
#define POLLWRNORM PTXIO_POLLWRNORM
#define POLLWRBAND PTXIO_POLLWRBAND

typedef unsigned long nfds_t;

/* It has the layout of struct ptxio_pollfd. */
struct pollfd {
	int fd;
	short events, revents;
};

PTXIO_BEGIN_DECLARATIONS
#define PTXIO_DECLARE_POLL
#include <ptxio/bare/calls.h>
#undef PTXIO_DECLARE_POLL
PTXIO_END_DECLARATIONS

#endif

/* <sys/random.h> for programs with no C library, and for newlib. */
#ifndef PTXIO_BARE_RANDOM_H
#define PTXIO_BARE_RANDOM_H

#include <ptxio/bare/base.h>

#define GRND_NONBLOCK PTXIO_GRND_NONBLOCK
#define GRND_RANDOM PTXIO_GRND_RANDOM

PTXIO_BEGIN_DECLARATIONS
#define PTXIO_DECLARE_RANDOM
#include <ptxio/bare/calls.h>
#undef PTXIO_DECLARE_RANDOM
PTXIO_END_DECLARATIONS

#endif

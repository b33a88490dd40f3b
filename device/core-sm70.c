/* The core again, for programs whose target lets a waiting thread sleep. */
#define PTXIO_HAVE_NANOSLEEP
#define PTXIO_IMPLEMENTATION
#include <ptxio/device.h>

#include "strtod.h"

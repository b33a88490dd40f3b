/* The fixed-arity core, as a unit that the loader can link into a program. */
#define PTXIO_IMPLEMENTATION
#include <ptxio/device.h>

#include "strtod.h"

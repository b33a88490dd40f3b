/* A path of release 0.1.0. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_PRINT_H
#define PTXIO_DEVICE_PRINT_H

#include <ptxio/detail/print.h>
#include <ptxio/device/calls.h>

#endif

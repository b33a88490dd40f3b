/* A path of release 0.1.0. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_FORMAT_H
#define PTXIO_DEVICE_FORMAT_H

#include <ptxio/detail/format.h>
#include <ptxio/device/copy.h>

#endif

/* A path of release 0.1.0. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_GROUP_H
#define PTXIO_DEVICE_GROUP_H

#include <ptxio/detail/cooperative.h>
#include <ptxio/device/transfer.h>

#endif

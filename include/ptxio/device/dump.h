/* A path of release 0.1.0. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_DUMP_H
#define PTXIO_DEVICE_DUMP_H

#include <ptxio/detail/dump.h>
#include <ptxio/device/group.h>
#include <ptxio/device/parcel.h>

#endif

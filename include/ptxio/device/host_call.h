/* A path of release 0.1.0. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_HOST_CALL_H
#define PTXIO_DEVICE_HOST_CALL_H

#include <ptxio/detail/host_call.h>
#include <ptxio/device/parcel.h>
#include <ptxio/device/print.h>

#endif

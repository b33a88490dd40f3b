/* A path of release 0.1.0, with its names. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_NATIVE_H
#define PTXIO_DEVICE_NATIVE_H

#include <ptxio/detail/native.h>
#include <ptxio/wire.h>

#define ptxio_load_block ptxio_load_vector
#define ptxio_store_block ptxio_store_vector

#endif

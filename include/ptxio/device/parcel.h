/* A path of release 0.1.0, with its names. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_PARCEL_H
#define PTXIO_DEVICE_PARCEL_H

#include <ptxio/detail/staging.h>
#include <ptxio/device/transfer.h>

#define ptxio_parcel_new ptxio_staging_new
#define ptxio_parcel_free ptxio_staging_free
#define ptxio_parcel_move ptxio_staging_move

#endif

/* A path of release 0.1.0. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_CUDA_H
#define PTXIO_DEVICE_CUDA_H

#include <ptxio/detail/cuda.h>
#include <ptxio/device/print.h>

#endif

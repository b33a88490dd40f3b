/* Chooses between a GPU and the simulator. */
#ifndef PTXIO_SESSION_DEVICE_H
#define PTXIO_SESSION_DEVICE_H

#include "host/cuda/session/state.h"

/* Loads a driver and sets session->device, as ptxio_session_open() tells. */
int ptxio_session_choose_device(struct ptxio_session *session,
				const char *specification);

/* An attribute of the device, or 0. */
int ptxio_session_attribute(const struct ptxio_session *session,
			    CUdevice_attribute attribute);

#endif

/* The extension that calls listed host functions. */
#ifndef PTXIO_FFI_HOST_CALL_H
#define PTXIO_FFI_HOST_CALL_H

#include "host/core/server.h"
#include "host/extensions/ffi/functions.h"

/* Under the lock: adds the extension if need be. NULL without memory. */
struct ptxio_functions *ptxio_server_functions(struct ptxio_server *server);

#endif

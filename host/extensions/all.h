/* The extensions that <ptxio/device.h> counts on. */
#ifndef PTXIO_EXTENSIONS_ALL_H
#define PTXIO_EXTENSIONS_ALL_H

#include "host/core/server.h"

/* Under the server's lock. Adding them twice is harmless. Return: 0, -ENOMEM.
 */
int ptxio_server_add_extensions(struct ptxio_server *server);

#endif

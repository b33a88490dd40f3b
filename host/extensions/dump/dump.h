/* The extension that makes files of arrays. */
#ifndef PTXIO_DUMP_DUMP_H
#define PTXIO_DUMP_DUMP_H

#include "host/core/server.h"

extern const struct ptxio_extension ptxio_dump_extension;

#endif

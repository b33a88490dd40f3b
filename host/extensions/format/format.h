/* The extension that renders printf formats, and reads floating-point text. */
#ifndef PTXIO_EXTENSIONS_FORMAT_H
#define PTXIO_EXTENSIONS_FORMAT_H

#include "host/core/server.h"
#include "host/extensions/format/render.h"

/* Its state is a struct ptxio_renderer. */
extern const struct ptxio_extension ptxio_format_extension;

#endif

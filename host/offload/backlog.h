/* What a device's constructors printed before it was attached. */
#ifndef PTXIO_OFFLOAD_BACKLOG_H
#define PTXIO_OFFLOAD_BACKLOG_H

#include <ptxio/wire/stream.h>

/* Prints it to the host's stdout and stderr, and says if some is missing. */
void ptxio_print_backlog(const struct ptxio_backlog *backlog);

#endif

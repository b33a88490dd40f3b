/* Between the wire's numbers and the host's. */
#ifndef PTXIO_SERVER_TRANSLATE_H
#define PTXIO_SERVER_TRANSLATE_H

#include <stdint.h>
#include <sys/stat.h>
#include <time.h>

#include <ptxio/wire.h>

/* Each returns the host's value, or -EINVAL for one that the wire lacks. */
int ptxio_host_open_flags(uint32_t flags);
int ptxio_host_seek_origin(uint32_t whence);
int ptxio_host_permissions(uint32_t mode);
int ptxio_host_clock(uint32_t clock);

uint32_t ptxio_wire_open_flags(int flags);
int ptxio_wire_error(int error);
struct ptxio_timespec ptxio_wire_time(struct timespec time);
struct ptxio_stat ptxio_wire_stat(const struct stat *status);

#endif

/* Between the wire's numbers and the host's. */
#ifndef PTXIO_CORE_TRANSLATE_H
#define PTXIO_CORE_TRANSLATE_H

#include <stdint.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>

#include <ptxio/wire/errors.h>
#include <ptxio/wire/flags.h>
#include <ptxio/wire/records.h>

/* Each returns the host's value, or -EINVAL for one that the wire lacks. */
int ptxio_host_open_flags(uint32_t flags);
int ptxio_host_seek_origin(uint32_t whence);
int ptxio_host_permissions(uint32_t mode);
int ptxio_host_clock(uint32_t clock);
int ptxio_host_flock_operation(uint32_t operation);
int ptxio_host_random_flags(uint32_t flags);

/* Takes two records, or none for "now". Return: 0 or -EINVAL. */
int ptxio_host_times(const void *records, size_t size,
		     struct timespec times[2]);

uint32_t ptxio_wire_open_flags(int flags);
int ptxio_wire_error(int error);
struct ptxio_timespec ptxio_wire_time(struct timespec time);
struct ptxio_stat ptxio_wire_stat(const struct stat *status);
struct ptxio_statvfs ptxio_wire_statvfs(const struct statvfs *status);

#endif

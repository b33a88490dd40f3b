/* Between newlib's numbers and the wire's. */
#ifndef PTXIO_NEWLIB_TRANSLATE_H
#define PTXIO_NEWLIB_TRANSLATE_H

#include <ptxio/wire.h>

#include "abi.h"

#define WIRE_TO_NEWLIB(name, value) \
	case PTXIO_##name:          \
		return NEWLIB_##name;
#define NEWLIB_TO_WIRE(name, value) \
	case NEWLIB_##name:         \
		return PTXIO_##name;

static inline int newlib_error(int wire_error)
{
	switch (wire_error) {
		NEWLIB_ERRORS(WIRE_TO_NEWLIB)
	default:
		return wire_error;
	}
}

/* Returns -PTXIO_EINVAL for a flag that the wire lacks. */
static inline int wire_open_flags(int flags)
{
	int known = PTXIO_O_ACCMODE, wire = flags & PTXIO_O_ACCMODE;

#define ADD_WIRE_FLAG(name, value) \
	known |= NEWLIB_##name;    \
	wire |= flags & NEWLIB_##name ? PTXIO_##name : 0;
	NEWLIB_OPEN_FLAGS(ADD_WIRE_FLAG)
	return flags & ~known ? -PTXIO_EINVAL : wire;
}

static inline int newlib_open_flags(int wire)
{
	int flags = wire & PTXIO_O_ACCMODE;

#define ADD_NEWLIB_FLAG(name, value) \
	flags |= (wire & PTXIO_##name) == PTXIO_##name ? NEWLIB_##name : 0;
	NEWLIB_OPEN_FLAGS(ADD_NEWLIB_FLAG)
	return flags;
}

static inline int wire_fcntl_command(int command)
{
	switch (command) {
		NEWLIB_FCNTL_COMMANDS(NEWLIB_TO_WIRE)
	default:
		return -PTXIO_EINVAL;
	}
}

static inline int wire_lock_command(int command)
{
	switch (command) {
		NEWLIB_LOCK_COMMANDS(NEWLIB_TO_WIRE)
	default:
		return -PTXIO_EINVAL;
	}
}

static inline int wire_lock_type(int type)
{
	switch (type) {
		NEWLIB_LOCK_TYPES(NEWLIB_TO_WIRE)
	default:
		return -PTXIO_EINVAL;
	}
}

static inline int newlib_lock_type(int wire)
{
	switch (wire) {
		NEWLIB_LOCK_TYPES(WIRE_TO_NEWLIB)
	default:
		return 0;
	}
}

/* newlib has no meaning for the number that is the wire's AT_FDCWD. */
static inline int wire_dir(int dir)
{
	return dir == NEWLIB_AT_FDCWD ? PTXIO_AT_FDCWD : dir < 0 ? -1 : dir;
}

/* For a flag that the wire lacks this gives bits that the host refuses. */
static inline int wire_at_flags(int flags)
{
	int known = 0, wire = 0;

	NEWLIB_AT_FLAGS(ADD_WIRE_FLAG)
	return flags & ~known ? -1 : wire;
}

static inline int wire_access_flags(int flags)
{
	if (flags & NEWLIB_AT_REMOVEDIR)
		return -1;
	return wire_at_flags(flags & ~NEWLIB_AT_EACCESS) |
	       (flags & NEWLIB_AT_EACCESS ? PTXIO_AT_EACCESS : 0);
}

/* A user or group has 16 bits, and so has the -1 that leaves it as it is. */
static inline int wire_id(int id)
{
	return (unsigned short)id == (unsigned short)-1 ? -1 :
							  (unsigned short)id;
}

static inline const struct ptxio_timespec *
wire_times(const struct ptxio_timespec *times, struct ptxio_timespec wire[2])
{
	for (int i = 0; times && i < 2; i++) {
		wire[i] = times[i];
		if (times[i].nsec == NEWLIB_UTIME_NOW)
			wire[i].nsec = PTXIO_UTIME_NOW;
		if (times[i].nsec == NEWLIB_UTIME_OMIT)
			wire[i].nsec = PTXIO_UTIME_OMIT;
	}
	return times ? wire : NULL;
}
#define WIRE_TIMES(times) wire_times(times, (struct ptxio_timespec[2]){ 0 })

static inline int wire_clock(unsigned long clock)
{
	switch (clock) {
		NEWLIB_CLOCKS(NEWLIB_TO_WIRE)
	default:
		return -PTXIO_EINVAL;
	}
}

#endif

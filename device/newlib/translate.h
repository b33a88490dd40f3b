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

static inline int wire_clock(unsigned long clock)
{
	switch (clock) {
		NEWLIB_CLOCKS(NEWLIB_TO_WIRE)
	default:
		return -PTXIO_EINVAL;
	}
}

#endif

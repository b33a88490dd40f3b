/* How a poll loop rests when it finds nothing to do. */
#ifndef PTXIO_CORE_PACE_H
#define PTXIO_CORE_PACE_H

#include <stdbool.h>
#include <stdint.h>

/* Times in nanoseconds. */
struct ptxio_pace {
	int64_t last_progress;
	int64_t next_yield; /* the earliest time for one */
};

/* @crowded means that many calls are being put off. */
void ptxio_pace_rest(struct ptxio_pace *pace, int64_t now, bool crowded);

#endif

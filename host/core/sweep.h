/* Finds the requests in a port's slots, and has each one served. */
#ifndef PTXIO_CORE_SWEEP_H
#define PTXIO_CORE_SWEEP_H

#include "host/core/call.h"

/* The host's view of one port's slots. */
struct ptxio_slots {
	struct ptxio_slots *next;
	struct ptxio_port port;
	unsigned char *memory;
	char *input; /* where a request's payload is copied to */
	struct ptxio_holds holds;
	uint32_t seen[]; /* each slot's last request flag */
};

/* Serves every call that is ready in the list @slots. */
void ptxio_sweep(struct ptxio_core *core, struct ptxio_slots *slots,
		 bool polled);

#endif

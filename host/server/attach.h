/* What a server has allocated and changed in one context. */
#ifndef PTXIO_SERVER_ATTACH_H
#define PTXIO_SERVER_ATTACH_H

#include "host/server/dma.h"

struct ptxio_server;

struct ptxio_attachment {
	struct ptxio_attachment *next;
	CUcontext context;
	void *slots;
	CUdeviceptr port; /* followed by the locks */
	CUdeviceptr *channels;
	size_t channel_count;
	struct ptxio_dma dma;
};

/* Finds or creates the current context's. The caller holds the attach lock. */
int ptxio_attachment_find(struct ptxio_server *server,
			  struct ptxio_attachment **found,
			  struct ptxio_error *error);

#endif

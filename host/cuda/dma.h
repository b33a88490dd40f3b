/*
 * Moves device memory to or from a file with the copy engine, one piece while
 * the file takes or gives another. These are driver calls beside a waiting
 * kernel, and the only ones made with the server locked.
 */
#ifndef PTXIO_CUDA_DMA_H
#define PTXIO_CUDA_DMA_H

#include "host/core/file.h"
#include "host/cuda/driver.h"

struct ptxio_dma {
	const struct ptxio_driver *driver;
	CUcontext context;
	CUstream stream;
	void *staging; /* NULL until opened */
};

#define PTXIO_DMA_PIECE (1 << 20)
#define PTXIO_DMA_STAGING (2 * PTXIO_DMA_PIECE)

/* For both, the context is current. */
CUresult ptxio_dma_open(struct ptxio_dma *dma,
			const struct ptxio_driver *driver, CUcontext context);
void ptxio_dma_close(struct ptxio_dma *dma);

struct ptxio_dma_transfer {
	const struct ptxio_file *file; /* one that makes no caller wait */
	int64_t offset;		       /* -1 for the file's own position */
	CUdeviceptr address;
	size_t size;
	bool writing;
};

/* Returns the count so far, or a negated errno if nothing moved. */
int64_t ptxio_dma_move(const struct ptxio_dma *dma,
		       const struct ptxio_dma_transfer *transfer);

#endif

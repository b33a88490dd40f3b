#include "host/cuda/dma.h"

#include <sys/param.h>
#include <unistd.h>

CUresult ptxio_dma_open(struct ptxio_dma *dma,
			const struct ptxio_driver *driver, CUcontext context)
{
	struct ptxio_dma opened = { .driver = driver, .context = context };
	CUresult result =
		driver->cuStreamCreate(&opened.stream, CU_STREAM_NON_BLOCKING);

	if (result)
		return result;
	result = driver->cuMemHostAlloc(&opened.staging, PTXIO_DMA_STAGING, 0);
	if (result)
		driver->cuStreamDestroy_v2(opened.stream);
	else
		*dma = opened;
	return result;
}

void ptxio_dma_close(struct ptxio_dma *dma)
{
	if (!dma->staging)
		return;
	dma->driver->cuStreamDestroy_v2(dma->stream);
	dma->driver->cuMemFreeHost(dma->staging);
	dma->staging = NULL;
}

/* Pieces take turns in the two halves of the staging area. */
static void *staged(const struct ptxio_dma *dma, size_t start)
{
	return (char *)dma->staging + start % PTXIO_DMA_STAGING;
}

static size_t piece_at(const struct ptxio_dma_transfer *transfer, size_t start)
{
	return MIN(transfer->size - start, PTXIO_DMA_PIECE);
}

static int64_t file_io(const struct ptxio_dma *dma,
		       const struct ptxio_dma_transfer *transfer, size_t start)
{
	const struct ptxio_file *file = transfer->file;
	size_t size = piece_at(transfer, start);
	void *bytes = staged(dma, start);
	off_t offset = (off_t)((uint64_t)transfer->offset + start);

	if (transfer->offset < 0)
		return transfer->writing ? ptxio_file_write(file, bytes, size) :
					   ptxio_file_read(file, bytes, size);
	return ptxio_result(TEMP_FAILURE_RETRY(
		transfer->writing ? pwrite(file->fd, bytes, size, offset) :
				    pread(file->fd, bytes, size, offset)));
}

/* Waits for the copy before, and starts one of @size bytes if that is not 0. */
static bool next_copy(const struct ptxio_dma *dma,
		      const struct ptxio_dma_transfer *transfer, size_t start,
		      size_t size)
{
	const struct ptxio_driver *driver = dma->driver;
	CUdeviceptr address = transfer->address + start;
	CUresult result = driver->cuStreamSynchronize(dma->stream);

	if (!result && size && transfer->writing)
		result = driver->cuMemcpyDtoHAsync_v2(
			staged(dma, start), address, size, dma->stream);
	else if (!result && size)
		result = driver->cuMemcpyHtoDAsync_v2(
			address, staged(dma, start), size, dma->stream);
	return !result;
}

static int64_t to_file(const struct ptxio_dma *dma,
		       const struct ptxio_dma_transfer *transfer)
{
	int64_t moved = -EIO;
	size_t done = 0, next;

	if (!next_copy(dma, transfer, 0, piece_at(transfer, 0)))
		return -EIO;
	do {
		next = done + piece_at(transfer, done);
		if (!next_copy(dma, transfer, next, piece_at(transfer, next)))
			break;
		moved = file_io(dma, transfer, done);
		done += MAX(moved, 0);
	} while (done == next && done < transfer->size);
	next_copy(dma, transfer, 0, 0);
	return done ? (int64_t)done : moved;
}

static int64_t from_file(const struct ptxio_dma *dma,
			 const struct ptxio_dma_transfer *transfer)
{
	int64_t moved;
	size_t done = 0;

	do {
		moved = file_io(dma, transfer, done);
		if (!next_copy(dma, transfer, done, MAX(moved, 0)))
			return -EIO;
		done += MAX(moved, 0);
	} while (moved == PTXIO_DMA_PIECE && done < transfer->size);
	if (!next_copy(dma, transfer, 0, 0))
		return -EIO;
	return done ? (int64_t)done : moved;
}

int64_t ptxio_dma_move(const struct ptxio_dma *dma,
		       const struct ptxio_dma_transfer *transfer)
{
	CUcontext popped;
	int64_t result;

	if (dma->driver->cuCtxPushCurrent_v2(dma->context))
		return -EIO;
	result = transfer->writing ? to_file(dma, transfer) :
				     from_file(dma, transfer);
	dma->driver->cuCtxPopCurrent_v2(&popped);
	return result;
}

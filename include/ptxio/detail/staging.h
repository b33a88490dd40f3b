/*
 * Staging buffers: room on the host that device code fills or reads in pieces,
 * for a call whose data may not fit one message. Their calls are parcel_*.
 */
#ifndef PTXIO_DETAIL_STAGING_H
#define PTXIO_DETAIL_STAGING_H

#include <ptxio/detail/pack.h>

/* Returns the new buffer's number, which is above 0, or an error. */
PTXIO_OUT_OF_LINE long ptxio_staging_new(size_t size)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_parcel_new)->as.parcel_new.size = size;
	return ptxio_call(&request);
}

PTXIO_OUT_OF_LINE void ptxio_staging_free(long staging)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_parcel_free)->as.parcel_free.fd =
		(int)staging;
	ptxio_call(&request);
}

/* @op is PTXIO_OP_parcel_put or PTXIO_OP_parcel_get. Returns 0 or an error. */
PTXIO_OUT_OF_LINE int ptxio_staging_move(ptxio_u16 op, long staging,
					 size_t offset, const void *buffer,
					 size_t size)
{
	/* Transfers are short under --short-io. */
	for (size_t done = 0; done < size;) {
		long moved = ptxio_transfer(op, (int)staging,
					    (const ptxio_u8 *)buffer + done,
					    size - done, (long)(offset + done));

		if (moved < 0)
			return (int)moved;
		done += (size_t)moved;
	}
	return 0;
}

#endif

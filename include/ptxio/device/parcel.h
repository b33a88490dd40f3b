/*
 * Parcels: host memory that device code fills or reads in pieces, for a call
 * whose data may not fit one message.
 */
#ifndef PTXIO_DEVICE_PARCEL_H
#define PTXIO_DEVICE_PARCEL_H

#include <ptxio/device/client.h>

/* Returns the new parcel's number, which is above 0, or an error. */
PTXIO_OUT_OF_LINE long ptxio_parcel_new(size_t size)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_parcel_new)->as.parcel_new.size = size;
	return ptxio_send(&request);
}

PTXIO_OUT_OF_LINE void ptxio_parcel_free(long parcel)
{
	struct ptxio_request request;

	ptxio_begin(&request, PTXIO_OP_parcel_free)->as.parcel_free.parcel =
		(ptxio_u32)parcel;
	ptxio_send(&request);
}

/* @op is PTXIO_OP_parcel_put or PTXIO_OP_parcel_get. Returns 0 or an error. */
PTXIO_OUT_OF_LINE int ptxio_parcel_move(ptxio_u16 op, long parcel,
					size_t offset, const void *buffer,
					size_t size)
{
	ptxio_u32 chunk_size = ptxio_attached_port()->chunk_size;
	struct ptxio_request request;

	for (size_t done = 0; done < size; done += chunk_size) {
		struct ptxio_message *message = ptxio_begin(&request, op);
		ptxio_u32 count = ptxio_at_most(size - done, chunk_size);
		ptxio_u8 *bytes = (ptxio_u8 *)buffer + done;
		long result;

		message->as.parcel_get.parcel = (ptxio_u32)parcel;
		message->as.parcel_get.offset = offset + done;
		if (op == PTXIO_OP_parcel_put) {
			request.input = bytes;
			message->size = count;
			message->skew = (ptxio_u16)ptxio_skew_of(bytes);
		} else {
			message->as.parcel_get.count = count;
			ptxio_expect_output(&request, bytes, count);
		}
		result = ptxio_send(&request);
		if (result < 0)
			return (int)result;
	}
	return 0;
}

#endif

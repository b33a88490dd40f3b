/* read and write, one chunk per message. */
#ifndef PTXIO_DEVICE_TRANSFER_H
#define PTXIO_DEVICE_TRANSFER_H

#include <ptxio/device/client.h>

/* Sets *@more if the whole chunk moved and the next would not wait for data. */
PTXIO_INLINE long ptxio_transfer_chunk(ptxio_u16 op, int fd, ptxio_u8 *buffer,
				       ptxio_u32 count, long offset, bool *more)
{
	struct ptxio_request request;
	struct ptxio_message *message = ptxio_begin(&request, op);
	bool writing = request.input_kind == PTXIO_INPUT_DATA;
	long moved;

	/* The four calls' members of the union have one type. */
	message->as.read.fd = fd;
	message->as.read.offset = offset;
	if (writing) {
		request.input = buffer;
		message->size = count;
		message->skew = (ptxio_u16)ptxio_skew_of(buffer);
	} else {
		message->as.read.count = count;
		ptxio_expect_output(&request, buffer, count);
	}
	moved = ptxio_send(&request);
	*more = moved == (long)count &&
		(writing || (request.reply.fields.flags & PTXIO_REPLY_MORE));
	return moved;
}

/* Even an empty transfer is sent, for the host to check the descriptor. */
PTXIO_OUT_OF_LINE long ptxio_transfer(ptxio_u16 op, int fd, const void *buffer,
				      size_t count, long offset)
{
	const struct ptxio_port *port = ptxio_attached_port();
	size_t done = 0;
	bool more;

	if (!port)
		return -PTXIO_ENOSYS;
	if ((long)count < 0)
		return -PTXIO_EINVAL;
	if (!buffer && count)
		return -PTXIO_EFAULT;
	if (port->flags & PTXIO_PORT_SHORT_IO)
		count = ptxio_at_most(count, port->chunk_size);
	do {
		long moved = ptxio_transfer_chunk(
			op, fd, (ptxio_u8 *)buffer + done,
			ptxio_at_most(count - done, port->chunk_size),
			(long)((size_t)offset + done), &more);

		if (moved < 0)
			return done ? (long)done : moved;
		done += (size_t)moved;
	} while (more && done < count);
	return (long)done;
}

PTXIO_API long ptxio_read(int fd, void *buffer, size_t count)
{
	return ptxio_transfer(PTXIO_OP_read, fd, buffer, count, 0);
}

PTXIO_API long ptxio_write(int fd, const void *buffer, size_t count)
{
	return ptxio_transfer(PTXIO_OP_write, fd, buffer, count, 0);
}

PTXIO_API long ptxio_pread(int fd, void *buffer, size_t count, long offset)
{
	return ptxio_transfer(PTXIO_OP_pread, fd, buffer, count, offset);
}

PTXIO_API long ptxio_pwrite(int fd, const void *buffer, size_t count,
			    long offset)
{
	return ptxio_transfer(PTXIO_OP_pwrite, fd, buffer, count, offset);
}

#endif

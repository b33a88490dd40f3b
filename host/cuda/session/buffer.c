#include "host/cuda/session/buffer.h"

#include <stdlib.h>

#include "host/cuda/session/context.h"

struct ptxio_buffer {
	struct ptxio_buffer *next, **link_to_this;
	struct ptxio_session *session;
	CUdeviceptr address;
	size_t size;
};

static int allocate(struct ptxio_buffer *buffer, const void *data)
{
	struct ptxio_session *session = buffer->session;
	const struct ptxio_driver *driver = session->driver;
	int status = ptxio_session_enter(session, true);
	CUresult result;

	if (status < 0)
		return status;
	result = driver->cuMemAlloc_v2(&buffer->address, MAX(buffer->size, 1));
	if (!result && buffer->size) {
		result = data ? driver->cuMemcpyHtoD_v2(buffer->address, data,
							buffer->size) :
				driver->cuMemsetD8_v2(buffer->address, 0,
						      buffer->size);
		if (result)
			driver->cuMemFree_v2(buffer->address);
	}
	if (result)
		status = ptxio_driver_fail(
			driver, &session->error, result,
			"cannot create a buffer of %zu bytes", buffer->size);
	return ptxio_session_leave(session, status);
}

int ptxio_buffer_new(struct ptxio_session *session, const void *data,
		     size_t size, struct ptxio_buffer **created)
{
	struct ptxio_buffer *buffer = malloc(sizeof(*buffer));
	int status;

	*created = NULL;
	if (!buffer)
		return ptxio_fail_memory(&session->error);
	*buffer = (struct ptxio_buffer){ session->buffers, &session->buffers,
					 session, 0, size };
	status = allocate(buffer, data);
	if (status < 0) {
		free(buffer);
		return status;
	}
	if (buffer->next)
		buffer->next->link_to_this = &buffer->next;
	*created = session->buffers = buffer;
	return 0;
}

uint64_t ptxio_buffer_address(const struct ptxio_buffer *buffer)
{
	return buffer->address;
}

/* Copies to @to if that is given, and else from @from. */
static int copy(struct ptxio_buffer *buffer, size_t offset, void *to,
		const void *from, size_t size)
{
	struct ptxio_session *session = buffer->session;
	const struct ptxio_driver *driver = session->driver;
	CUdeviceptr address = buffer->address + offset;
	CUresult result = CUDA_SUCCESS;
	int status;

	if (offset > buffer->size || size > buffer->size - offset)
		return ptxio_fail(
			&session->error, -EINVAL,
			"%zu bytes at offset %zu do not fit a buffer of %zu",
			size, offset, buffer->size);
	status = ptxio_session_enter(session, true);
	if (status < 0)
		return status;
	if (size)
		result = to ? driver->cuMemcpyDtoH_v2(to, address, size) :
			      driver->cuMemcpyHtoD_v2(address, from, size);
	if (result)
		status = ptxio_driver_fail(driver, &session->error, result,
					   "cannot copy %zu bytes", size);
	return ptxio_session_leave(session, status);
}

int ptxio_buffer_read(struct ptxio_buffer *buffer, size_t offset, void *data,
		      size_t size)
{
	return copy(buffer, offset, data, NULL, size);
}

int ptxio_buffer_write(struct ptxio_buffer *buffer, size_t offset,
		       const void *data, size_t size)
{
	return copy(buffer, offset, NULL, data, size);
}

void ptxio_buffer_free(struct ptxio_buffer *buffer)
{
	if (!buffer)
		return;
	if (ptxio_session_enter(buffer->session, true) == 0) {
		buffer->session->driver->cuMemFree_v2(buffer->address);
		ptxio_session_leave(buffer->session, 0);
	}
	*buffer->link_to_this = buffer->next;
	if (buffer->next)
		buffer->next->link_to_this = buffer->link_to_this;
	free(buffer);
}

void ptxio_session_forget_buffers(struct ptxio_session *session)
{
	while (session->buffers) {
		struct ptxio_buffer *buffer = session->buffers;

		session->buffers = buffer->next;
		free(buffer);
	}
}

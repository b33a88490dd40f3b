/* A path of release 0.1.0, with its names. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_CALLS_H
#define PTXIO_DEVICE_CALLS_H

#include <ptxio/detail/calls.h>
#include <ptxio/device/client.h>

PTXIO_INLINE int ptxio_send_path(struct ptxio_request *request,
				 const char *path)
{
	struct ptxio_inputs inputs = { path, NULL, NULL, 0 };

	return path ? (int)ptxio_call_with(request, &inputs) : -PTXIO_EFAULT;
}

PTXIO_INLINE int ptxio_call_with_fd(ptxio_u16 op, int fd)
{
	struct ptxio_request request;

	ptxio_begin(&request, op)->as.close.fd = fd;
	return (int)ptxio_call(&request);
}

PTXIO_INLINE int ptxio_call_with_path(ptxio_u16 op, const char *path, int mode)
{
	struct ptxio_request request;

	ptxio_begin(&request, op)->as.mkdir.mode = (ptxio_u32)mode;
	return ptxio_send_path(&request, path);
}

PTXIO_INLINE int ptxio_call_with_paths(ptxio_u16 op, const char *first,
				       const char *second)
{
	struct ptxio_inputs inputs = { first, second, NULL, 0 };
	struct ptxio_request request;

	ptxio_begin(&request, op);
	return first && second ? (int)ptxio_call_with(&request, &inputs) :
				 -PTXIO_EFAULT;
}

PTXIO_INLINE int ptxio_stat_path(ptxio_u16 op, const char *path,
				 struct ptxio_stat *status)
{
	return op == PTXIO_OP_lstat ? ptxio_lstat(path, status) :
				      ptxio_stat(path, status);
}

PTXIO_INLINE long ptxio_fetch_text(struct ptxio_request *request, char *buffer,
				   size_t size)
{
	return ptxio_fetch_windows(request, NULL, buffer, size);
}

#endif

/* Gives each context its slots, and points modules' channels at them. */
#include "host/server/attach.h"

#include <stdlib.h>
#include <string.h>

#include "host/server/server.h"

/* The library's, and that of <ptxio/device.h> under nvcc or NVRTC. */
static const char *const channel_names[] = { "ptxio_library_channel",
					     "ptxio_cuda_channel" };

/* An attach may hold its own lock until a kernel ends, so use the other. */
int ptxio_server_need_driver(struct ptxio_server *server,
			     struct ptxio_error *error)
{
	int status = 0;

	pthread_mutex_lock(&server->lock);
	if (!server->driver.library)
		status = ptxio_driver_load(&server->driver,
					   PTXIO_DRIVER_LIBRARY, error);
	pthread_mutex_unlock(&server->lock);
	return status < 0 ? -ENODEV : 0;
}

static CUresult set_port(const struct ptxio_driver *driver, CUdeviceptr channel,
			 CUdeviceptr port)
{
	return ptxio_driver_upload(
		driver, channel + offsetof(struct ptxio_channel, port), &port,
		sizeof(port));
}

/* A module may be gone by now, so clear only what still points to the port. */
static void release(struct ptxio_server *server,
		    struct ptxio_attachment *attachment)
{
	const struct ptxio_driver *driver = &server->driver;

	for (size_t i = 0; i < attachment->channel_count; i++) {
		struct ptxio_channel channel;

		if (!driver->cuMemcpyDtoH_v2(&channel, attachment->channels[i],
					     sizeof(channel)) &&
		    channel.version == PTXIO_WIRE_VERSION &&
		    channel.port == attachment->port)
			set_port(driver, attachment->channels[i], 0);
	}
	ptxio_dma_close(&attachment->dma);
	if (attachment->port)
		driver->cuMemFree_v2(attachment->port);
	ptxio_server_remove_slots(server, attachment->slots);
	if (attachment->slots)
		driver->cuMemFreeHost(attachment->slots);
}

void ptxio_server_detach_all(struct ptxio_server *server)
{
	const struct ptxio_driver *driver = &server->driver;

	while (server->attachments) {
		struct ptxio_attachment *attachment = server->attachments;
		CUcontext popped;

		server->attachments = attachment->next;
		if (!driver->cuCtxPushCurrent_v2(attachment->context)) {
			/* Freeing may wait for kernels, but need not. */
			driver->cuCtxSynchronize();
			release(server, attachment);
			driver->cuCtxPopCurrent_v2(&popped);
		}
		free(attachment->channels);
		free(attachment);
	}
}

static CUresult allocate_port(const struct ptxio_driver *driver,
			      struct ptxio_attachment *attachment,
			      struct ptxio_port *port)
{
	size_t size =
		sizeof(*port) + port->slot_count * sizeof(struct ptxio_lock);
	CUresult result = driver->cuMemAlloc_v2(&attachment->port, size);

	if (!result)
		result = driver->cuMemsetD8_v2(attachment->port, 0, size);
	if (result)
		return result;
	port->locks = attachment->port + sizeof(*port);
	return ptxio_driver_upload(driver, attachment->port, port,
				   sizeof(*port));
}

static int allocate(struct ptxio_server *server,
		    struct ptxio_attachment *attachment,
		    struct ptxio_error *error)
{
	const struct ptxio_driver *driver = &server->driver;
	struct ptxio_port port = ptxio_server_plan_port(server);
	size_t size = (size_t)port.slot_count * port.slot_stride;
	CUresult result = driver->cuMemHostAlloc(&attachment->slots, size,
						 CU_MEMHOSTALLOC_DEVICEMAP);

	if (!result)
		result = driver->cuMemHostGetDevicePointer_v2(
			&port.slots, attachment->slots, 0);
	if (result)
		return ptxio_driver_fail(
			driver, error, result,
			"cannot map %zu bytes of host memory for messages",
			size);
	result = allocate_port(driver, attachment, &port);
	if (result)
		return ptxio_driver_fail(driver, error, result,
					 "cannot set up the slots' locks");
	if (ptxio_server_add_slots(server, &port, attachment->slots) < 0)
		return ptxio_fail_memory(error);
	return 0;
}

int ptxio_attachment_find(struct ptxio_server *server,
			  struct ptxio_attachment **found,
			  struct ptxio_error *error)
{
	CUcontext context = NULL;
	CUresult result = server->driver.cuCtxGetCurrent(&context);
	struct ptxio_attachment *at = server->attachments;
	int status;

	if (result)
		return ptxio_driver_fail(&server->driver, error, result,
					 "cannot find the current context");
	while (at && at->context != context)
		at = at->next;
	*found = at ? at : calloc(1, sizeof(*at));
	if (at || !*found)
		return at ? 0 : ptxio_fail_memory(error);
	status = allocate(server, *found, error);
	if (status < 0) {
		release(server, *found);
		free(*found);
		*found = NULL;
		return status;
	}
	(*found)->context = context;
	(*found)->next = server->attachments;
	server->attachments = *found;
	return 0;
}

static bool remember(struct ptxio_attachment *attachment, CUdeviceptr channel)
{
	CUdeviceptr *channels =
		reallocarray(attachment->channels,
			     attachment->channel_count + 1, sizeof(channel));

	if (channels) {
		channels[attachment->channel_count++] = channel;
		attachment->channels = channels;
	}
	return channels;
}

static int connect_channel(struct ptxio_server *server, CUdeviceptr address,
			   struct ptxio_error *error)
{
	const struct ptxio_driver *driver = &server->driver;
	struct ptxio_attachment *attachment = NULL;
	struct ptxio_channel channel;
	CUresult result =
		driver->cuMemcpyDtoH_v2(&channel, address, sizeof(channel));
	int status;

	if (result)
		return ptxio_driver_fail(driver, error, result,
					 "cannot read the module's channel");
	if (channel.version != PTXIO_WIRE_VERSION)
		return ptxio_fail(error, -EPROTO,
				  "the device code was built for ptxio's wire "
				  "version %u, and this is version %d: upgrade "
				  "ptxio, or build the device code again",
				  channel.version, PTXIO_WIRE_VERSION);
	status = ptxio_attachment_find(server, &attachment, error);
	if (!attachment || channel.port == attachment->port)
		return status;
	if (!remember(attachment, address))
		return ptxio_fail_memory(error);
	result = set_port(driver, address, attachment->port);
	if (result)
		return ptxio_driver_fail(driver, error, result,
					 "cannot write the module's channel");
	return 0;
}

static int connect_module(struct ptxio_server *server, CUmodule module,
			  struct ptxio_error *error)
{
	int status = ptxio_fail(error, -ENOENT,
				"the module does not use ptxio: it has no %s",
				channel_names[1]);

	for (size_t i = 0; i < sizeof(channel_names) / sizeof(*channel_names);
	     i++) {
		CUdeviceptr address;
		CUresult result = server->driver.cuModuleGetGlobal_v2(
			&address, NULL, module, channel_names[i]);

		if (result == CUDA_ERROR_NOT_FOUND)
			continue;
		if (result)
			return ptxio_driver_fail(&server->driver, error, result,
						 "cannot look into the module");
		status = connect_channel(server, address, error);
		if (status < 0)
			break;
	}
	return status;
}

/* Takes a channel's address, or else a module. */
static int attach(struct ptxio_server *server, CUdeviceptr channel,
		  CUmodule module)
{
	struct ptxio_error error;
	int status = ptxio_server_need_driver(server, &error);

	if (status == 0) {
		pthread_mutex_lock(&server->attach_lock);
		status = channel ? connect_channel(server, channel, &error) :
				   connect_module(server, module, &error);
		/* A name that was not found is no part of a later fault. */
		ptxio_driver_skip_log(&server->driver);
		pthread_mutex_unlock(&server->attach_lock);
	}
	return ptxio_server_report(server, status, &error);
}

int ptxio_server_attach(struct ptxio_server *server, CUmodule module)
{
	return attach(server, 0, module);
}

int ptxio_server_attach_channel(struct ptxio_server *server,
				const void *channel)
{
	struct ptxio_error error;

	if (channel)
		return attach(server, (uintptr_t)channel, NULL);
	ptxio_fail(&error, -ENODEV,
		   "CUDA gave no address for the channel: is there a device?");
	return ptxio_server_report(server, -ENODEV, &error);
}

static struct ptxio_server *serve(const void *channel, CUmodule module)
{
	struct ptxio_server *server;
	int status = ptxio_server_new(&server);

	if (status == 0)
		status = module ? ptxio_server_attach(server, module) :
				  ptxio_server_attach_channel(server, channel);
	if (status == 0)
		status = ptxio_server_start(server);
	if (status == 0)
		return server;
	ptxio_server_free(server);
	errno = -status;
	return NULL;
}

struct ptxio_server *ptxio_serve(CUmodule module)
{
	return serve(NULL, module);
}

struct ptxio_server *ptxio_serve_channel(const void *channel)
{
	return serve(channel, NULL);
}

#include <string.h>

#include "host/server/attach.h"
#include "host/server/server.h"

/* Starting the copy engine takes about as long as a thread takes for this. */
#define LEAST_FOR_DMA (16 << 10)

const struct ptxio_registration *
ptxio_regions_find(const struct ptxio_regions *regions, ptxio_u64 address,
		   ptxio_u64 size)
{
	for (size_t i = 0; i < regions->count; i++)
		if (ptxio_region_holds(&regions->entries[i].region, address,
				       size))
			return &regions->entries[i];
	return NULL;
}

static struct ptxio_registration *entry_for(struct ptxio_regions *regions,
					    const void *pointer)
{
	for (size_t i = 0; i < regions->count; i++)
		if (regions->entries[i].pointer == pointer)
			return &regions->entries[i];
	return NULL;
}

/* Tells a context's threads. A stale table only costs them a message. */
static CUresult publish(struct ptxio_server *server,
			const struct ptxio_attachment *attachment)
{
	const size_t start = offsetof(struct ptxio_port, region_count);
	const struct ptxio_driver *driver = &server->driver;
	CUresult result = driver->cuCtxPushCurrent_v2(attachment->context);
	struct ptxio_port port = { 0 };
	CUcontext popped;

	if (result)
		return result;
	for (size_t i = 0; i < server->regions.count; i++)
		if (server->regions.entries[i].attachment == attachment)
			port.regions[port.region_count++] =
				server->regions.entries[i].region;
	result = ptxio_driver_upload(driver, attachment->port + start,
				     (char *)&port + start,
				     sizeof(port) - start);
	driver->cuCtxPopCurrent_v2(&popped);
	return result;
}

/* The start of the allocation that holds @address, or 0. */
static CUdeviceptr allocation_of(const struct ptxio_driver *driver,
				 CUdeviceptr address)
{
	CUdeviceptr start;

	return driver->cuPointerGetAttribute(
		       &start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address) ?
		       0 :
		       start;
}

static bool is_one_allocation(const struct ptxio_driver *driver,
			      const struct ptxio_region *region)
{
	CUdeviceptr first = allocation_of(driver, region->start);
	CUdeviceptr last = region->start + region->size - 1;

	return first && last >= region->start &&
	       first == allocation_of(driver, last);
}

static int locate_pinned(const struct ptxio_driver *driver,
			 struct ptxio_registration *entry,
			 struct ptxio_error *error)
{
	struct ptxio_region *region = &entry->region;

	region->least = 1;
	if (driver->cuMemHostGetDevicePointer_v2(&region->start, entry->pointer,
						 0) ||
	    !is_one_allocation(driver, region))
		return ptxio_fail(
			error, -EINVAL,
			"the %llu bytes at %p are not pinned and mapped as one",
			region->size, entry->pointer);
	return 0;
}

/* The driver does not know the device's heap, and may not touch it. */
static int locate_on_device(const struct ptxio_driver *driver,
			    struct ptxio_registration *entry,
			    struct ptxio_error *error)
{
	struct ptxio_region *region = &entry->region;
	unsigned int type = 0;

	region->start = (uintptr_t)entry->pointer;
	region->least = LEAST_FOR_DMA;
	driver->cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
				      region->start);
	if (type == CU_MEMORYTYPE_DEVICE && is_one_allocation(driver, region))
		return 0;
	return ptxio_fail(error, -EINVAL,
			  "the %llu bytes at %p are not within one allocation "
			  "of cuMemAlloc's",
			  region->size, entry->pointer);
}

static int prepare_dma(struct ptxio_server *server,
		       struct ptxio_attachment *attachment,
		       struct ptxio_error *error)
{
	CUresult result;

	if (attachment->dma.staging)
		return 0;
	result = ptxio_dma_open(&attachment->dma, &server->driver,
				attachment->context);
	if (result)
		return ptxio_driver_fail(&server->driver, error, result,
					 "cannot set up DMA");
	pthread_mutex_lock(&server->lock);
	server->counters.pinned_bytes += PTXIO_DMA_STAGING;
	pthread_mutex_unlock(&server->lock);
	return 0;
}

static int prepare(struct ptxio_server *server,
		   struct ptxio_registration *entry, struct ptxio_error *error)
{
	int status;

	if (!entry->pointer || !entry->region.size)
		return ptxio_fail(error, -EINVAL,
				  "cannot register an empty buffer");
	if (entry_for(&server->regions, entry->pointer))
		return ptxio_fail(error, -EEXIST, "%p is already registered",
				  entry->pointer);
	if (server->regions.count == PTXIO_MAX_REGIONS)
		return ptxio_fail(error, -ENOSPC,
				  "a server takes at most %d buffers",
				  PTXIO_MAX_REGIONS);
	status = ptxio_attachment_find(server, &entry->attachment, error);
	if (status < 0)
		return status;
	if (!entry->by_dma)
		return locate_pinned(&server->driver, entry, error);
	status = locate_on_device(&server->driver, entry, error);
	return status < 0 ? status :
			    prepare_dma(server, entry->attachment, error);
}

static void drop(struct ptxio_server *server, struct ptxio_registration *entry)
{
	pthread_mutex_lock(&server->lock);
	*entry = server->regions.entries[--server->regions.count];
	pthread_mutex_unlock(&server->lock);
}

static int add(struct ptxio_server *server, struct ptxio_registration *entry,
	       struct ptxio_error *error)
{
	int status = prepare(server, entry, error);
	CUresult result;

	if (status < 0)
		return status;
	pthread_mutex_lock(&server->lock);
	server->regions.entries[server->regions.count++] = *entry;
	pthread_mutex_unlock(&server->lock);
	result = publish(server, entry->attachment);
	if (!result)
		return 0;
	drop(server, entry_for(&server->regions, entry->pointer));
	return ptxio_driver_fail(&server->driver, error, result,
				 "cannot tell the device of the buffer");
}

static int register_buffer(struct ptxio_server *server, void *pointer,
			   size_t size, bool by_dma)
{
	struct ptxio_registration entry = { .region.size = size,
					    .pointer = pointer,
					    .by_dma = by_dma };
	struct ptxio_error error;
	int status = ptxio_server_need_driver(server, &error);

	if (status == 0) {
		pthread_mutex_lock(&server->attach_lock);
		status = add(server, &entry, &error);
		ptxio_driver_skip_log(&server->driver);
		pthread_mutex_unlock(&server->attach_lock);
	}
	return ptxio_server_report(server, status, &error);
}

int ptxio_server_register_pinned(struct ptxio_server *server, void *memory,
				 size_t size)
{
	return register_buffer(server, memory, size, false);
}

int ptxio_server_register_dma(struct ptxio_server *server, void *device_memory,
			      size_t size)
{
	return register_buffer(server, device_memory, size, true);
}

int ptxio_server_unregister(struct ptxio_server *server, const void *memory)
{
	struct ptxio_registration *entry;
	struct ptxio_error error;
	int status = 0;

	pthread_mutex_lock(&server->attach_lock);
	entry = entry_for(&server->regions, memory);
	if (entry) {
		const struct ptxio_attachment *attachment = entry->attachment;

		drop(server, entry);
		publish(server, attachment);
	} else {
		status = ptxio_fail(&error, -ENOENT, "%p is not registered",
				    memory);
	}
	pthread_mutex_unlock(&server->attach_lock);
	return ptxio_server_report(server, status, &error);
}

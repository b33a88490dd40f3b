/* Allocating, registering and freeing memory. */
#include "src/sim/check/check.h"
#include "src/sim/driver/driver.h"

#define ALLOCATION_ALIGN 256
#define PITCH_ALIGN 512

static int64_t device_cost(enum sim_region_kind kind, uint64_t size)
{
	return kind == SIM_ALLOCATION ? sim_align_up(size, ALLOCATION_ALIGN) :
					0;
}

struct sim_region *sim_allocate_in(CUcontext context, enum sim_region_kind kind,
				   size_t size)
{
	struct sim_region *region;

	if (size > PTX_MAX_OBJECT ||
	    !sim_charge(context, device_cost(kind, size)))
		return NULL;
	region = sim_allocate(&context->machine, kind, size, ALLOCATION_ALIGN);
	if (region)
		sim_check_allocation(&context->machine, region);
	else
		sim_charge(context, -device_cost(kind, size));
	return region;
}

static CUresult allocate(enum sim_region_kind kind, size_t size,
			 unsigned int host_flags, void *result)
{
	SIM_ENTER_CONTEXT(context);
	struct sim_region *region;

	if (!result || !size)
		return CUDA_ERROR_INVALID_VALUE;
	region = sim_allocate_in(context, kind, size);
	if (!region)
		return CUDA_ERROR_OUT_OF_MEMORY;
	region->host_flags = host_flags;
	memcpy(result, &region->base, sizeof(region->base));
	return CUDA_SUCCESS;
}

static CUcontext owner_of(const struct sim_region *region)
{
	return region->owner ? sim_context_of(region->owner) : NULL;
}

struct sim_region *sim_allocation_at(uint64_t address, unsigned int kinds)
{
	struct sim_region *region = sim_find_region(address);

	return region && region->live && region->base == address &&
			       kinds >> region->kind & 1 && !region->name &&
			       !region->doomed ?
		       region :
		       NULL;
}

void sim_free_allocation(struct sim_region *region)
{
	sim_charge(sim_context_of(region->owner),
		   -device_cost(region->kind, region->size));
	sim_free(region);
}

/* As on a GPU, freeing waits for the kernels that could use the memory. */
static CUresult release(uint64_t address, unsigned int kinds, CUresult unknown)
{
	SIM_ENTER();
	struct sim_region *region = sim_allocation_at(address, kinds);
	CUcontext current;

	if (!sim_current_context(&current) && region)
		sim_await_context(current);
	region = sim_allocation_at(address, kinds);
	if (region)
		status = sim_await_context(sim_context_of(region->owner));
	region = sim_allocation_at(address, kinds);
	if (!region)
		return unknown;
	sim_free_allocation(region);
	return status;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size)
{
	return allocate(SIM_ALLOCATION, size, 0, address);
}

CUresult cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width,
			    size_t height, unsigned int element_size)
{
	size_t size;

	if (!pitch ||
	    (element_size != 4 && element_size != 8 && element_size != 16))
		return CUDA_ERROR_INVALID_VALUE;
	*pitch = sim_align_up(width, PITCH_ALIGN);
	if (__builtin_mul_overflow(*pitch, height, &size))
		return CUDA_ERROR_OUT_OF_MEMORY;
	return allocate(SIM_ALLOCATION, size, 0, address);
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size,
			   unsigned int flags)
{
	if (flags != CU_MEM_ATTACH_GLOBAL && flags != CU_MEM_ATTACH_HOST)
		return CUDA_ERROR_INVALID_VALUE;
	return allocate(SIM_MANAGED, size, 0, address);
}

CUresult cuMemFree_v2(CUdeviceptr address)
{
	return release(address, 1 << SIM_ALLOCATION | 1 << SIM_MANAGED,
		       address ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS);
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned int flags)
{
	if (flags & ~(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP |
		      CU_MEMHOSTALLOC_WRITECOMBINED))
		return CUDA_ERROR_INVALID_VALUE;
	return allocate(SIM_PINNED, size, flags, (void *)pointer);
}

CUresult cuMemAllocHost_v2(void **pointer, size_t size)
{
	return cuMemHostAlloc(pointer, size, 0);
}

CUresult cuMemFreeHost(void *pointer)
{
	return release((uintptr_t)pointer, 1 << SIM_PINNED,
		       pointer ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS);
}

CUresult cuMemHostRegister_v2(void *pointer, size_t size, unsigned int flags)
{
	SIM_ENTER_CONTEXT(context);
	struct sim_region *region;

	if (!pointer || !size || size > PTX_MAX_OBJECT ||
	    (uintptr_t)pointer >= SIM_WINDOW_BASE)
		return CUDA_ERROR_INVALID_VALUE;
	if (flags &
	    ~(CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP |
	      CU_MEMHOSTREGISTER_READ_ONLY))
		return CUDA_ERROR_NOT_SUPPORTED;
	if (sim_find_host_range((uintptr_t)pointer, size))
		return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
	region = sim_register(&context->machine, pointer, size);
	if (!region)
		return CUDA_ERROR_OUT_OF_MEMORY;
	region->host_flags = flags & ~CU_MEMHOSTREGISTER_READ_ONLY;
	if (flags & CU_MEMHOSTREGISTER_READ_ONLY)
		region->writable = 0;
	return CUDA_SUCCESS;
}

/* With unified addresses, all pinned memory is mapped. */
CUresult cuMemHostGetFlags(unsigned int *flags, void *pointer)
{
	SIM_ENTER_CONTEXT(context);
	const struct sim_region *region =
		sim_find_host_range((uintptr_t)pointer, 1);

	if (!flags || !region || !sim_is_mapped(region))
		return CUDA_ERROR_INVALID_VALUE;
	*flags = region->host_flags | CU_MEMHOSTALLOC_DEVICEMAP;
	return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *pointer)
{
	return release((uintptr_t)pointer, 1 << SIM_REGISTERED,
		       CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *pointer,
				      unsigned int flags)
{
	SIM_ENTER_CONTEXT(context);

	if (!address || flags || !sim_find_host_range((uintptr_t)pointer, 1))
		return CUDA_ERROR_INVALID_VALUE;
	*address = (uintptr_t)pointer;
	return CUDA_SUCCESS;
}

CUresult cuMemGetInfo_v2(size_t *available, size_t *total)
{
	SIM_ENTER_CONTEXT(context);

	if (available)
		*available = sim_free_memory(context);
	if (total)
		*total = sim_driver.settings.memory;
	return CUDA_SUCCESS;
}

const struct sim_region *sim_client_region(uint64_t address, uint64_t size)
{
	const struct sim_region *region = sim_find_region(address);
	uint64_t offset = region ? address - region->base : 0;

	if (!region || !region->live || region->kind == SIM_HEAP ||
	    offset >= region->size || size > region->size - offset)
		return NULL;
	return region;
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *base, size_t *size,
				 CUdeviceptr address)
{
	SIM_ENTER_CONTEXT(context);
	const struct sim_region *region = sim_client_region(address, 1);

	if (!region)
		return CUDA_ERROR_NOT_FOUND;
	if (base)
		*base = region->base;
	if (size)
		*size = region->size;
	return CUDA_SUCCESS;
}

/* How many bytes the answer has, or 0 for an unknown attribute. */
static size_t size_of_attribute(CUpointer_attribute attribute)
{
	switch (attribute) {
	case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
	case CU_POINTER_ATTRIBUTE_IS_MANAGED:
	case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
		return sizeof(int);
	case CU_POINTER_ATTRIBUTE_CONTEXT:
	case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
	case CU_POINTER_ATTRIBUTE_HOST_POINTER:
	case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
	case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
		return sizeof(void *);
	}
	return 0;
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute,
			       CUdeviceptr address)
{
	SIM_ENTER();
	const struct sim_region *region = sim_client_region(address, 1);

	if (!data || !region)
		return CUDA_ERROR_INVALID_VALUE;
	switch (attribute) {
	case CU_POINTER_ATTRIBUTE_CONTEXT:
		*(CUcontext *)data = owner_of(region);
		break;
	case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
		*(unsigned int *)data = sim_is_mapped(region) ?
						CU_MEMORYTYPE_HOST :
						CU_MEMORYTYPE_DEVICE;
		break;
	case CU_POINTER_ATTRIBUTE_HOST_POINTER:
		if (region->kind < SIM_PINNED)
			return CUDA_ERROR_INVALID_VALUE;
		/* fall through */
	case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
		*(CUdeviceptr *)data = address;
		break;
	case CU_POINTER_ATTRIBUTE_IS_MANAGED:
		*(unsigned int *)data = region->kind == SIM_MANAGED;
		break;
	case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
		*(int *)data = sim_device_at(region, address);
		break;
	case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
		*(CUdeviceptr *)data = region->base;
		break;
	case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
		*(size_t *)data = sim_range_size(region);
		break;
	default:
		return CUDA_ERROR_INVALID_VALUE;
	}
	return CUDA_SUCCESS;
}

/* Unlike the single query, this gives zeros for what a pointer lacks. */
CUresult cuPointerGetAttributes(unsigned int count,
				CUpointer_attribute *attributes, void **data,
				CUdeviceptr address)
{
	if (!attributes || !data)
		return CUDA_ERROR_INVALID_VALUE;
	for (unsigned int i = 0; i < count; i++) {
		size_t size = size_of_attribute(attributes[i]);
		CUresult status =
			cuPointerGetAttribute(data[i], attributes[i], address);

		if (status == CUDA_ERROR_INVALID_VALUE && data[i] && size)
			memset(data[i], 0, size);
		else if (status)
			return status;
	}
	return CUDA_SUCCESS;
}

/*
 * Ties an offload image to the server just before its first region on a device,
 * so libgomp starts no device that the program does not use. ptxio-cc compiles
 * this with the program's GCC, which puts the two variables into the image.
 */
#include <stdio.h>

#include <ptxio/wire.h>
#include <ptxio/wire/stream.h>

#include "host/offload/runtime.h"

#ifdef _OPENMP
#include <omp.h>
#else
#include <acc_prof.h>
#include <openacc.h>
#endif

/* The device library joins the image after GCC has decided what is used. */
#define FOR_LIBRARY __attribute__((used, externally_visible))

/*
 * From GCC 13 on, a target construct or a plain "declare target" would make
 * this file disagree with a program that has a "requires" directive.
 */
#if defined(_OPENMP) && __GNUC__ >= 13
#pragma omp begin declare target
#elif defined(_OPENMP)
#pragma omp declare target
#endif
FOR_LIBRARY struct ptxio_channel ptxio_library_channel = { PTXIO_WIRE_VERSION };
FOR_LIBRARY struct ptxio_offload_streams ptxio_standard_streams = {
	PTXIO_FIRST_STREAMS, .stack = PTXIO_LEAST_OFFLOAD_STACK
};
#ifdef _OPENMP
#pragma omp end declare target
#endif

/*
 * Each shared library has an image of its own. An attribute, or assembly
 * outside a function, would reach the offload compiler too.
 */
__attribute__((used)) static void hide_variables(void)
{
	__asm__(".hidden ptxio_library_channel, ptxio_standard_streams");
}

#define HIDDEN __attribute__((visibility("hidden")))

static struct ptxio_offload_image image;

#ifdef _OPENMP
#define DEFAULT_DEVICE (-1)

/* OpenMP then turns the host's stdout, in a region, into the device's. */
static void associate(FILE *on_host, struct ptxio_stream *stream, int device)
{
	omp_target_disassociate_ptr(on_host, device);
	omp_target_associate_ptr(on_host, stream, sizeof(*on_host), 0, device);
}

static void *on_device(void *variable, int device)
{
#if __GNUC__ >= 13
	return omp_get_mapped_ptr(variable, device);
#else
	void *address = NULL;

	if (omp_target_is_present(variable, device))
#pragma omp target data use_device_ptr(variable) device(device)
		address = variable;
	return address;
#endif
}

static void attach(int device)
{
	struct ptxio_stream *streams =
		on_device(&ptxio_standard_streams, device);
	void *channel = on_device(&ptxio_library_channel, device);
	struct ptxio_channel copy;

	if (!channel || channel == &ptxio_library_channel)
		return;
	/* Any copy makes the device's context this thread's. */
	omp_target_memcpy(&copy, channel, sizeof(copy), 0, 0,
			  omp_get_initial_device(), device);
#pragma omp critical(ptxio_offload)
	if (!ptxio_offload_is_attached(&image, device)) {
		associate(stdin, &streams[0], device);
		associate(stdout, &streams[1], device);
		associate(stderr, &streams[2], device);
		ptxio_offload_attach(&image, device, channel, streams);
	}
}

/* Returns false if the construct is for no device. */
static bool prepare(int device)
{
	if (device == DEFAULT_DEVICE)
		device = omp_get_default_device();
	if (device < 0 || device >= omp_get_num_devices())
		return false;
	if (!ptxio_offload_is_attached(&image, device))
		attach(device);
	return true;
}

#define MAPS_PARAMETERS \
	size_t count, void **addresses, size_t *sizes, unsigned short *kinds
#define MAPS count, addresses, sizes, kinds

/* Defines the function that the linker has the program call for GOMP_@name. */
#define WRAP(name, ...)                              \
	void __real_GOMP_##name(__VA_ARGS__);        \
	HIDDEN void __wrap_GOMP_##name(__VA_ARGS__); \
	void __wrap_GOMP_##name(__VA_ARGS__)

WRAP(target_ext, int device, void (*region)(void *), MAPS_PARAMETERS,
     unsigned int flags, void **dependences, void **arguments)
{
	if (prepare(device))
		ptxio_offload_catch_up();
	__real_GOMP_target_ext(device, region, MAPS, flags, dependences,
			       arguments);
}

/* From GCC 15 on, any construct that loads the image runs its constructors. */
static void prepare_for_data(int device)
{
	if (__GNUC__ >= 15)
		prepare(device);
}

WRAP(target_data_ext, int device, MAPS_PARAMETERS)
{
	prepare_for_data(device);
	__real_GOMP_target_data_ext(device, MAPS);
}

WRAP(target_update_ext, int device, MAPS_PARAMETERS, unsigned int flags,
     void **dependences)
{
	prepare_for_data(device);
	__real_GOMP_target_update_ext(device, MAPS, flags, dependences);
}

WRAP(target_enter_exit_data, int device, MAPS_PARAMETERS, unsigned int flags,
     void **dependences)
{
	prepare_for_data(device);
	__real_GOMP_target_enter_exit_data(device, MAPS, flags, dependences);
}
#else
#pragma acc declare copyin(ptxio_library_channel, ptxio_standard_streams)

/* libgomp's plugin calls this with the device's context current. */
static void prepare(acc_prof_info *profile, acc_event_info *event,
		    acc_api_info *api)
{
	int device = profile->device_number;

	(void)event, (void)api;
	if (profile->device_type != acc_device_nvidia)
		return;
	if (!ptxio_offload_is_attached(&image, device))
		ptxio_offload_attach(&image, device,
				     acc_deviceptr(&ptxio_library_channel),
				     acc_deviceptr(&ptxio_standard_streams));
	ptxio_offload_catch_up();
}

__attribute__((constructor(101))) static void watch_launches(void)
{
	acc_prof_register(acc_ev_enqueue_launch_start, prepare, acc_reg);
}

__attribute__((destructor(101))) static void stop_watching(void)
{
	acc_prof_unregister(acc_ev_enqueue_launch_start, prepare, acc_reg);
}

HIDDEN void __wrap_acc_shutdown(acc_device_t type);
HIDDEN void __wrap_acc_shutdown_h_(const acc_device_t *type);
void __real_acc_shutdown(acc_device_t type);

void __wrap_acc_shutdown(acc_device_t type)
{
	if (type != acc_device_host)
		ptxio_offload_detach();
	__real_acc_shutdown(type);
}

/* Fortran's. */
void __wrap_acc_shutdown_h_(const acc_device_t *type)
{
	__wrap_acc_shutdown(*type);
}
#endif

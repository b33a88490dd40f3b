/*
 * <ptxio/device.h> for code that runs on the host. It is the device's own code,
 * and it calls the devices' server, so the two sides share their descriptors.
 */
#include <err.h>
#include <time.h>

#include "host/core/server.h"
#include "host/offload/runtime.h"

#define ptxio_raise_flag ptxio_only_raise_flag
#define ptxio_pause ptxio_busy_pause
#include <ptxio/detail/native.h>
#undef ptxio_raise_flag
#undef ptxio_pause

/* The caller serves its own call, so that no thread is needed. */
static void ptxio_raise_flag(ptxio_u32 *flag, ptxio_u32 value)
{
	ptxio_offload_catch_up();
	ptxio_only_raise_flag(flag, value);
	ptxio_server_poll(ptxio_offload_server());
}

static void ptxio_pause(ptxio_u32 nanoseconds)
{
	nanosleep(&(struct timespec){ .tv_nsec = nanoseconds }, NULL);
}

/* The usual name stands for the devices' channels. */
#define ptxio_library_channel ptxio_fallback_channel
#define PTXIO_IMPLEMENTATION
#include <ptxio/device.h>

/* Runs before the program's own constructors, which may call the library. */
__attribute__((constructor(101))) static void connect_to_server(void)
{
	static struct ptxio_port port;
	struct ptxio_server *server = ptxio_offload_server();
	void *slots;

	port = ptxio_server_plan_port(server);
	slots = aligned_alloc(sizeof(struct ptxio_slot),
			      (size_t)port.slot_count * port.slot_stride);
	port.slots = (uintptr_t)slots;
	port.locks =
		(uintptr_t)calloc(port.slot_count, sizeof(struct ptxio_lock));
	if (!slots || !port.locks ||
	    ptxio_server_add_slots(server, &port, slots) < 0)
		errx(EXIT_FAILURE, "ptxio: cannot start: out of memory");
	PTXIO_CHANNEL.port = (uintptr_t)&port;
}

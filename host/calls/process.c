/* Calls that ask about the host process. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/server/server.h"
#include "host/server/translate.h"

int64_t ptxio_serve_getcwd(struct ptxio_call *call,
			   const struct ptxio_window_args *args)
{
	char *path = getcwd(NULL, 0); /* NOLINT: glibc allocates it */
	int64_t length;

	if (!path)
		return -errno;
	length = ptxio_call_return_text(call, args, path, strlen(path));
	free(path);
	return length;
}

int64_t ptxio_serve_getenv(struct ptxio_call *call,
			   const struct ptxio_window_args *args)
{
	const char *value = getenv(call->strings[0]);

	if (!value)
		return -ENOENT;
	return ptxio_call_return_text(call, args, value, strlen(value));
}

int64_t ptxio_serve_getid(struct ptxio_call *call PTXIO_UNUSED,
			  const struct ptxio_which_args *args)
{
	switch (args->which) {
	case PTXIO_ID_PROCESS:
		return getpid();
	case PTXIO_ID_USER:
		return getuid();
	case PTXIO_ID_EFFECTIVE_USER:
		return geteuid();
	case PTXIO_ID_GROUP:
		return getgid();
	case PTXIO_ID_EFFECTIVE_GROUP:
		return getegid();
	default:
		return -EINVAL;
	}
}

int64_t ptxio_serve_clock_gettime(struct ptxio_call *call,
				  const struct ptxio_which_args *args)
{
	int clock = ptxio_host_clock(args->which);
	struct ptxio_timespec wire;
	struct timespec now;

	if (clock < 0)
		return clock;
	if (clock_gettime(clock, &now) < 0)
		return -errno;
	wire = ptxio_wire_time(now);
	return ptxio_call_return_record(call, &wire, sizeof(wire));
}

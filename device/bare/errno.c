/* errno and its texts. */
#include <ptxio/device.h>
#include <ptxio/device/ptx.h>
#include <ptxio/posix.h>

#define MAX_THREADS_PER_BLOCK 1024

/*
 * PTX has no thread-local variables. Shared memory serves any grid at a fixed
 * cost, and needs nothing from whoever launches the kernel.
 */
static int __attribute__((address_space(3),
			  loader_uninitialized)) errnos[MAX_THREADS_PER_BLOCK];

int *ptxio_errno_location(void)
{
	return (int *)&errnos[ptxio_thread_in_block()];
}

/* Threads that share a text store the same bytes, for any likely numbers. */
static __attribute__((noinline)) char *describe_unknown(int error)
{
	static char texts[256][sizeof("Unknown error -2147483648")];
	char *text = texts[(unsigned char)error];

	ptxio_vsnprintf(text, sizeof(*texts), "Unknown error %d", &error);
	return text;
}

char *strerror(int error)
{
#define ERROR_TEXT(name, number, text) \
	case number:                   \
		return text;
	switch (error) {
		PTXIO_ERRORS(ERROR_TEXT)
	case 0:
		return "Success";
	default:
		return describe_unknown(error);
	}
}

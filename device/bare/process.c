/* The environment, and the ways to end. */
#include <ptxio/device.h>
#include <ptxio/posix.h>

#include "../getenv.h"

char *getenv(const char *name)
{
	return lasting_getenv(name, malloc);
}

void exit(int status)
{
	ptxio_exit(status);
}

void _exit(int status)
{
	ptxio_exit(status);
}

void _Exit(int status)
{
	ptxio_exit(status);
}

void abort(void)
{
	ptxio_abort("abort() was called.");
}

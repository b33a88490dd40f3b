#include <ptxio/host.h>

const char *ptxio_version(void)
{
	return PACKAGE_VERSION;
}

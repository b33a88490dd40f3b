// The second file of two-files.cu, with the headers in the other order.
#include <ptxio/host.h>

#include <ptxio/device.h>

__global__ void other()
{
	ptxio_write(1, "C\n", 2);
}

int attach_other(ptxio_server *server)
{
	return PTXIO_ATTACH(server);
}

void launch_other()
{
	other<<<1, 1>>>();
}

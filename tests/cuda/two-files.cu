// With two-files-other.cu: a CUDA runtime program with kernels in two files.
#include <cstdio>

#include <ptxio/device.h>
#include <ptxio/host.h>

int attach_other(ptxio_server *server);
void launch_other();

__global__ void first(int *result)
{
	*result = ptxio_printf("B %d %.1f %s %c\n", 1, 2.5f, "three", '4');
}

int main()
{
	int *result, unserved = 0;
	ptxio_server *server;

	if (ptxio_server_new(&server) < 0)
		return 1;
	if (cudaMalloc(&result, sizeof(*result)) == cudaSuccess) {
		first<<<1, 1>>>(result);
		cudaMemcpy(&unserved, result, sizeof(*result),
			   cudaMemcpyDefault);
	}
	int status = PTXIO_ATTACH(server);
	if (status == 0)
		status = attach_other(server);
	if (status == 0)
		status = ptxio_server_start(server);
	if (status == 0) {
		printf("A %d\n", unserved == -PTXIO_ENOSYS);
		first<<<1, 1>>>(result);
		launch_other();
		status = ptxio_server_wait(server, nullptr, 60000);
	}
	if (status < 0)
		fprintf(stderr, "%s\n", ptxio_server_error(server));
	else
		puts("D");
	ptxio_server_free(server);
	return status < 0;
}

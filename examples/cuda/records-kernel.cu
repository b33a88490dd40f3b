// The kernel of records.c: each thread writes its own line of a file.
#include <ptxio/device.h>

constexpr int record_size = 24;

// The launch bounds keep the compiler to the registers that such a block has.
extern "C" __global__ void __launch_bounds__(1024)
	write_records(int fd, unsigned int count)
{
	unsigned int id = blockIdx.x * blockDim.x + threadIdx.x;
	char record[record_size + 1];

	if (id >= count)
		return;
	ptxio_snprintf(record, sizeof(record), "%7u %15llu\n", id,
		       1ull * id * id);
	long written =
		ptxio_pwrite(fd, record, record_size, (long)id * record_size);
	ptxio_assert(written == record_size);
}

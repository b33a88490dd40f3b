/* The kernels of the GPU benchmarks. A failure is a trap. */
#include <ptxio/device.h>

#define KERNEL __attribute__((nvptx_kernel)) void

KERNEL lines(void)
{
	int fields[] = { __nvvm_read_ptx_sreg_ctaid_x(),
			 __nvvm_read_ptx_sreg_tid_x() };

	if (ptxio_vdprintf(1, "block %d, thread %d\n", fields) < 0)
		__builtin_trap();
}

KERNEL calls(int count)
{
	while (count--)
		if (ptxio_close(-1) != -PTXIO_EBADF)
			__builtin_trap();
}

KERNEL save(int fd, const char *data, size_t size)
{
	if (ptxio_block_pwrite(fd, data, size, 0) != (long)size)
		__builtin_trap();
}

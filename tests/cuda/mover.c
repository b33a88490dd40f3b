/* One transfer by a thread or a block, for the tests of registered buffers. */
#include <ptxio/device.h>

#define DEVICE_FD 3

/* A negative offset stands for the file's position. */
static long move(int writing, char *data, size_t size, long offset)
{
	if (__nvvm_read_ptx_sreg_ntid_x() > 1)
		return writing ? ptxio_block_write(DEVICE_FD, data, size) :
				 ptxio_block_read(DEVICE_FD, data, size);
	if (offset < 0)
		return writing ? ptxio_write(DEVICE_FD, data, size) :
				 ptxio_read(DEVICE_FD, data, size);
	return writing ? ptxio_pwrite(DEVICE_FD, data, size, offset) :
			 ptxio_pread(DEVICE_FD, data, size, offset);
}

/* The last thread reports the result. */
__attribute__((nvptx_kernel)) void mover(int writing, char *data, size_t size,
					 long offset, long *result)
{
	long moved = move(writing, data, size, offset);

	if (__nvvm_read_ptx_sreg_tid_x() == __nvvm_read_ptx_sreg_ntid_x() - 1)
		*result = moved;
}

/* What the threads have stored must be in the file, and then be read back. */
__attribute__((nvptx_kernel)) void stamper(char *data)
{
	unsigned int threads = __nvvm_read_ptx_sreg_ntid_x();
	char *mine = data + __nvvm_read_ptx_sreg_tid_x();

	*mine = 's';
	ptxio_block_pwrite(DEVICE_FD, data, threads, 0);
	*mine = 'x';
	ptxio_block_pread(DEVICE_FD, data, threads, 0);
	if (*mine != 's')
		__builtin_trap();
}

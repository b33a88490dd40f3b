/* What the GPU benchmarks compare with. The driver loads these by itself. */
#include <ptxio/detail/ptx.h>

#define KERNEL __attribute__((nvptx_kernel)) void

int printf(const char *format, ...);

KERNEL lines(void)
{
	printf("block %d, thread %d\n", ptxio_block_x(), ptxio_thread_x());
}

KERNEL round_trips(struct ptxio_slot *slot, ptxio_u32 count)
{
	for (ptxio_u32 i = 1; i <= count; i++) {
		ptxio_raise_flag(&slot->request, i);
		while (!ptxio_flag_is(&slot->reply, i))
			continue;
	}
}

/* Which thread this is. */
#ifndef PTXIO_DETAIL_THREAD_H
#define PTXIO_DETAIL_THREAD_H

#include <ptxio/wire/slot.h>

#define PTXIO_MAX_BLOCK_THREADS 1024

/* The constraint for a 64-bit register. */
#if defined(__clang__) || defined(__CUDACC__)
#define PTXIO_R64 "l"
#else
#define PTXIO_R64 "r"
#endif

#define PTXIO_SPECIAL_REGISTER(function, name)                    \
	PTXIO_INLINE ptxio_u32 ptxio_##function(void)             \
	{                                                         \
		ptxio_u32 value;                                  \
		__asm__("mov.u32 %0, %%" name ";" : "=r"(value)); \
		return value;                                     \
	}
PTXIO_SPECIAL_REGISTER(thread_x, "tid.x")
PTXIO_SPECIAL_REGISTER(thread_y, "tid.y")
PTXIO_SPECIAL_REGISTER(thread_z, "tid.z")
PTXIO_SPECIAL_REGISTER(threads_x, "ntid.x")
PTXIO_SPECIAL_REGISTER(threads_y, "ntid.y")
PTXIO_SPECIAL_REGISTER(threads_z, "ntid.z")
PTXIO_SPECIAL_REGISTER(block_x, "ctaid.x")
PTXIO_SPECIAL_REGISTER(block_y, "ctaid.y")
PTXIO_SPECIAL_REGISTER(block_z, "ctaid.z")
PTXIO_SPECIAL_REGISTER(blocks_x, "nctaid.x")
PTXIO_SPECIAL_REGISTER(blocks_y, "nctaid.y")
#undef PTXIO_SPECIAL_REGISTER

/* Differs from one run of a kernel to the next. */
PTXIO_INLINE ptxio_u32 ptxio_cycles(void)
{
	ptxio_u32 cycles;

	__asm__ __volatile__("mov.u32 %0, %%clock;" : "=r"(cycles));
	return cycles;
}

PTXIO_INLINE ptxio_u32 ptxio_thread_in_block(void)
{
	return ptxio_thread_x() +
	       ptxio_threads_x() * (ptxio_thread_y() +
				    ptxio_threads_y() * ptxio_thread_z());
}

PTXIO_INLINE ptxio_u32 ptxio_block_size(void)
{
	return ptxio_threads_x() * ptxio_threads_y() * ptxio_threads_z();
}

PTXIO_INLINE ptxio_u64 ptxio_block_in_grid(void)
{
	return ptxio_block_x() +
	       ptxio_blocks_x() *
		       (ptxio_block_y() +
			(ptxio_u64)ptxio_blocks_y() * ptxio_block_z());
}

/* Differs between neighbours, so that they try different slots first. */
PTXIO_INLINE ptxio_u32 ptxio_thread_hash(void)
{
	ptxio_u32 block = ptxio_block_x() + ptxio_block_y() + ptxio_block_z();

	return block * ptxio_block_size() + ptxio_thread_in_block();
}

/* The launch's number, above the mark itself, tells concurrent kernels apart.
 */
PTXIO_INLINE void ptxio_identify(struct ptxio_caller *caller)
{
	ptxio_u64 launch;

	__asm__("mov.u64 %0, %%gridid;" : "=" PTXIO_R64(launch));
	caller->marks = (ptxio_u16)((2 * launch + 1) * PTXIO_MARK_LAUNCH);
	caller->block_x = ptxio_block_x();
	caller->block_y = (ptxio_u16)ptxio_block_y();
	caller->block_z = (ptxio_u16)ptxio_block_z();
	caller->thread_x = (ptxio_u16)ptxio_thread_x();
	caller->thread_y = (ptxio_u16)ptxio_thread_y();
	caller->thread_z = (ptxio_u16)ptxio_thread_z();
}

#endif

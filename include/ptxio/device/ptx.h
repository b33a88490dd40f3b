/*
 * The machine operations of the client, in inline PTX: GCC drops `volatile`,
 * after which ptxas deletes the wait loop. Only sleeping needs more than sm_30.
 */
#ifndef PTXIO_DEVICE_PTX_H
#define PTXIO_DEVICE_PTX_H

#include <ptxio/wire.h>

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

PTXIO_INLINE void ptxio_identify(struct ptxio_caller *caller)
{
	caller->block_x = ptxio_block_x();
	caller->block_y = (ptxio_u16)ptxio_block_y();
	caller->block_z = (ptxio_u16)ptxio_block_z();
	caller->thread_x = (ptxio_u16)ptxio_thread_x();
	caller->thread_y = (ptxio_u16)ptxio_thread_y();
	caller->thread_z = (ptxio_u16)ptxio_thread_z();
}

PTXIO_INLINE bool ptxio_try_lock(ptxio_u32 *held)
{
	ptxio_u32 before;

	__asm__ __volatile__("atom.cas.b32 %0, [%1], 0, 1;"
			     : "=r"(before)
			     : PTXIO_R64(held)
			     : "memory");
	if (before)
		return false;
	/* Device scope; pairs with the fence in ptxio_unlock(). */
	__asm__ __volatile__("membar.gl;" ::: "memory");
	return true;
}

PTXIO_INLINE void ptxio_unlock(ptxio_u32 *held)
{
	/* Device scope; pairs with the fence in ptxio_try_lock(). */
	__asm__ __volatile__("membar.gl;" ::: "memory");
	__asm__ __volatile__(
		"{ .reg .b32 before; atom.exch.b32 before, [%0], 0; }"
		:
		: PTXIO_R64(held)
		: "memory");
}

PTXIO_INLINE void ptxio_raise_flag(ptxio_u32 *flag, ptxio_u32 value)
{
	/* System scope; pairs with the host's acquire load of the flag. */
	__asm__ __volatile__("membar.sys;" ::: "memory");
	__asm__ __volatile__("st.volatile.u32 [%0], %1;"
			     :
			     : PTXIO_R64(flag), "r"(value)
			     : "memory");
}

PTXIO_INLINE bool ptxio_flag_is(const ptxio_u32 *flag, ptxio_u32 value)
{
	ptxio_u32 seen;

	__asm__ __volatile__("ld.volatile.u32 %0, [%1];"
			     : "=r"(seen)
			     : PTXIO_R64(flag)
			     : "memory");
	if (seen != value)
		return false;
	/* System scope; pairs with the host's release store of the flag. */
	__asm__ __volatile__("membar.sys;" ::: "memory");
	return true;
}

/* Compilers split vectors at will, and each part would cross the bus alone. */
PTXIO_INLINE void ptxio_load_block(const void *from, ptxio_u64 *low,
				   ptxio_u64 *high)
{
	__asm__ __volatile__("ld.v2.u64 {%0, %1}, [%2];"
			     : "=" PTXIO_R64(*low), "=" PTXIO_R64(*high)
			     : PTXIO_R64(from)
			     : "memory");
}

PTXIO_INLINE void ptxio_store_block(void *to, ptxio_u64 low, ptxio_u64 high)
{
	__asm__ __volatile__("st.v2.u64 [%0], {%1, %2};"
			     :
			     : PTXIO_R64(to), PTXIO_R64(low), PTXIO_R64(high)
			     : "memory");
}

#if (defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700) || \
	defined(PTXIO_HAVE_NANOSLEEP)
PTXIO_INLINE void ptxio_pause(ptxio_u32 nanoseconds)
{
	__asm__ __volatile__("nanosleep.u32 %0;" : : "r"(nanoseconds));
}
#else
PTXIO_INLINE ptxio_u64 ptxio_timer(void)
{
	ptxio_u64 now;

	__asm__ __volatile__("mov.u64 %0, %%globaltimer;" : "=" PTXIO_R64(now));
	return now;
}

PTXIO_INLINE void ptxio_pause(ptxio_u32 nanoseconds)
{
	ptxio_u64 start = ptxio_timer();

	while (ptxio_timer() - start < nanoseconds)
		continue;
}
#endif

PTXIO_INLINE __attribute__((noreturn)) void ptxio_end_thread(void)
{
	for (;;)
		__asm__ __volatile__("exit;" ::: "memory");
}

PTXIO_INLINE __attribute__((noreturn)) void ptxio_trap(void)
{
	for (;;)
		__asm__ __volatile__("trap;" ::: "memory");
}

#endif

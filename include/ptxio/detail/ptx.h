/*
 * The machine operations of the client, in inline PTX: GCC drops `volatile`,
 * after which ptxas deletes the wait loop. Only sleeping needs more than sm_30.
 */
#ifndef PTXIO_DETAIL_PTX_H
#define PTXIO_DETAIL_PTX_H

#include <ptxio/detail/thread.h>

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
PTXIO_INLINE void ptxio_load_vector(const void *from, ptxio_u64 *low,
				    ptxio_u64 *high)
{
	__asm__ __volatile__("ld.v2.u64 {%0, %1}, [%2];"
			     : "=" PTXIO_R64(*low), "=" PTXIO_R64(*high)
			     : PTXIO_R64(from)
			     : "memory");
}

PTXIO_INLINE void ptxio_store_vector(void *to, ptxio_u64 low, ptxio_u64 high)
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

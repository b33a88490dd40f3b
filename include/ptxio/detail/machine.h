/* Picks the machine's operations, and steers its compiler. */
#ifndef PTXIO_DETAIL_MACHINE_H
#define PTXIO_DETAIL_MACHINE_H

#if defined(__CUDACC__) || defined(__NVPTX__) || defined(__nvptx__)
#include <ptxio/detail/ptx.h>
#else
#include <ptxio/detail/native.h>
#endif

/*
 * A kernel pays for the registers of its hungriest function, and a block of
 * 1024 threads has 64 each. So loops stay rolled. And when it links, ptxas
 * gives the callers of a static function registers above that function's; a
 * weak one gets the standard convention.
 *
 * An executable's own copy of a weak function replaces the loader's. So such a
 * function needs a new name when its parameters or their layout change.
 */
#if defined(__CUDACC__)
#define PTXIO_OUT_OF_LINE static __device__ __noinline__ __attribute__((unused))
#elif defined(__NVPTX__)
#define PTXIO_OUT_OF_LINE __attribute__((weak, noinline))
#else
#define PTXIO_OUT_OF_LINE static __attribute__((noinline, unused))
#endif
#if defined(__CUDACC__) || defined(__NVPTX__)
#define PTXIO_ROLLED _Pragma("unroll 1")
/* Or clang spends registers on a base and an index, or on vectorising a loop.
 */
#define PTXIO_KEEP_AS_IT_IS(pointer) __asm__("" : "+l"(pointer))
#else
#define PTXIO_ROLLED
#define PTXIO_KEEP_AS_IT_IS(pointer) (void)(pointer)
#endif
#define PTXIO_FLATTENED PTXIO_INLINE __attribute__((always_inline))

typedef ptxio_u32 __attribute__((may_alias)) ptxio_any32;
typedef ptxio_u64 __attribute__((may_alias)) ptxio_any64;

/* Under nvcc, these functions cost fewer registers as part of their callers. */
#ifdef __CUDACC__
#define PTXIO_APART_IN_C PTXIO_FLATTENED
#else
#define PTXIO_APART_IN_C PTXIO_OUT_OF_LINE
#endif

#endif

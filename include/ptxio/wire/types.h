/* What the shared headers need of a compiler. NVRTC has no standard headers. */
#ifndef PTXIO_WIRE_TYPES_H
#define PTXIO_WIRE_TYPES_H

#ifdef __CUDACC_RTC__
/* Nor has it GNU's spellings, the only ones that strict C takes. */
#define __asm__ asm
#define __volatile__ volatile
#else
#include <stdbool.h>
#include <stddef.h>
#endif

typedef unsigned char ptxio_u8;
typedef unsigned short ptxio_u16;
typedef unsigned int ptxio_u32;
typedef unsigned long long ptxio_u64;
typedef int ptxio_i32;
typedef long long ptxio_i64;

#ifdef __cplusplus
#define PTXIO_ASSERT_SIZE(type, size) \
	static_assert(sizeof(type) == (size), #type)
#else
#define PTXIO_ASSERT_SIZE(type, size) \
	__extension__ _Static_assert(sizeof(type) == (size), #type)
#endif

#if defined(__cplusplus) && !defined(__CUDACC__)
#define PTXIO_BEGIN_DECLARATIONS extern "C" {
#define PTXIO_END_DECLARATIONS }
#else
#define PTXIO_BEGIN_DECLARATIONS
#define PTXIO_END_DECLARATIONS
#endif

#ifdef __CUDACC__
#define PTXIO_INLINE static inline __device__
#else
#define PTXIO_INLINE static __inline__
#endif

#endif

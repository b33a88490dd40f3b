/* A path of release 0.1.0, with its names. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_COPY_H
#define PTXIO_DEVICE_COPY_H

#include <ptxio/detail/group.h>
#include <ptxio/detail/pack.h>
#include <ptxio/wire.h>

#define ptxio_load_block ptxio_load_vector
#define ptxio_store_block ptxio_store_vector

PTXIO_INLINE void ptxio_gather(ptxio_u8 *vector, const ptxio_u8 *from,
			       ptxio_u32 size)
{
	ptxio_copy_edge(PTXIO_TO_PAYLOAD, vector, (ptxio_u8 *)from, size);
}

PTXIO_INLINE void ptxio_scatter(ptxio_u8 *to, const ptxio_u8 *vector,
				ptxio_u32 size)
{
	ptxio_copy_edge(PTXIO_FROM_PAYLOAD, (ptxio_u8 *)vector, to, size);
}

PTXIO_INLINE void ptxio_copy_tiled(ptxio_u8 *to, const ptxio_u8 *from,
				   ptxio_u32 size, ptxio_u32 rank,
				   ptxio_u32 threads, ptxio_u32 lanes)
{
	(void)lanes; /* It only chose which thread copies what. */
	ptxio_copy_vectors_together(to, from, size, rank, threads);
}

#define ptxio_copy ptxio_copy_together
#define ptxio_copy_blocks ptxio_copy_vectors_together

#endif

/* A warp or a block whose threads work together. The first one leads. */
#ifndef PTXIO_DETAIL_GROUP_H
#define PTXIO_DETAIL_GROUP_H

#include <ptxio/detail/copy.h>

#define PTXIO_WARP_SIZE 32

/*
 * Does the share of thread @rank among @threads; both ends are aligned. Most
 * bytes go in tiles of four rows, where a row is one vector for each lane of a
 * warp, whose accesses coalesce.
 */
PTXIO_OUT_OF_LINE void
ptxio_copy_vectors_together(ptxio_u8 *to, const ptxio_u8 *from, ptxio_u32 size,
			    ptxio_u32 rank, ptxio_u32 threads)
{
	const ptxio_u32 lanes = PTXIO_WARP_SIZE;
	const ptxio_u32 row = lanes * PTXIO_VECTOR_SIZE, tile = 4 * row;
	ptxio_u32 step = threads / lanes * tile;
	ptxio_u32 tiled = step ? size - size % tile : 0;
	ptxio_u32 at = tiled + rank * PTXIO_VECTOR_SIZE;
	ptxio_u64 low, high;

	PTXIO_ROLLED
	for (; at < size; at += threads * PTXIO_VECTOR_SIZE) {
		ptxio_load_vector(from + at, &low, &high);
		ptxio_store_vector(to + at, low, high);
	}
	/* A short last warp sits the tiles out. */
	at = rank / lanes * tile + rank % lanes * PTXIO_VECTOR_SIZE;
	if (at >= step)
		return;
	to += at;
	from += at;
	PTXIO_ROLLED
	for (; at < tiled; at += step, to += step, from += step) {
		PTXIO_KEEP_AS_IT_IS(to);
		PTXIO_KEEP_AS_IT_IS(from);
		ptxio_copy_four(to, from, row);
	}
}

/* The leader takes the unaligned ends too. */
PTXIO_FLATTENED void ptxio_copy_together(enum ptxio_direction direction,
					 ptxio_u8 *payload, ptxio_u8 *buffer,
					 ptxio_u32 size, ptxio_u32 rank,
					 ptxio_u32 threads)
{
	ptxio_u32 head = ptxio_head_size(buffer, size);
	ptxio_u32 tail = (size - head) % PTXIO_VECTOR_SIZE,
		  body = size - head - tail;
	bool sending = direction == PTXIO_TO_PAYLOAD;

	if (head && rank == 0)
		ptxio_copy_edge(direction, payload, buffer, head);
	payload += ptxio_skew_of(buffer) + head;
	buffer += head;
	if (tail && rank == 0)
		ptxio_copy_edge(direction, payload + body, buffer + body, tail);
	if (body)
		ptxio_copy_vectors_together(sending ? payload : buffer,
					    sending ? buffer : payload, body,
					    rank, threads);
}

#if defined(__CUDACC__) || defined(__NVPTX__)
#define PTXIO_HAVE_GROUPS

#ifdef __CUDACC__
#define PTXIO_SHARED __shared__
#define PTXIO_CONVERGENT
#else
#define PTXIO_SHARED __attribute__((address_space(3), loader_uninitialized))
/* Or else clang may give the leader a barrier of its own. */
#define PTXIO_CONVERGENT __attribute__((convergent))
#endif

PTXIO_INLINE ptxio_u32 ptxio_group_rank(bool whole_block)
{
	return whole_block ? ptxio_thread_in_block() :
			     ptxio_thread_in_block() % PTXIO_WARP_SIZE;
}

/* A block's last warp may be short. */
PTXIO_INLINE ptxio_u32 ptxio_group_size(bool whole_block)
{
	ptxio_u32 first =
		ptxio_thread_in_block() - ptxio_group_rank(whole_block);

	return whole_block ? ptxio_block_size() :
			     ptxio_at_most(ptxio_block_size() - first,
					   PTXIO_WARP_SIZE);
}

PTXIO_INLINE ptxio_u32 ptxio_from_first_lane(ptxio_u32 value, ptxio_u32 lanes)
{
	__asm__ __volatile__("shfl.sync.idx.b32 %0, %0, 0, 31, %1;"
			     : "+r"(value)
			     : "r"(lanes));
	return value;
}

PTXIO_INLINE ptxio_u64 ptxio_warp_meet(ptxio_u64 value)
{
	ptxio_u32 lanes = ~0u >> (PTXIO_WARP_SIZE - ptxio_group_size(false));
	ptxio_u64 high;

	__asm__ __volatile__("bar.warp.sync %0;" : : "r"(lanes) : "memory");
	high = ptxio_from_first_lane((ptxio_u32)(value >> 32), lanes);
	return high << 32 | ptxio_from_first_lane((ptxio_u32)value, lanes);
}

PTXIO_INLINE ptxio_u64 ptxio_block_meet(ptxio_u64 value)
{
	static PTXIO_SHARED ptxio_u64 notice;

	if (ptxio_thread_in_block() == 0)
		notice = value;
	__asm__ __volatile__("barrier.sync 0;" ::: "memory");
	value = notice;
	__asm__ __volatile__("barrier.sync 0;" ::: "memory");
	return value;
}

/*
 * Waits for the whole group and returns its leader's @value. The barrier puts
 * the members' accesses under the leader's fences, which PTX makes cumulative.
 */
PTXIO_OUT_OF_LINE PTXIO_CONVERGENT ptxio_u64 ptxio_share(bool whole_block,
							 ptxio_u64 value)
{
	return whole_block ? ptxio_block_meet(value) : ptxio_warp_meet(value);
}

/* Such an address means other bytes to each thread. */
PTXIO_INLINE bool ptxio_is_local(const void *address)
{
	ptxio_u32 local;

	__asm__("{ .reg .pred local; isspacep.local local, %1; "
		"selp.u32 %0, 1, 0, local; }"
		: "=r"(local)
		: PTXIO_R64(address));
	return local;
}

#endif

#endif

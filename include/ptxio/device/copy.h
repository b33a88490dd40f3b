/*
 * Moves bytes between a thread's memory and a payload. Each access to the
 * payload crosses the bus, so each is one whole aligned block.
 */
#ifndef PTXIO_DEVICE_COPY_H
#define PTXIO_DEVICE_COPY_H

#if defined(__CUDACC__) || defined(__NVPTX__) || defined(__nvptx__)
#include <ptxio/device/ptx.h>
#else
#include <ptxio/device/native.h>
#endif

/*
 * A kernel pays for the registers of its hungriest function, and a block of
 * 1024 threads has 64 each. So loops stay rolled. And when it links, ptxas
 * gives the callers of a static function registers above that function's; a
 * weak one gets the standard convention.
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
/* Or a moving pointer becomes a base and an index, in twice the registers. */
#define PTXIO_KEEP_AS_IT_IS(pointer) __asm__("" : "+l"(pointer))
#else
#define PTXIO_ROLLED
#define PTXIO_KEEP_AS_IT_IS(pointer) (void)(pointer)
#endif
#define PTXIO_FLATTENED PTXIO_INLINE __attribute__((always_inline))

/* Under nvcc, these functions cost fewer registers as part of their callers. */
#ifdef __CUDACC__
#define PTXIO_APART_IN_C PTXIO_FLATTENED
#else
#define PTXIO_APART_IN_C PTXIO_OUT_OF_LINE
#endif

#define PTXIO_WARP_SIZE 32

PTXIO_INLINE ptxio_u32 ptxio_skew_of(const void *buffer)
{
	return (ptxio_u32)((size_t)buffer % PTXIO_BLOCK);
}

PTXIO_INLINE ptxio_u32 ptxio_at_most(size_t size, ptxio_u32 limit)
{
	return size < limit ? (ptxio_u32)size : limit;
}

/* Copies four blocks that lie @gap apart. All four loads are in flight. */
PTXIO_FLATTENED void ptxio_copy_four(ptxio_u8 *to, const ptxio_u8 *from,
				     size_t gap)
{
	ptxio_u64 a, b, c, d, e, f, g, h;

	ptxio_load_block(from, &a, &b);
	ptxio_load_block(from + gap, &c, &d);
	ptxio_load_block(from + 2 * gap, &e, &f);
	ptxio_load_block(from + 3 * gap, &g, &h);
	ptxio_store_block(to, a, b);
	ptxio_store_block(to + gap, c, d);
	ptxio_store_block(to + 2 * gap, e, f);
	ptxio_store_block(to + 3 * gap, g, h);
}

/*
 * Both ends are aligned. Most bytes go in tiles of four rows, where a row is
 * one block for each of @lanes adjacent threads, whose accesses coalesce. That
 * is a constant, so that the rows' offsets take no registers.
 */
PTXIO_FLATTENED void ptxio_copy_tiled(ptxio_u8 *to, const ptxio_u8 *from,
				      ptxio_u32 size, ptxio_u32 rank,
				      ptxio_u32 threads, ptxio_u32 lanes)
{
	ptxio_u32 row = lanes * PTXIO_BLOCK, tile = 4 * row;
	ptxio_u32 step = threads / lanes * tile;
	ptxio_u32 tiled = step ? size - size % tile : 0;
	ptxio_u32 at = tiled + rank * PTXIO_BLOCK;
	ptxio_u64 low, high;

	PTXIO_ROLLED
	for (; at < size; at += threads * PTXIO_BLOCK) {
		ptxio_load_block(from + at, &low, &high);
		ptxio_store_block(to + at, low, high);
	}
	/* A short last warp sits the tiles out. */
	at = rank / lanes * tile + rank % lanes * PTXIO_BLOCK;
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

PTXIO_OUT_OF_LINE void ptxio_copy_blocks(ptxio_u8 *to, const ptxio_u8 *from,
					 ptxio_u32 size, ptxio_u32 rank,
					 ptxio_u32 threads)
{
	if (threads == 1)
		ptxio_copy_tiled(to, from, size, 0, 1, 1);
	else
		ptxio_copy_tiled(to, from, size, rank, threads,
				 PTXIO_WARP_SIZE);
}

/* Stores @size bytes as part of @block, at their own misalignment. */
PTXIO_INLINE void ptxio_gather(ptxio_u8 *block, const ptxio_u8 *from,
			       ptxio_u32 size)
{
	ptxio_u32 at = ptxio_skew_of(from), end = at + size;
	ptxio_u64 low = 0, high = 0;

	PTXIO_ROLLED
	for (; at < end; at++) {
		ptxio_u64 byte = (ptxio_u64)*from++ << 8 * (at % 8);

		low |= at < 8 ? byte : 0;
		high |= at < 8 ? 0 : byte;
	}
	ptxio_store_block(block, low, high);
}

PTXIO_INLINE void ptxio_scatter(ptxio_u8 *to, const ptxio_u8 *block,
				ptxio_u32 size)
{
	ptxio_u32 at = ptxio_skew_of(to), end = at + size;
	ptxio_u64 low, high;

	ptxio_load_block(block, &low, &high);
	PTXIO_ROLLED
	for (; at < end; at++)
		*to++ = (ptxio_u8)((at < 8 ? low : high) >> 8 * (at % 8));
}

enum ptxio_direction {
	PTXIO_TO_PAYLOAD,
	PTXIO_FROM_PAYLOAD,
};

PTXIO_FLATTENED void ptxio_copy_edge(enum ptxio_direction direction,
				     ptxio_u8 *block, ptxio_u8 *buffer,
				     ptxio_u32 size)
{
	if (direction == PTXIO_TO_PAYLOAD)
		ptxio_gather(block, buffer, size);
	else
		ptxio_scatter(buffer, block, size);
}

/* How many of @size bytes at @buffer come before a block boundary. */
PTXIO_INLINE ptxio_u32 ptxio_head_size(const void *buffer, ptxio_u32 size)
{
	return ptxio_at_most(size, (PTXIO_BLOCK - ptxio_skew_of(buffer)) %
					   PTXIO_BLOCK);
}

/* Does the share of thread @rank among @threads. The first takes the edges. */
PTXIO_APART_IN_C void ptxio_copy(enum ptxio_direction direction,
				 ptxio_u8 *payload, ptxio_u8 *buffer,
				 ptxio_u32 size, ptxio_u32 rank,
				 ptxio_u32 threads)
{
	ptxio_u32 head = ptxio_head_size(buffer, size);
	ptxio_u32 tail = (size - head) % PTXIO_BLOCK, body = size - head - tail;
	ptxio_u32 skip = ptxio_skew_of(buffer) + head;
	bool sending = direction == PTXIO_TO_PAYLOAD;

	if (head && rank == 0)
		ptxio_copy_edge(direction, payload, buffer, head);
	payload += skip;
	buffer += head;
	if (tail && rank == 0)
		ptxio_copy_edge(direction, payload + body, buffer + body, tail);
	if (body)
		ptxio_copy_blocks(sending ? payload : buffer,
				  sending ? buffer : payload, body, rank,
				  threads);
}

/* Collects small values in registers, and stores them a block at a time. */
struct ptxio_packer {
	ptxio_u8 *payload;
	ptxio_u64 low;	/* the first half of the block, once it is full */
	ptxio_u64 word; /* the half being filled */
	ptxio_u32 size, capacity;
};

/* @value has no bits above its @bytes, which are 8 at most. */
PTXIO_FLATTENED void ptxio_pack_here(struct ptxio_packer *packer,
				     ptxio_u64 value, ptxio_u32 bytes)
{
	ptxio_u32 used = packer->size % 8;

	packer->word |= value << 8 * used;
	if (used + bytes >= 8) {
		if (packer->size & 8)
			ptxio_store_block(packer->payload +
						  (packer->size & ~15u),
					  packer->low, packer->word);
		packer->low = packer->word;
		packer->word = used ? value >> (64 - 8 * used) : 0;
	}
	packer->size += bytes;
}

PTXIO_OUT_OF_LINE void ptxio_pack(struct ptxio_packer *packer, ptxio_u64 value,
				  ptxio_u32 bytes)
{
	ptxio_pack_here(packer, value, bytes);
}

/* Packs @count bytes that lie @stride apart. */
PTXIO_OUT_OF_LINE void ptxio_pack_bytes(struct ptxio_packer *packer,
					const void *bytes, ptxio_u32 count,
					ptxio_u32 stride)
{
	struct ptxio_packer in_registers = *packer;
	const ptxio_u8 *at = (const ptxio_u8 *)bytes;

	PTXIO_ROLLED
	for (; count; count--, at += stride)
		ptxio_pack_here(&in_registers, *at, 1);
	*packer = in_registers;
}

/* How many characters, of at most @limit, come before @stop or a NUL. */
PTXIO_INLINE ptxio_u32 ptxio_span(const char *text, char stop, ptxio_u32 limit)
{
	ptxio_u32 length = 0;

	PTXIO_ROLLED
	while (length < limit && text[length] && text[length] != stop)
		length++;
	return length;
}

/* Stores the last, partial block. */
PTXIO_INLINE void ptxio_pack_end(struct ptxio_packer *packer)
{
	ptxio_u8 *block = packer->payload + (packer->size & ~15u);

	if (packer->size % PTXIO_BLOCK)
		ptxio_store_block(block,
				  packer->size & 8 ? packer->low : packer->word,
				  packer->word);
}

#endif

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

PTXIO_INLINE ptxio_u32 ptxio_skew_of(const void *buffer)
{
	return (ptxio_u32)((size_t)buffer % PTXIO_BLOCK);
}

PTXIO_INLINE ptxio_u32 ptxio_at_most(size_t size, ptxio_u32 limit)
{
	return size < limit ? (ptxio_u32)size : limit;
}

/* Both ends are aligned. Four loads are in flight before the first store. */
PTXIO_INLINE void ptxio_copy_blocks(ptxio_u8 *to, const ptxio_u8 *from,
				    ptxio_u32 size)
{
	const ptxio_u8 *unrolled_end = from + (size & ~63u), *end = from + size;
	ptxio_u64 a, b, c, d, e, f, g, h;

	for (; from != unrolled_end; from += 64, to += 64) {
		ptxio_load_block(from, &a, &b);
		ptxio_load_block(from + 16, &c, &d);
		ptxio_load_block(from + 32, &e, &f);
		ptxio_load_block(from + 48, &g, &h);
		ptxio_store_block(to, a, b);
		ptxio_store_block(to + 16, c, d);
		ptxio_store_block(to + 32, e, f);
		ptxio_store_block(to + 48, g, h);
	}
	for (; from != end; from += PTXIO_BLOCK, to += PTXIO_BLOCK) {
		ptxio_load_block(from, &a, &b);
		ptxio_store_block(to, a, b);
	}
}

/* Stores @size bytes as part of @block, at their own misalignment. */
PTXIO_INLINE void ptxio_gather(ptxio_u8 *block, const ptxio_u8 *from,
			       ptxio_u32 size)
{
	ptxio_u32 at = ptxio_skew_of(from), end = at + size;
	ptxio_u64 low = 0, high = 0;

	for (; at < end && at < 8; at++)
		low |= (ptxio_u64)*from++ << 8 * at;
	for (; at < end; at++)
		high |= (ptxio_u64)*from++ << 8 * (at - 8);
	ptxio_store_block(block, low, high);
}

PTXIO_INLINE void ptxio_scatter(ptxio_u8 *to, const ptxio_u8 *block,
				ptxio_u32 size)
{
	ptxio_u32 at = ptxio_skew_of(to), end = at + size;
	ptxio_u64 low, high;

	ptxio_load_block(block, &low, &high);
	for (; at < end; at++)
		*to++ = (ptxio_u8)((at < 8 ? low : high) >> 8 * (at % 8));
}

/* How many of @size bytes at @buffer come before a block boundary. */
PTXIO_INLINE ptxio_u32 ptxio_head_size(const void *buffer, ptxio_u32 size)
{
	return ptxio_at_most(size, (PTXIO_BLOCK - ptxio_skew_of(buffer)) %
					   PTXIO_BLOCK);
}

PTXIO_INLINE void ptxio_copy_to_payload(ptxio_u8 *payload, const ptxio_u8 *from,
					ptxio_u32 size)
{
	ptxio_u32 head = ptxio_head_size(from, size);
	ptxio_u32 tail = (size - head) % PTXIO_BLOCK, body = size - head - tail;

	if (head) {
		ptxio_gather(payload, from, head);
		payload += PTXIO_BLOCK;
	}
	ptxio_copy_blocks(payload, from + head, body);
	if (tail)
		ptxio_gather(payload + body, from + head + body, tail);
}

PTXIO_INLINE void ptxio_copy_from_payload(ptxio_u8 *to, const ptxio_u8 *payload,
					  ptxio_u32 size)
{
	ptxio_u32 head = ptxio_head_size(to, size);
	ptxio_u32 tail = (size - head) % PTXIO_BLOCK, body = size - head - tail;

	if (head) {
		ptxio_scatter(to, payload, head);
		payload += PTXIO_BLOCK;
	}
	ptxio_copy_blocks(to + head, payload, body);
	if (tail)
		ptxio_scatter(to + head + body, payload + body, tail);
}

/* Collects small values in registers, and stores them a block at a time. */
struct ptxio_packer {
	ptxio_u8 *payload;
	ptxio_u64 low;	/* the first half of the block, once it is full */
	ptxio_u64 word; /* the half being filled */
	ptxio_u32 size, capacity;
};

/* @value has no bits above its @bytes, which are 8 at most. */
PTXIO_INLINE void ptxio_pack(struct ptxio_packer *packer, ptxio_u64 value,
			     ptxio_u32 bytes)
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

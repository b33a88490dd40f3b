/*
 * Moves bytes between a thread's memory and a payload. Each access to the
 * payload crosses the bus, so each is one whole aligned vector.
 */
#ifndef PTXIO_DETAIL_COPY_H
#define PTXIO_DETAIL_COPY_H

#include <ptxio/detail/machine.h>

enum ptxio_direction {
	PTXIO_TO_PAYLOAD,
	PTXIO_FROM_PAYLOAD,
};

PTXIO_INLINE ptxio_u32 ptxio_skew_of(const void *buffer)
{
	return (ptxio_u32)((size_t)buffer % PTXIO_VECTOR_SIZE);
}

PTXIO_INLINE ptxio_u32 ptxio_at_most(size_t size, ptxio_u32 limit)
{
	return size < limit ? (ptxio_u32)size : limit;
}

/* Copies four vectors that lie @gap apart. All four loads are in flight. */
PTXIO_FLATTENED void ptxio_copy_four(ptxio_u8 *to, const ptxio_u8 *from,
				     size_t gap)
{
	ptxio_u64 a, b, c, d, e, f, g, h;

	ptxio_load_vector(from, &a, &b);
	ptxio_load_vector(from + gap, &c, &d);
	ptxio_load_vector(from + 2 * gap, &e, &f);
	ptxio_load_vector(from + 3 * gap, &g, &h);
	ptxio_store_vector(to, a, b);
	ptxio_store_vector(to + gap, c, d);
	ptxio_store_vector(to + 2 * gap, e, f);
	ptxio_store_vector(to + 3 * gap, g, h);
}

/* Both ends are aligned. */
PTXIO_OUT_OF_LINE void ptxio_copy_vectors(ptxio_u8 *to, const ptxio_u8 *from,
					  ptxio_u32 size)
{
	const ptxio_u32 one = PTXIO_VECTOR_SIZE, four = 4 * one;
	ptxio_u64 low, high;

	PTXIO_ROLLED
	for (; size >= four; size -= four, to += four, from += four) {
		PTXIO_KEEP_AS_IT_IS(to);
		PTXIO_KEEP_AS_IT_IS(from);
		ptxio_copy_four(to, from, one);
	}
	PTXIO_ROLLED
	for (; size; size -= one, to += one, from += one) {
		ptxio_load_vector(from, &low, &high);
		ptxio_store_vector(to, low, high);
	}
}

/* Moves @size bytes that are part of @vector, at their own misalignment. */
PTXIO_FLATTENED void ptxio_copy_edge(enum ptxio_direction direction,
				     ptxio_u8 *vector, ptxio_u8 *bytes,
				     ptxio_u32 size)
{
	ptxio_u32 at = ptxio_skew_of(bytes), end = at + size;
	ptxio_u64 low = 0, high = 0;

	if (direction == PTXIO_FROM_PAYLOAD)
		ptxio_load_vector(vector, &low, &high);
	PTXIO_ROLLED
	for (; at < end; at++, bytes++) {
		PTXIO_KEEP_AS_IT_IS(bytes);
		if (direction == PTXIO_FROM_PAYLOAD) {
			*bytes =
				(ptxio_u8)((at < 8 ? low : high) >> at % 8 * 8);
		} else {
			low |= at < 8 ? (ptxio_u64)*bytes << at * 8 : 0;
			high |= at < 8 ? 0 : (ptxio_u64)*bytes << at % 8 * 8;
		}
	}
	if (direction == PTXIO_TO_PAYLOAD)
		ptxio_store_vector(vector, low, high);
}

/* How many of @size bytes at @buffer come before an aligned address. */
PTXIO_INLINE ptxio_u32 ptxio_head_size(const void *buffer, ptxio_u32 size)
{
	return ptxio_at_most(size, (PTXIO_VECTOR_SIZE - ptxio_skew_of(buffer)) %
					   PTXIO_VECTOR_SIZE);
}

/* In the payload, the bytes start at the misalignment that @buffer has. */
PTXIO_APART_IN_C void ptxio_copy_bytes(enum ptxio_direction direction,
				       ptxio_u8 *payload, ptxio_u8 *buffer,
				       ptxio_u32 size)
{
	ptxio_u32 head = ptxio_head_size(buffer, size);
	ptxio_u32 tail = (size - head) % PTXIO_VECTOR_SIZE,
		  body = size - head - tail;
	bool sending = direction == PTXIO_TO_PAYLOAD;

	if (head)
		ptxio_copy_edge(direction, payload, buffer, head);
	payload += ptxio_skew_of(buffer) + head;
	buffer += head;
	if (tail)
		ptxio_copy_edge(direction, payload + body, buffer + body, tail);
	if (body)
		ptxio_copy_vectors(sending ? payload : buffer,
				   sending ? buffer : payload, body);
}

#endif

/* What a thread does with one slot: claim it, post, await and release. */
#ifndef PTXIO_DETAIL_SLOT_H
#define PTXIO_DETAIL_SLOT_H

#include <ptxio/detail/copy.h>

/*
 * The host looks for either name. Without -rdc each CUDA source file has its
 * own copy; with it, the copies merge.
 */
#if defined(__CUDACC_RDC__)
/* nvcc ignores `weak`, but takes an inline variable in any language version. */
#ifndef __CUDACC_RTC__
#pragma GCC system_header
#endif
#define PTXIO_CHANNEL ptxio_cuda_channel
#define PTXIO_CHANNEL_STORAGE inline __device__
#elif defined(__CUDACC__)
#define PTXIO_CHANNEL ptxio_cuda_channel
#define PTXIO_CHANNEL_STORAGE __device__
#else
#define PTXIO_CHANNEL ptxio_library_channel
#define PTXIO_CHANNEL_STORAGE
#endif

PTXIO_CHANNEL_STORAGE struct ptxio_channel PTXIO_CHANNEL = { PTXIO_WIRE_VERSION,
							     0, 0 };

/* Pauses in nanoseconds. A sleep of over a millisecond is not portable PTX. */
#define PTXIO_FIRST_PAUSE 256
#define PTXIO_LONGEST_POLL_PAUSE 100000
#define PTXIO_LONGEST_RETRY_PAUSE 1000000
#define PTXIO_POLLS_WITHOUT_PAUSE 16

PTXIO_INLINE const struct ptxio_port *ptxio_attached_port(void)
{
	return (const struct ptxio_port *)(size_t)PTXIO_CHANNEL.port;
}

PTXIO_INLINE ptxio_u32 ptxio_back_off(ptxio_u32 pause, ptxio_u32 longest)
{
	ptxio_pause(pause);
	return ptxio_at_most(pause + pause / 2, longest);
}

PTXIO_INLINE struct ptxio_lock *ptxio_lock_at(ptxio_u32 index)
{
	return (struct ptxio_lock *)(size_t)ptxio_attached_port()->locks +
	       index;
}

PTXIO_INLINE struct ptxio_slot *ptxio_slot_at(ptxio_u32 index)
{
	const struct ptxio_port *port = ptxio_attached_port();

	return (struct ptxio_slot *)((size_t)port->slots +
				     (size_t)index * port->slot_stride);
}

PTXIO_INLINE ptxio_u8 *ptxio_payload_at(ptxio_u32 index)
{
	return (ptxio_u8 *)(ptxio_slot_at(index) + 1);
}

/* Each step that has a fence is a function, so that the PTX has it once. */
PTXIO_OUT_OF_LINE bool ptxio_claim(ptxio_u32 index)
{
	return ptxio_try_lock(&ptxio_lock_at(index)->held);
}

PTXIO_OUT_OF_LINE void ptxio_release(ptxio_u32 index)
{
	ptxio_unlock(&ptxio_lock_at(index)->held);
}

/*
 * Hands a slot that this thread holds, with its payload filled, to the host.
 * With a @ticket, the message asks for the result of the call instead.
 */
PTXIO_OUT_OF_LINE void
ptxio_post_message(ptxio_u32 index, const ptxio_u64 words[7], ptxio_u64 ticket)
{
	struct ptxio_slot *slot = ptxio_slot_at(index);
	ptxio_u32 sequence = ptxio_lock_at(index)->sequence + 1;
	ptxio_u64 skew = words[0] & 0xffff0000;
	/* The message starts in the second half of the flags' vector. */
	ptxio_any64 *to = (ptxio_any64 *)&slot->message;

	to[0] = ticket ? skew | PTXIO_OP_collect : words[0];
	ptxio_store_vector(to + 1, words[1], words[2]);
	ptxio_store_vector(to + 3, ticket ? ticket : words[3], words[4]);
	ptxio_store_vector(to + 5, words[5], words[6]);
	ptxio_raise_flag(&slot->request, sequence);
}

/* Waits until the host hands the slot back, and takes all but the payload. */
PTXIO_OUT_OF_LINE void ptxio_await_message(ptxio_u32 index, ptxio_u64 reply[2])
{
	const struct ptxio_slot *slot = ptxio_slot_at(index);
	ptxio_u32 sequence = ptxio_lock_at(index)->sequence + 1;
	ptxio_u32 pause = PTXIO_FIRST_PAUSE, polls = 0;

	PTXIO_ROLLED
	while (!ptxio_flag_is(&slot->reply, sequence))
		if (++polls > PTXIO_POLLS_WITHOUT_PAUSE)
			pause = ptxio_back_off(pause, PTXIO_LONGEST_POLL_PAUSE);
	ptxio_load_vector(&slot->message.as.reply, &reply[0], &reply[1]);
	ptxio_lock_at(index)->sequence = sequence;
}

#endif

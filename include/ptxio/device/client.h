/* The slot client: takes one request to the host and brings back its reply. */
#ifndef PTXIO_DEVICE_CLIENT_H
#define PTXIO_DEVICE_CLIENT_H

#include <ptxio/device/format.h>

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

/* The status of an attempt that found its slot taken; never on the wire. */
#define PTXIO_STATUS_SLOT_BUSY 0xffff

/* All that is needed to send a call, as often as it takes. */
struct ptxio_request {
	union {
		struct ptxio_message message;
		ptxio_u64 words[sizeof(struct ptxio_message) / 8];
	} wire;
	union {
		struct ptxio_reply fields;
		ptxio_u64 words[sizeof(struct ptxio_reply) / 8];
	} reply;
	const void *input; /* data, the first string, or a cursor */
	union {
		const char *second_string;
		const void *words;
		struct ptxio_cursor *packed_to; /* where the format stopped */
	} extra;
	void *output; /* for the reply's payload */
	ptxio_u32 output_size;
	ptxio_u16 input_kind;
	ptxio_u16 word_count;
	/* Which slot to try next, of how many, and after what pause. */
	ptxio_u32 next_slot, usable_slots, pause;
};

PTXIO_INLINE const struct ptxio_port *ptxio_attached_port(void)
{
	return (const struct ptxio_port *)(size_t)PTXIO_CHANNEL.port;
}

PTXIO_INLINE ptxio_u32 ptxio_input_of(ptxio_u16 op)
{
#define PTXIO_INPUT_TEST(number, name, input, ...) \
	op == (number) ? PTXIO_INPUT_##input:
	/* NOLINTNEXTLINE(bugprone-branch-clone): the last row may be NONE. */
	return PTXIO_CALLS(PTXIO_INPUT_TEST) PTXIO_INPUT_NONE;
#undef PTXIO_INPUT_TEST
}

/* Returns the message, for the caller to fill in its member of the union. */
PTXIO_FLATTENED struct ptxio_message *ptxio_begin(struct ptxio_request *request,
						  ptxio_u16 op)
{
	ptxio_u64 *words = request->wire.words;

	words[0] = words[1] = words[2] = words[3] = 0;
	words[4] = words[5] = words[6] = 0;
	request->wire.message.op = op;
	request->input_kind = (ptxio_u16)ptxio_input_of(op);
	request->output_size = 0;
	return &request->wire.message;
}

PTXIO_INLINE void ptxio_expect_output(struct ptxio_request *request,
				      void *buffer, ptxio_u32 size)
{
	request->output = buffer;
	request->output_size = size;
	request->wire.message.skew = (ptxio_u16)ptxio_skew_of(buffer);
}

/* A path that is too long goes without its NUL, and the host refuses it. */
PTXIO_INLINE void ptxio_pack_path(struct ptxio_packer *packer, const char *path)
{
	ptxio_pack_bytes(packer, path,
			 ptxio_span(path, 0, PTXIO_PATH_MAX - 1) + 1, 1);
}

PTXIO_INLINE void ptxio_pack_words(struct ptxio_packer *packer,
				   const void *words, ptxio_u32 count)
{
	for (ptxio_u32 i = 0; i < count; i++)
		ptxio_pack(packer, ((const ptxio_any64 *)words)[i], 8);
}

PTXIO_INLINE void ptxio_fill_payload(struct ptxio_request *request,
				     ptxio_u8 *payload)
{
	struct ptxio_packer packer = { payload, 0, 0, 0,
				       ptxio_attached_port()->capacity };

	if (request->input_kind == PTXIO_INPUT_DATA) {
		ptxio_copy(PTXIO_TO_PAYLOAD, payload,
			   (ptxio_u8 *)request->input,
			   request->wire.message.size, 0, 1);
		return;
	}
	if (request->input_kind == PTXIO_INPUT_FORMAT) {
		*request->extra.packed_to =
			*(const struct ptxio_cursor *)request->input;
		ptxio_pack_format(&packer, request->extra.packed_to);
	} else {
		ptxio_pack_path(&packer, (const char *)request->input);
	}
	if (request->input_kind == PTXIO_INPUT_STRINGS)
		ptxio_pack_path(&packer, request->extra.second_string);
	if (request->input_kind == PTXIO_INPUT_WORDS)
		ptxio_pack_words(&packer, request->extra.words,
				 request->word_count);
	ptxio_pack_end(&packer);
	request->wire.message.size = packer.size;
}

/* The message starts in the second half of the block that holds the flags. */
PTXIO_INLINE void ptxio_fill_message(const struct ptxio_request *request,
				     struct ptxio_slot *slot)
{
	const ptxio_u64 *from = request->wire.words;
	ptxio_any64 *to = (ptxio_any64 *)&slot->message;

	to[0] = from[0];
	ptxio_store_block(to + 1, from[1], from[2]);
	ptxio_store_block(to + 3, from[3], from[4]);
	ptxio_store_block(to + 5, from[5], from[6]);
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

/* Hands a slot that this thread holds, with its payload filled, to the host. */
PTXIO_OUT_OF_LINE void ptxio_post(const struct ptxio_request *request,
				  ptxio_u32 index)
{
	struct ptxio_slot *slot = ptxio_slot_at(index);
	ptxio_u32 sequence = ptxio_lock_at(index)->sequence + 1;

	ptxio_fill_message(request, slot);
	ptxio_raise_flag(&slot->request, sequence);
}

/* Waits until the host hands the slot back, and takes all but the payload. */
PTXIO_OUT_OF_LINE void ptxio_await_reply(struct ptxio_request *request,
					 ptxio_u32 index)
{
	const struct ptxio_slot *slot = ptxio_slot_at(index);
	ptxio_u32 sequence = ptxio_lock_at(index)->sequence + 1;
	ptxio_u32 pause = PTXIO_FIRST_PAUSE, polls = 0;

	PTXIO_ROLLED
	while (!ptxio_flag_is(&slot->reply, sequence))
		if (++polls > PTXIO_POLLS_WITHOUT_PAUSE)
			pause = ptxio_back_off(pause, PTXIO_LONGEST_POLL_PAUSE);
	ptxio_load_block(&slot->message.as.reply, &request->reply.words[0],
			 &request->reply.words[1]);
	ptxio_lock_at(index)->sequence = sequence;
}

/*
 * Takes, uses and releases one slot, or gives up at once. Lanes that share a
 * program counter need all three inside one pass of the retry loop, or a loser
 * could spin while the winner waits for it. Being a function of its own keeps
 * compilers from moving the exchange out of that loop.
 */
PTXIO_OUT_OF_LINE ptxio_u32 ptxio_attempt(struct ptxio_request *request,
					  ptxio_u32 index)
{
	ptxio_u32 size;

	if (!ptxio_claim(index))
		return PTXIO_STATUS_SLOT_BUSY;
	if (request->input_kind != PTXIO_INPUT_NONE)
		ptxio_fill_payload(request, ptxio_payload_at(index));
	ptxio_post(request, index);
	ptxio_await_reply(request, index);
	size = ptxio_at_most(request->reply.fields.size, request->output_size);
	if (size)
		ptxio_copy(PTXIO_FROM_PAYLOAD, ptxio_payload_at(index),
			   (ptxio_u8 *)request->output, size, 0, 1);
	ptxio_release(index);
	return request->reply.fields.status;
}

/* Turns a request that the host has begun into a question about its end. */
PTXIO_INLINE void ptxio_ask_for_result(struct ptxio_request *request)
{
	request->wire.message.op = PTXIO_OP_collect;
	request->wire.message.size = 0;
	request->wire.message.as.collect.ticket = request->reply.fields.result;
	request->input_kind = PTXIO_INPUT_NONE;
}

PTXIO_INLINE void ptxio_first_try(struct ptxio_request *request, ptxio_u32 slot)
{
	request->next_slot = slot;
	request->usable_slots = ptxio_attached_port()->slot_count;
	request->pause = PTXIO_FIRST_PAUSE;
}

PTXIO_INLINE ptxio_u32 ptxio_slot_to_try(const struct ptxio_request *request)
{
	return request->next_slot % request->usable_slots;
}

PTXIO_OUT_OF_LINE void ptxio_await_next_try(struct ptxio_request *request,
					    ptxio_u32 status)
{
	/* However many calls block, the others keep half the slots. */
	if (status != PTXIO_STATUS_SLOT_BUSY)
		request->usable_slots =
			(ptxio_attached_port()->slot_count + 1) / 2;
	request->next_slot++;
	request->pause =
		ptxio_back_off(request->pause, PTXIO_LONGEST_RETRY_PAUSE);
}

/* Gets the call done or cancelled. No slot is held between attempts. */
PTXIO_OUT_OF_LINE void ptxio_exchange(struct ptxio_request *request)
{
	ptxio_identify(&request->wire.message.caller);
	ptxio_first_try(request, ptxio_thread_hash());
	for (;;) {
		ptxio_u32 status =
			ptxio_attempt(request, ptxio_slot_to_try(request));

		if (status == PTXIO_STATUS_DONE ||
		    status == PTXIO_STATUS_CANCELLED)
			return;
		if (status == PTXIO_STATUS_BEGUN)
			ptxio_ask_for_result(request);
		ptxio_await_next_try(request, status);
	}
}

/* Makes the call and returns its result. */
PTXIO_FLATTENED long ptxio_send(struct ptxio_request *request)
{
	if (!ptxio_attached_port())
		return -PTXIO_ENOSYS;
	ptxio_exchange(request);
	if (request->reply.fields.status == PTXIO_STATUS_CANCELLED)
		ptxio_end_thread();
	return (long)request->reply.fields.result;
}

#endif

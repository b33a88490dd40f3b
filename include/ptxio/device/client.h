/* A path of release 0.1.0, with its names. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_CLIENT_H
#define PTXIO_DEVICE_CLIENT_H

#include <ptxio/device/format.h>

PTXIO_INLINE ptxio_u32 ptxio_input_of(ptxio_u16 op)
{
#define PTXIO_INPUT_TEST(number, name, input, ...) \
	op == (number) ? PTXIO_INPUT_##input:
	/* NOLINTNEXTLINE(bugprone-branch-clone): the last row may be NONE. */
	return PTXIO_CALLS(PTXIO_INPUT_TEST) PTXIO_INPUT_NONE;
#undef PTXIO_INPUT_TEST
}

PTXIO_INLINE void ptxio_pack_words(struct ptxio_packer *packer,
				   const void *words, ptxio_u32 count)
{
	ptxio_pack_bytes(packer, words, 8 * count, 1);
}

PTXIO_INLINE void ptxio_post(const struct ptxio_request *request,
			     ptxio_u32 index)
{
	ptxio_post_message(index, request->wire.words, 0);
}

PTXIO_INLINE void ptxio_await_reply(struct ptxio_request *request,
				    ptxio_u32 index)
{
	ptxio_await_message(index, request->reply.words);
}

#define PTXIO_STATUS_SLOT_BUSY 0xffff
#define ptxio_send ptxio_call

PTXIO_INLINE void ptxio_exchange(struct ptxio_request *request)
{
	if (ptxio_start(request))
		do
			ptxio_attempt_copying(request);
		while (ptxio_goes_on(request));
}

#endif

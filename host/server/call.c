/* Dispatch. Device code can change mapped memory at any time: only copies
 * count. */
#include "host/server/call.h"

#include <string.h>

#include "host/server/server.h"
#include "host/server/translate.h"

#define INPUT(number, name, input, ...) [number] = PTXIO_INPUT_##input,
static const unsigned char inputs[PTXIO_OP_END] = { PTXIO_CALLS(INPUT) };

static int find_strings(struct ptxio_call *call, const char *copy, int count)
{
	size_t left = call->request.size;

	for (int i = 0; i < count; i++) {
		size_t room = left < PTXIO_PATH_MAX ? left : PTXIO_PATH_MAX;
		size_t length = strnlen(copy, room);

		if (length == room)
			return room == PTXIO_PATH_MAX ? -ENAMETOOLONG : -EINVAL;
		call->strings[i] = copy;
		copy += length + 1;
		left -= length + 1;
	}
	call->words = copy;
	call->word_count = left / sizeof(uint64_t);
	return 0;
}

static int take_input(struct ptxio_call *call)
{
	const struct ptxio_message *request = &call->request;
	unsigned char *payload = (unsigned char *)(call->slot + 1);
	char *copy = call->server->input;
	enum ptxio_input input = inputs[request->op];

	if (request->skew >= PTXIO_BLOCK ||
	    request->size > call->port->capacity)
		return -EINVAL;
	call->data = payload + request->skew;
	if (input == PTXIO_INPUT_NONE || input == PTXIO_INPUT_DATA)
		return 0;
	memcpy(copy, payload, request->size);
	if (input == PTXIO_INPUT_FORMAT) {
		call->format = copy;
		return 0;
	}
	return find_strings(call, copy, input == PTXIO_INPUT_STRINGS ? 2 : 1);
}

static int64_t run_handler(struct ptxio_call *call)
{
#define RUN(number, name, ...) \
	case number:           \
		return ptxio_serve_##name(call, &call->request.as.name);
	switch (call->request.op) {
		PTXIO_CALLS(RUN)
	default:
		return -ENOSYS;
	}
}

/* After one thread's abort the others may go on to their own trap. */
static bool is_cancelled(const struct ptxio_call *call)
{
	return call->server->cancelled &&
	       !(call->request.op == PTXIO_OP_abort &&
		 call->server->ending.cause);
}

static int64_t dispatch(struct ptxio_call *call)
{
	uint16_t op = call->request.op;
	int status;

	if (is_cancelled(call)) {
		call->reply.status = PTXIO_STATUS_CANCELLED;
		return -ECANCELED;
	}
	if (op >= PTXIO_OP_END)
		return -ENOSYS;
	/* Any other call could close, seek or inspect the batch's file. */
	if (op != PTXIO_OP_write && op != PTXIO_OP_print)
		ptxio_output_flush(&call->server->output);
	status = take_input(call);
	return status < 0 ? status : run_handler(call);
}

void ptxio_call_serve(struct ptxio_call *call)
{
	int64_t result;

	call->request = call->slot->message;
	/* Keeps the compiler from reading the slot again in place of the copy.
	 */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (call->server->tracer)
		ptxio_trace_request(call);
	result = dispatch(call);
	if (!call->deferred)
		ptxio_call_answer(call, result);
}

static void count(const struct ptxio_call *call)
{
	struct ptxio_counters *counters = &call->server->counters;

	if (call->reply.status == PTXIO_STATUS_NOT_YET) {
		counters->retries++;
		return;
	}
	call->server->progress++;
	switch (call->request.op) {
	case PTXIO_OP_collect:
		counters->retries++;
		break;
	case PTXIO_OP_read:
	case PTXIO_OP_write:
	case PTXIO_OP_pread:
	case PTXIO_OP_pwrite:
		counters->data_messages++;
		/* fall through */
	default:
		counters->messages++;
	}
}

void ptxio_call_answer(struct ptxio_call *call, int64_t result)
{
	call->reply.result =
		result < 0 ? -ptxio_wire_error((int)-result) : result;
	count(call);
	if (call->server->tracer)
		ptxio_trace_reply(call);
	call->slot->message.as.reply = call->reply;
	/* Pairs with the fence in the device's ptxio_flag_is(). */
	__atomic_store_n(&call->slot->reply, call->sequence, __ATOMIC_RELEASE);
}

int64_t ptxio_call_not_yet(struct ptxio_call *call)
{
	call->reply.status = PTXIO_STATUS_NOT_YET;
	return -EAGAIN;
}

int64_t ptxio_call_return_record(struct ptxio_call *call, const void *record,
				 size_t size)
{
	memcpy(call->data, record, size);
	call->reply.size = size;
	return 0;
}

int64_t ptxio_call_return_stat(struct ptxio_call *call,
			       const struct stat *status)
{
	struct ptxio_stat wire = ptxio_wire_stat(status);

	return ptxio_call_return_record(call, &wire, sizeof(wire));
}

int64_t ptxio_call_return_text(struct ptxio_call *call,
			       const struct ptxio_window_args *window,
			       const char *text, size_t length)
{
	size_t start = window->offset < length ? window->offset : length;
	size_t size = MIN(length - start, window->count);

	ptxio_call_return_record(call, text + start,
				 MIN(size, call->port->capacity));
	return (int64_t)length;
}

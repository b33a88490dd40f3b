/* One request being served, and the handlers that the call table names. */
#ifndef PTXIO_SERVER_CALL_H
#define PTXIO_SERVER_CALL_H

#include <stdint.h>
#include <sys/stat.h>

#include <ptxio/wire.h>

struct ptxio_server;

struct ptxio_call {
	struct ptxio_server *server;
	const struct ptxio_port *port;
	struct ptxio_slot *slot;
	uint32_t sequence;
	int64_t start; /* the time of arrival, if calls are watched */
	bool may_call_driver;

	struct ptxio_message request; /* a checked copy */
	/* Copies too, by the kind of input; they last until the next call. */
	const char *strings[2];
	const char *format;
	const char *words; /* unaligned */
	uint32_t word_count;
	/* In mapped memory: the request's data, and the place for the reply's.
	 */
	unsigned char *data;

	struct ptxio_reply reply;
	bool deferred; /* someone else will call ptxio_call_answer() */
};

/*
 * A handler returns the result or the host's negated errno. It may also fill in
 * the reply's payload, size, status and flags.
 */
#define PTXIO_HANDLER(number, name, ...) \
	int64_t ptxio_serve_##name(      \
		struct ptxio_call *call, \
		const __typeof__(call->request.as.name) *args);
PTXIO_CALLS(PTXIO_HANDLER)
#undef PTXIO_HANDLER

#define PTXIO_UNUSED __attribute__((unused))

/* Copies the request out of the slot, checks it and runs its handler. */
void ptxio_call_serve(struct ptxio_call *call);

/* Writes the reply and hands the slot back to the device. */
void ptxio_call_answer(struct ptxio_call *call, int64_t result);

/* What a handler returns to have the device ask again. */
int64_t ptxio_call_not_yet(struct ptxio_call *call);

/* Ends the run as the caller's abort would. @cause is escaped here. */
void ptxio_call_abort(struct ptxio_call *call, const char *cause);

/* Makes a small record the reply's payload, and returns 0. */
int64_t ptxio_call_return_record(struct ptxio_call *call, const void *record,
				 size_t size);
int64_t ptxio_call_return_stat(struct ptxio_call *call,
			       const struct stat *status);

/* Replies with the part of @text that @window selects; returns @length. */
int64_t ptxio_call_return_text(struct ptxio_call *call,
			       const struct ptxio_window_args *window,
			       const char *text, size_t length);

#endif

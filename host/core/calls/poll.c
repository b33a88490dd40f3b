/* poll. While it waits, it keeps the files that its descriptors first had. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include <ptxio/wire/flags.h>

#include "host/clock.h"
#include "host/core/calls/handlers.h"
#include "host/core/output.h"
#include "host/core/tasks.h"

#define AS_ON_THE_WIRE(name, value) _Static_assert((name) == (value), #name);
PTXIO_POLL_EVENTS(AS_ON_THE_WIRE)

#define WRITABLE (POLLOUT | POLLWRNORM | POLLWRBAND)

struct polling {
	struct ptxio_task task;
	int64_t deadline;
	size_t count;
	struct entry {
		struct ptxio_pollfd wire;
		struct ptxio_file
			*file; /* NULL if the descriptor is not open */
	} entries[];
};

static short events_of(const struct ptxio_call *call, const struct entry *entry,
		       short seen)
{
	if (!entry->file)
		return entry->wire.fd < 0 ? 0 : POLLNVAL;
	if (ptxio_output_is_busy(call->core->output, entry->file))
		return (short)(seen & ~WRITABLE);
	return seen;
}

/* Serves the first message, and each `collect`. */
static int64_t look(struct ptxio_task *task, struct ptxio_call *call)
{
	const struct polling *polling = (struct polling *)task;
	const struct entry *entries = polling->entries;
	struct ptxio_pollfd wire[PTXIO_POLL_MAX];
	struct pollfd host[PTXIO_POLL_MAX];
	int64_t ready = 0;

	for (size_t i = 0; i < polling->count; i++)
		host[i] =
			(struct pollfd){ entries[i].file ? entries[i].file->fd :
							   -1,
					 (short)entries[i].wire.events, 0 };
	if (polling->count &&
	    TEMP_FAILURE_RETRY(poll(host, polling->count, 0)) < 0)
		return -errno;
	for (size_t i = 0; i < polling->count; i++) {
		wire[i] = entries[i].wire;
		wire[i].revents = events_of(call, &entries[i], host[i].revents);
		ready += wire[i].revents != 0;
	}
	if (!ready && ptxio_nanoseconds() < polling->deadline)
		return ptxio_call_not_yet(call);
	ptxio_call_return_record(call, wire, polling->count * sizeof(*wire));
	return ready;
}

static void release_files(struct ptxio_task *task)
{
	struct polling *polling = (struct polling *)task;

	for (size_t i = 0; i < polling->count; i++)
		ptxio_file_release(polling->entries[i].file);
}

static struct polling *new_polling(const struct ptxio_call *call, size_t count,
				   int64_t timeout_ms)
{
	struct polling *polling =
		calloc(1, sizeof(*polling) + count * sizeof(struct entry));

	if (!polling)
		return NULL;
	polling->task.finish = look;
	polling->task.release = release_files;
	polling->deadline = timeout_ms < 0 ?
				    INT64_MAX :
				    ptxio_nanoseconds() + timeout_ms * 1000000;
	polling->count = count;
	for (size_t i = 0; i < count; i++) {
		struct entry *entry = &polling->entries[i];

		memcpy(&entry->wire, call->rest + i * sizeof(entry->wire),
		       sizeof(entry->wire));
		entry->file = ptxio_file_at(&call->core->process->descriptors,
					    entry->wire.fd);
		if (entry->file)
			ptxio_file_hold(entry->file);
	}
	return polling;
}

int64_t ptxio_serve_poll(struct ptxio_call *call,
			 const struct ptxio_poll_args *args)
{
	size_t count = call->rest_size / sizeof(struct ptxio_pollfd);
	struct polling *polling;
	int64_t result;

	if (count > PTXIO_POLL_MAX)
		return -EINVAL;
	polling = new_polling(call, count, args->timeout);
	if (!polling)
		return -ENOMEM;
	result = look(&polling->task, call);
	if (call->reply.status == PTXIO_STATUS_NOT_YET) {
		call->reply.status = PTXIO_STATUS_DONE;
		return ptxio_task_begin(call, &polling->task);
	}
	release_files(&polling->task);
	free(polling);
	return result;
}

/*
 * A thread makes one call at a time, so its identity finds its hold.
 * Executables of release 0.1.0 set no marks: they say neither which launch they
 * belong to nor that another chunk follows. Their messages are told apart by
 * their arguments, and after a full message the file is kept on a guess, for a
 * while.
 */
#include "host/core/holds.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "host/clock.h"

/* How long a guess keeps a closed file open, in nanoseconds. */
#define GUESS_LIFETIME 1000000000

/* A payload with less room than this left may have been cut short. */
#define NEARLY_FULL 128
/* In a key, for whatever follows such a payload. */
#define ANY_SIZES UINT64_MAX

struct key {
	struct ptxio_caller caller;
	uint32_t op, fd;
	/* These two are 0 for a message with marks. */
	uint64_t done;	/* the count so far, of a later chunk */
	uint64_t sizes; /* of a first message */
};

struct ptxio_hold {
	struct key key;
	struct ptxio_file *file; /* NULL once a guess has expired */
	dev_t device;
	ino_t inode;
	int64_t expiry; /* 0 unless it is among the guesses */
	TAILQ_ENTRY(ptxio_hold) order;
};

static bool has_marks(const struct ptxio_message *request)
{
	return request->caller.marks & PTXIO_MARK_LAUNCH;
}

/* Whether its offset is the count so far, which shows a later chunk. */
static bool counts_in_offset(const struct ptxio_message *request)
{
	return request->op == PTXIO_OP_read || request->op == PTXIO_OP_write;
}

static struct key key_of(const struct ptxio_message *request)
{
	const struct ptxio_transfer_args *args = &request->as.read;
	struct key key = { request->caller, request->op, args->fd, 0, 0 };

	key.caller.marks &= ~PTXIO_MARK_GOES_ON;
	if (has_marks(request))
		return key;
	key.done = counts_in_offset(request) ? args->offset : 0;
	key.sizes = key.done ? 0 : (uint64_t)args->count << 32 | request->size;
	return key;
}

static int compare_keys(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct key));
}

static void free_hold(void *hold)
{
	ptxio_file_release(((struct ptxio_hold *)hold)->file);
	free(hold);
}

void ptxio_holds_init(struct ptxio_holds *holds)
{
	holds->tree = NULL;
	TAILQ_INIT(&holds->guesses);
}

void ptxio_holds_release(struct ptxio_holds *holds)
{
	tdestroy(holds->tree, free_hold);
	ptxio_holds_init(holds);
}

/* Takes the hold out of @holds, or returns NULL. */
static struct ptxio_hold *detach(struct ptxio_holds *holds,
				 const struct key *key)
{
	struct ptxio_hold **node = tfind(key, &holds->tree, compare_keys);
	struct ptxio_hold *hold = node ? *node : NULL;

	if (hold)
		tdelete(key, &holds->tree, compare_keys);
	if (hold && hold->expiry)
		TAILQ_REMOVE(&holds->guesses, hold, order);
	return hold;
}

/*
 * A guess at a later chunk stays without its file, so that the chunk fails if
 * it finds another file. Any other guess could match a new call, and goes.
 */
static void expire(struct ptxio_holds *holds, struct ptxio_hold *guess)
{
	if (guess->key.sizes == ANY_SIZES) {
		free_hold(detach(holds, &guess->key));
		return;
	}
	TAILQ_REMOVE(&holds->guesses, guess, order);
	ptxio_file_release(guess->file);
	guess->file = NULL;
	guess->expiry = 0;
}

void ptxio_holds_expire(struct ptxio_holds *holds, bool all)
{
	struct ptxio_hold *oldest;

	while ((oldest = TAILQ_FIRST(&holds->guesses)) &&
	       (all || oldest->expiry < ptxio_nanoseconds()))
		expire(holds, oldest);
}

/* A thread that closes a file has finished its transfer. */
static void expire_own(struct ptxio_holds *holds, const struct key *key)
{
	struct ptxio_hold *at = TAILQ_FIRST(&holds->guesses), *next;

	for (; at; at = next) {
		next = TAILQ_NEXT(at, order);
		if (!memcmp(&at->key.caller, &key->caller, sizeof(key->caller)))
			expire(holds, at);
	}
}

static bool names_same_file(const struct ptxio_descriptors *table,
			    const struct ptxio_hold *hold)
{
	const struct ptxio_file *file = ptxio_file_at(table, (int)hold->key.fd);

	return file && file->device == hold->device &&
	       file->inode == hold->inode;
}

int ptxio_holds_take(struct ptxio_holds *holds,
		     const struct ptxio_descriptors *table,
		     const struct ptxio_message *request,
		     struct ptxio_file **file)
{
	struct key key = key_of(request);
	struct ptxio_hold *hold = detach(holds, &key);
	bool lost;

	if (!hold && !has_marks(request)) {
		key.sizes = ANY_SIZES;
		hold = detach(holds, &key);
	}
	lost = hold && !hold->file && !names_same_file(table, hold);
	if (request->op == PTXIO_OP_close || request->op == PTXIO_OP_dup2)
		expire_own(holds, &key);
	*file = hold ? hold->file : NULL;
	free(hold);
	return lost ? -EBADF : 0;
}

/* Without memory for a hold, the next message goes by its descriptor. */
static void keep(struct ptxio_holds *holds, const struct key *key,
		 struct ptxio_file *file, bool is_guess)
{
	struct ptxio_hold *hold = detach(holds, key);

	if (hold)
		free_hold(hold);
	hold = malloc(sizeof(*hold));
	if (!hold)
		return;
	*hold = (struct ptxio_hold){ .key = *key,
				     .file = ptxio_file_hold(file),
				     .device = file->device,
				     .inode = file->inode };
	if (!tsearch(hold, &holds->tree, compare_keys)) {
		free_hold(hold);
	} else if (is_guess) {
		hold->expiry = ptxio_nanoseconds() + GUESS_LIFETIME;
		TAILQ_INSERT_TAIL(&holds->guesses, hold, order);
	}
}

void ptxio_holds_keep_for_retry(struct ptxio_holds *holds,
				const struct ptxio_message *request,
				struct ptxio_file *file)
{
	struct key key = key_of(request);

	keep(holds, &key, file, false);
}

void ptxio_holds_keep_for_next(struct ptxio_holds *holds,
			       const struct ptxio_port *port,
			       const struct ptxio_message *request,
			       struct ptxio_file *file)
{
	struct key key = key_of(request);

	if (request->caller.marks & PTXIO_MARK_GOES_ON) {
		keep(holds, &key, file, false);
	} else if (!has_marks(request) && counts_in_offset(request) &&
		   request->as.read.count >= port->chunk_size) {
		key.done += request->as.read.count;
		key.sizes = 0;
		keep(holds, &key, file, true);
	} else if (!has_marks(request) &&
		   request->size + NEARLY_FULL > port->capacity) {
		key.sizes = ANY_SIZES;
		keep(holds, &key, file, true);
	}
}

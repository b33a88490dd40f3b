/*
 * Three tables, each indexed by a hash of the word's address. A collision
 * forgets the older word, which makes it visible early: never wrong.
 *
 * - The cache lies between the device and mapped memory. Stores stay in it
 *   until a release, and loads may be served from it until an acquire, each at
 *   system scope.
 * - The history has the value before the last store to a global word. Other
 *   threads may see that one until the writer has released and they acquired.
 * - The readers are the last plain loads of mapped words. Without a release
 *   after it, such a load could still see another thread's later store.
 *
 * Times count events. Lanes that ran an access together see it as their own.
 */
#include "src/sim/run/weak.h"

#include <stdlib.h>

#define CACHE_WORDS 1024
#define TRACKED_WORDS 8192
#define TRACKED_THREADS (4 * SIM_RESIDENT_THREADS)

struct event {
	const uint8_t *word;
	uint64_t time;
	uint32_t thread, lanes; /* a serial, and its warp's active lanes */
	uint32_t lane, block;	/* the serial of the block's first thread */
};

struct cached_word {
	uint8_t *word;
	uint8_t bytes[8];
	uint8_t known, dirty; /* masks of bytes */
	uint32_t writer;      /* a serial, or 0 for several */
	uint64_t fetched, written;
};

struct old_word {
	struct event store;
	uint8_t bytes[8];
	uint8_t changed;
};

struct reader {
	struct event load;
	uint32_t id[6]; /* thread, then block */
	uint8_t bytes;
};

struct sim_weak {
	uint64_t time, last_system_acquire;
	/* By serial: a thread's last release, and a block's to other blocks. */
	uint64_t released[TRACKED_THREADS], block_released[TRACKED_THREADS];
	uint64_t dirty[CACHE_WORDS / 64];
	struct cached_word cache[CACHE_WORDS];
	struct old_word history[TRACKED_WORDS];
	struct reader readers[TRACKED_WORDS];
};

struct sim_weak *sim_weak_create(void)
{
	return calloc(1, sizeof(struct sim_weak));
}

static unsigned int offset_of(struct sim_piece piece)
{
	return (uintptr_t)piece.host % 8;
}

static uint8_t *word_of(struct sim_piece piece)
{
	return piece.host - offset_of(piece);
}

static uint8_t mask_of(struct sim_piece piece)
{
	return sim_low_bits(piece.size) << offset_of(piece);
}

static size_t hash_of(struct sim_piece piece, size_t table_size)
{
	return sim_mix((uintptr_t)word_of(piece)) % table_size;
}

static void copy_bytes(uint8_t *to, const uint8_t *from, uint8_t mask)
{
	if (mask == 0xff)
		memcpy(to, from, 8);
	else
		for_each_lane(i, mask)
			to[i] = from[i];
}

static uint32_t block_of(const struct sim_thread *thread)
{
	return thread->warp->block->threads->serial;
}

static struct event event_of(const struct sim_thread *thread,
			     struct sim_piece piece)
{
	return (struct event){ word_of(piece), ++thread->grid->weak->time,
			       thread->serial, thread->warp->active,
			       thread->lane,   block_of(thread) };
}

static bool took_part(const struct sim_thread *thread,
		      const struct event *event)
{
	uint32_t lane = thread->lane;

	return thread->serial - lane == event->thread - event->lane &&
	       event->lanes >> lane & 1;
}

static bool released_since(const struct sim_weak *weak, uint32_t serial,
			   uint64_t time)
{
	return weak->released[serial % TRACKED_THREADS] > time;
}

/* After a barrier, any thread of a block can release for the others. */
static bool is_released_to(const struct sim_thread *thread,
			   const struct event *event)
{
	const struct sim_weak *weak = thread->grid->weak;

	return released_since(weak, event->thread, event->time) &&
	       (event->block == block_of(thread) ||
		weak->block_released[event->block % TRACKED_THREADS] >
			event->time);
}

static void write_back(struct sim_weak *weak, size_t index)
{
	struct cached_word *line = &weak->cache[index];

	copy_bytes(line->word, line->bytes, line->dirty);
	line->dirty = 0;
	weak->dirty[index / 64] &= ~(1ULL << index % 64);
}

static struct cached_word *cache_line(struct sim_weak *weak,
				      struct sim_piece piece)
{
	size_t index = hash_of(piece, CACHE_WORDS);
	struct cached_word *line = &weak->cache[index];

	if (line->word != word_of(piece)) {
		write_back(weak, index);
		*line = (struct cached_word){ .word = word_of(piece) };
	}
	return line;
}

/* With a @thread, only the stores that its fence must publish. */
static void write_back_all(struct sim_weak *weak,
			   const struct sim_thread *thread)
{
	for (size_t group = 0; group < CACHE_WORDS / 64; group++) {
		for (uint64_t rest = weak->dirty[group]; rest;
		     rest &= rest - 1) {
			size_t index = 64 * group + __builtin_ctzll(rest);
			struct cached_word *line = &weak->cache[index];

			if (thread && line->writer &&
			    !released_since(weak, line->writer, line->written))
				continue;
			/* Only what it just wrote is known to be current. */
			line->known = line->dirty;
			line->fetched = weak->time;
			write_back(weak, index);
		}
	}
}

void sim_weak_drain(struct sim_weak *weak)
{
	write_back_all(weak, NULL);
}

static void load_mapped(struct sim_thread *thread, struct sim_piece piece,
			uint8_t *bytes)
{
	struct sim_weak *weak = thread->grid->weak;
	struct cached_word *line = cache_line(weak, piece);
	struct reader *reader = &weak->readers[hash_of(piece, TRACKED_WORDS)];

	reader->load = event_of(thread, piece);
	reader->bytes = mask_of(piece);
	sim_identify(thread, reader->id);
	if (!line->known ||
	    line->fetched < thread->acquired[SIM_SYSTEM_SCOPE]) {
		line->known = line->dirty;
		line->fetched = weak->time;
	}
	copy_bytes(line->bytes, line->word, mask_of(piece) & ~line->known);
	line->known |= mask_of(piece);
	memcpy(bytes, line->bytes, 8);
}

static bool is_hidden(const struct sim_thread *thread,
		      const struct event *store)
{
	const struct sim_grid *grid = thread->grid;
	bool same_block = store->block == block_of(thread);
	uint64_t acquired = thread->acquired[same_block ? SIM_BLOCK_SCOPE :
							  SIM_DEVICE_SCOPE];

	if (took_part(thread, store) ||
	    (acquired > store->time && is_released_to(thread, store)))
		return false;
	/* The same answer each time: a thread never sees a word go back. */
	return sim_mix(grid->machine->settings->seed + store->time +
		       ((uint64_t)thread->serial << 40)) %
	       4;
}

static void load_global(struct sim_thread *thread, struct sim_piece piece,
			uint8_t *bytes)
{
	const struct old_word *old =
		&thread->grid->weak->history[hash_of(piece, TRACKED_WORDS)];

	memcpy(bytes + offset_of(piece), piece.host, piece.size);
	if (old->store.word == word_of(piece) &&
	    old->changed & mask_of(piece) && is_hidden(thread, &old->store))
		copy_bytes(bytes, old->bytes, old->changed);
}

uint64_t sim_weak_load(struct sim_thread *thread, struct sim_piece piece)
{
	uint64_t value = 0;
	uint8_t bytes[8];

	if (piece.mapped)
		load_mapped(thread, piece, bytes);
	else
		load_global(thread, piece, bytes);
	memcpy(&value, bytes + offset_of(piece), piece.size);
	return value;
}

static const uint32_t *store_mapped(struct sim_thread *thread,
				    struct sim_piece piece, uint64_t value)
{
	struct sim_weak *weak = thread->grid->weak;
	struct cached_word *line = cache_line(weak, piece);
	struct reader *reader = &weak->readers[hash_of(piece, TRACKED_WORDS)];
	size_t index = line - weak->cache;

	line->writer = !line->dirty || line->writer == thread->serial ?
			       thread->serial :
			       0;
	line->written = ++weak->time;
	line->dirty |= mask_of(piece);
	line->known |= mask_of(piece);
	memcpy(line->bytes + offset_of(piece), &value, piece.size);
	weak->dirty[index / 64] |= 1ULL << index % 64;
	if (!(sim_random(sim_executor_of(thread)) % 8))
		write_back(weak, index);
	if (reader->load.word == line->word && reader->bytes & mask_of(piece) &&
	    !took_part(thread, &reader->load) &&
	    !is_released_to(thread, &reader->load))
		return reader->id;
	return NULL;
}

const uint32_t *sim_weak_store(struct sim_thread *thread,
			       struct sim_piece piece, uint64_t value)
{
	struct old_word *old =
		&thread->grid->weak->history[hash_of(piece, TRACKED_WORDS)];

	if (piece.mapped)
		return store_mapped(thread, piece, value);
	old->store = event_of(thread, piece);
	old->changed = mask_of(piece);
	memcpy(old->bytes + offset_of(piece), piece.host, piece.size);
	memcpy(piece.host, &value, piece.size);
	return NULL;
}

void sim_weak_settle(struct sim_weak *weak, struct sim_piece piece)
{
	struct old_word *old = &weak->history[hash_of(piece, TRACKED_WORDS)];
	struct cached_word *line = &weak->cache[hash_of(piece, CACHE_WORDS)];
	uint8_t mask = mask_of(piece);

	if (old->store.word == word_of(piece))
		old->changed &= ~mask;
	if (line->word == word_of(piece)) {
		copy_bytes(line->word, line->bytes, line->dirty & mask);
		line->dirty &= ~mask;
		line->known &= ~mask;
	}
}

void sim_weak_arrive(struct sim_thread *thread)
{
	struct sim_weak *weak = thread->grid->weak;
	uint64_t *shared = thread->warp->block->acquired;

	weak->released[thread->serial % TRACKED_THREADS] = ++weak->time;
	for (int scope = 0; scope < SIM_SCOPE_LEVELS; scope++)
		shared[scope] = SIM_MAX(shared[scope], thread->acquired[scope]);
}

/* Fences are cumulative: what a partner has seen, this thread must see. */
void sim_weak_depart(struct sim_thread *thread)
{
	const uint64_t *shared = thread->warp->block->acquired;

	for (int scope = 0; scope < SIM_SCOPE_LEVELS; scope++)
		thread->acquired[scope] =
			SIM_MAX(shared[scope], thread->acquired[scope]);
	thread->acquired[SIM_BLOCK_SCOPE] = ++thread->grid->weak->time;
}

void sim_weak_release(struct sim_thread *thread, enum sim_scope_level scope)
{
	struct sim_weak *weak = thread->grid->weak;

	sim_weak_arrive(thread);
	if (scope >= SIM_DEVICE_SCOPE)
		weak->block_released[block_of(thread) % TRACKED_THREADS] =
			weak->time;
	if (scope == SIM_SYSTEM_SCOPE)
		write_back_all(weak, thread);
}

void sim_weak_acquire(struct sim_thread *thread, enum sim_scope_level scope)
{
	struct sim_weak *weak = thread->grid->weak;

	sim_weak_depart(thread);
	if (scope == SIM_BLOCK_SCOPE)
		return;
	if (scope == SIM_SYSTEM_SCOPE)
		weak->last_system_acquire = weak->time;
	thread->acquired[SIM_DEVICE_SCOPE] = weak->time;
	thread->acquired[SIM_SYSTEM_SCOPE] = weak->last_system_acquire;
}

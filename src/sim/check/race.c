/*
 * Each word has a history: the writes and the reads that no later access has
 * superseded. The lists are bounded, so with many unordered readers a race can
 * go unseen; but what is reported is one.
 */
#include "src/sim/check/race.h"

#include <stdlib.h>

#include "src/sim/check/check.h"
#include "src/sim/check/findings.h"
#include "src/sim/check/history.h"
#include "src/sim/check/order.h"
#include "src/sim/run/describe.h"

/* How long a list may be. Shared memory is small, and all warps may read it. */
#define MOST_IN_GLOBAL 4
#define MOST_IN_SHARED 40
#define DEFERRED_PER_WARP 128

/* A load of shared memory by a warp. */
struct sim_deferred_read {
	struct sim_record record;
	unsigned int size;
	uint32_t offsets[SIM_WARP_SIZE];
};

/* One word of an access. */
struct visit {
	const struct sim_touch *touch;
	struct sim_grid_checks *checks;
	const struct sim_block_checks *block;
	struct sim_history *history;
	struct sim_record now;
	uint64_t address;
	unsigned int most;
	bool is_deferred; /* so @touch is a later access than @now */
};

static bool is_same_warp(const struct sim_record *a, const struct sim_record *b)
{
	return a->block == b->block && a->warp == b->warp;
}

static bool is_before_barrier(const struct visit *visit,
			      const struct sim_record *record)
{
	return record->block == visit->block->serial &&
	       record->time <= visit->block->barrier_time &&
	       record->warp != SIM_COPY_ENGINE &&
	       !(record->traits & SIM_IN_FLIGHT);
}

/* The lanes of @record whose accesses do not happen before @thread's. */
static uint32_t unordered(const struct visit *visit,
			  const struct sim_record *record,
			  const struct sim_thread *thread)
{
	struct sim_epoch epoch = { record->block, record->warp, record->lanes,
				   record->time };
	const struct sim_knowledge *known = sim_actor_of(thread)->known;

	if (record->traits & SIM_IN_FLIGHT)
		return epoch.lanes;
	if (is_before_barrier(visit, record))
		return 0;
	if (record->block == visit->block->serial &&
	    record->warp == thread->warp->index)
		epoch.lanes &= ~sim_own_lanes(thread);
	if (epoch.lanes && known)
		epoch.lanes = sim_unknown_lanes(known, epoch);
	if (epoch.lanes && visit->block->known)
		epoch.lanes = sim_unknown_lanes(visit->block->known, epoch);
	return epoch.lanes;
}

/*
 * Strong accesses within each other's scopes do not race. But volatile data in
 * shared memory is a habit from before sm_70, and not meant as a signal.
 */
static bool are_morally_strong(const struct sim_record *a,
			       const struct sim_record *b)
{
	unsigned int both = a->traits & b->traits;

	if (both & SIM_VOLATILE && !(both & SIM_WRITES))
		return false;
	return both & SIM_STRONG &&
	       (a->block == b->block ||
		!((a->traits | b->traits) & SIM_BLOCK_WIDE));
}

/* A thread that has seen a strong write comes after it, with no fence. */
static bool was_observed(const struct visit *visit,
			 const struct sim_record *write,
			 const struct sim_thread *thread)
{
	const struct sim_record *records = visit->checks->records;

	if (!(write->traits & SIM_STRONG) || !(write->traits & SIM_WRITES))
		return false;
	for (uint32_t i = visit->history->reads; i; i = records[i].next)
		if (records[i].traits & SIM_OBSERVES &&
		    unordered(visit, &records[i], thread) != records[i].lanes)
			return true;
	return write->traits & SIM_OBSERVED;
}

static bool is_stored_by(const struct sim_thread *thread,
			 const struct sim_touch *touch, const void *bytes)
{
	uint64_t words[] = { SLOT(thread, touch->insn->d),
			     SLOT(thread, touch->insn->c) };

	return !memcmp(words, bytes, touch->size);
}

/* Threads often all store one value, and then their order does not matter. */
static bool changes_nothing(const struct visit *visit,
			    const struct sim_record *write)
{
	const struct sim_touch *touch = visit->touch;
	const struct sim_insn *insn = touch->insn;
	uint32_t pending = write->lanes & touch->earlier_lanes;
	const struct sim_thread *other;

	if (!(write->traits & touch->traits & SIM_WRITES) ||
	    (write->traits | touch->traits) & SIM_ATOMIC)
		return false;
	/* Compilers have several threads copy the same part of a tile. */
	if (touch->traits & SIM_IN_FLIGHT)
		return write->insn == insn;
	if (insn->op == SIM_OP_COLLECTIVE || touch->mbarrier ||
	    write->traits & SIM_IN_FLIGHT)
		return false;
	if (!pending || write->insn != insn ||
	    !is_same_warp(write, &visit->now))
		return is_stored_by(touch->thread, touch, touch->host);
	other = &touch->thread->warp->lanes[__builtin_ctz(pending)];
	return is_stored_by(
		touch->thread, touch,
		(uint64_t[]){ SLOT(other, insn->d), SLOT(other, insn->c) });
}

static const char *name_of(const struct sim_record *record)
{
	if (record->traits & SIM_IN_FLIGHT || record->warp == SIM_COPY_ENGINE)
		return "asynchronous copy";
	if (record->traits & SIM_ATOMIC)
		return record->traits & SIM_BLOCK_WIDE ? "block-scope atomic" :
							 "atomic";
	return record->traits & SIM_WRITES ? "write" : "read";
}

/* Whether a fence by some thread of the block would have acquired it. */
static bool lacks_only_a_fence(const struct sim_block *block,
			       const struct sim_record *earlier, uint32_t lanes)
{
	struct sim_epoch epoch = { earlier->block, earlier->warp, lanes,
				   earlier->time };

	for (uint32_t i = 0; i < block->grid->block_threads; i++)
		for (int reach = 0; reach < SIM_REACHES; reach++)
			if (!sim_unknown_lanes(
				    block->checks->threads[i].seen[reach],
				    epoch))
				return true;
	return false;
}

static __attribute__((cold)) void report(const struct visit *visit,
					 const struct sim_record *earlier,
					 uint32_t lanes,
					 struct sim_thread *thread)
{
	const struct sim_touch *touch = visit->touch;
	uint32_t index = earlier->warp * SIM_WARP_SIZE + __builtin_ctz(lanes);
	char where[SIM_DESCRIPTION_SIZE], role[40];
	struct sim_party parties[2];

	if (sim_count_again(thread, SIM_CHECK_RACE, touch->insn, earlier->insn))
		return;
	snprintf(role, sizeof(role), "earlier %s", name_of(earlier));
	parties[0] = sim_party_now(name_of(&visit->now), thread, touch->insn);
	parties[1] = sim_party_then(
		role, thread->grid, earlier->block,
		earlier->warp == SIM_COPY_ENGINE ? -1 : (int)index,
		earlier->insn);
	sim_report(thread, SIM_CHECK_RACE, parties, 2,
		   "nothing orders two accesses to one place, %s%s",
		   sim_describe(where, thread, visit->address,
				sim_space_of(touch)),
		   lacks_only_a_fence(thread->warp->block, earlier,
				      lanes & -lanes) ?
			   "; the block saw a flag that follows the earlier "
			   "one, but needs a fence after that too" :
			   "");
	sim_release_party(&parties[1]);
}

/* Reports a conflict. Returns the lanes of @earlier that stay unordered. */
static uint32_t compare(const struct visit *visit,
			const struct sim_record *earlier)
{
	struct sim_thread *threads = visit->touch->thread->warp->lanes;
	uint32_t left = 0;

	for_each_lane(lane, visit->touch->lanes) {
		left = unordered(visit, earlier, &threads[lane]);
		if (!left || are_morally_strong(earlier, &visit->now) ||
		    changes_nothing(visit, earlier) ||
		    was_observed(visit, earlier, &threads[lane]))
			continue;
		report(visit, earlier, left, &threads[lane]);
		return 0;
	}
	return left;
}

/* Whether all that would conflict with @earlier conflicts with @now too. */
static bool can_supersede(const struct sim_record *now,
			  const struct sim_record *earlier)
{
	return !(now->traits & SIM_STRONG) ||
	       (earlier->traits & SIM_STRONG &&
		!(earlier->traits & ~now->traits &
		  (SIM_VOLATILE | SIM_BLOCK_WIDE)));
}

/* A write meets each earlier access of a list, and supersedes most. */
static void overwrite(const struct visit *visit, uint32_t *link)
{
	const struct sim_record *now = &visit->now;

	while (*link) {
		struct sim_record *earlier = &visit->checks->records[*link];

		if (earlier->bytes & now->bytes) {
			bool is_seen = now->traits & SIM_OBSERVES &&
				       earlier->traits & SIM_WRITES;

			if ((!compare(visit, earlier) || is_seen) &&
			    can_supersede(now, earlier))
				earlier->bytes &= ~now->bytes;
			earlier->traits &= ~SIM_OBSERVES;
		}
		if (earlier->bytes)
			link = &earlier->next;
		else
			sim_remove_record(visit->checks, link);
	}
}

/* Takes out the lanes of a read that the present one supersedes. */
static bool is_superseded(const struct visit *visit, struct sim_record *read)
{
	const struct sim_record *now = &visit->now;

	if (read->bytes & ~now->bytes || !can_supersede(now, read) ||
	    read->traits & ~now->traits & SIM_OBSERVES)
		return false;
	if (is_same_warp(read, now))
		read->lanes &= ~now->lanes;
	if (read->lanes && !visit->is_deferred)
		read->lanes = unordered(visit, read, visit->touch->thread);
	return !read->lanes;
}

/* Makes room in a full list, if need be by forgetting its newest record. */
static unsigned int shorten(const struct visit *visit, uint32_t *list)
{
	struct sim_grid_checks *checks = visit->checks;
	bool has_reads = list == &visit->history->reads;
	unsigned int length = 0;

	for (uint32_t *link = list; *link;) {
		if (has_reads &&
		    is_superseded(visit, &checks->records[*link])) {
			sim_remove_record(checks, link);
		} else {
			link = &checks->records[*link].next;
			length++;
		}
	}
	if (length < visit->most)
		return length;
	if (has_reads && checks->records[*list].traits & SIM_OBSERVES)
		for (uint32_t i = visit->history->writes; i;
		     i = checks->records[i].next)
			checks->records[i].traits |= SIM_OBSERVED;
	sim_remove_record(checks, list);
	return length - 1;
}

static bool differs_only_in_lanes(const struct sim_record *a,
				  const struct sim_record *b)
{
	return is_same_warp(a, b) && a->insn == b->insn && a->time == b->time &&
	       a->bytes == b->bytes && a->traits == b->traits;
}

static void add(const struct visit *visit, uint32_t *list)
{
	struct sim_grid_checks *checks = visit->checks;
	struct sim_record *records = checks->records;
	uint32_t index, length = *list ? records[*list].length : 0;

	if (*list && differs_only_in_lanes(&records[*list], &visit->now)) {
		records[*list].lanes |= visit->now.lanes;
		return;
	}
	if (length >= visit->most)
		length = shorten(visit, list);
	index = checks->free_record;
	if (index)
		checks->free_record = records[index].next;
	else
		index = ++checks->record_count;
	records[index] = visit->now;
	records[index].next = *list;
	records[index].length = length + 1;
	*list = index;
}

/* Any later write is after the barrier, and so after these. */
static void drop_old_reads(const struct visit *visit)
{
	uint32_t *reads = &visit->history->reads;
	const struct sim_record *records = visit->checks->records;

	while (*reads && sim_is_shared(visit->touch->region) &&
	       is_before_barrier(visit, &records[*reads]) &&
	       !(records[*reads].traits & SIM_OBSERVES))
		sim_remove_record(visit->checks, reads);
}

static void visit_word(const struct visit *visit)
{
	struct sim_history *history = visit->history;
	const struct sim_record *records = visit->checks->records;

	if (visit->now.traits & SIM_WRITES) {
		overwrite(visit, &history->writes);
		overwrite(visit, &history->reads);
		add(visit, &history->writes);
		return;
	}
	for (uint32_t i = history->writes; i; i = records[i].next)
		if (records[i].bytes & visit->now.bytes &&
		    !is_before_barrier(visit, &records[i]))
			compare(visit, &records[i]);
	drop_old_reads(visit);
	add(visit, &history->reads);
}

static struct visit visit_for(const struct sim_touch *touch)
{
	const struct sim_warp *warp = touch->thread->warp;
	struct sim_epoch epoch = touch->mbarrier ?
					 sim_bulk_epoch(warp, touch->mbarrier) :
					 sim_epoch_of(warp, touch->lanes);

	return (struct visit){
		.touch = touch,
		.checks = touch->thread->grid->checks,
		.block = warp->block->checks,
		.now = { touch->insn, epoch.block, epoch.lanes, epoch.time,
			 .warp = epoch.warp, .traits = touch->traits },
		.most = sim_is_shared(touch->region) ? MOST_IN_SHARED :
						       MOST_IN_GLOBAL,
	};
}

static uint8_t bytes_at(uint64_t address, unsigned int size)
{
	return sim_low_bits(SIM_MIN(size, WORD)) << address % WORD;
}

static void add_deferred(struct visit *visit,
			 const struct sim_deferred_read *read)
{
	for_each_lane(lane, read->record.lanes) {
		uint32_t offset = read->offsets[lane];

		visit->now = read->record;
		visit->now.lanes = 1U << lane;
		visit->now.bytes = bytes_at(offset, read->size);
		for (unsigned int at = 0; at < read->size; at += WORD) {
			visit->history =
				&visit->block->histories[(offset + at) / WORD];
			drop_old_reads(visit);
			if (sim_reserve_record(visit->checks))
				add(visit, &visit->history->reads);
		}
	}
}

/* Puts the deferred reads in their histories, unless a barrier has passed. */
static void settle_reads(const struct sim_touch *touch)
{
	struct sim_block_checks *block = touch->thread->warp->block->checks;
	struct visit visit = visit_for(touch);

	visit.is_deferred = true;
	for (uint32_t i = 0; i < block->deferred_count; i++)
		if (!is_before_barrier(&visit, &block->deferred[i].record))
			add_deferred(&visit, &block->deferred[i]);
	block->deferred_count = 0;
	block->batch++;
}

static void visit_words(struct visit *visit)
{
	const struct sim_touch *touch = visit->touch;
	const struct sim_block_checks *block = visit->block;
	bool shared = sim_is_shared(touch->region);

	visit->now.bytes = bytes_at(touch->address, touch->size);
	for (unsigned int at = 0; at < touch->size; at += WORD) {
		size_t word = shared ? (sim_offset_of(touch) + at) / WORD : 0;

		if (shared && touch->traits & SIM_WRITES &&
		    block->deferred_in[word] == block->batch)
			settle_reads(touch);
		visit->address = touch->address + at;
		visit->history =
			shared ? &block->histories[word] :
				 sim_global_history(visit->checks,
						    visit->address, true);
		if (!visit->history || !sim_reserve_record(visit->checks)) {
			sim_fault_host_memory(touch->thread);
			return;
		}
		visit_word(visit);
	}
}

void sim_look_for_race(const struct sim_touch *touch)
{
	struct visit visit = visit_for(touch);

	visit_words(&visit);
}

/* The place for one more deferred read, or NULL. */
static struct sim_deferred_read *next_deferred(const struct visit *visit)
{
	const struct sim_block *owner = visit->touch->thread->warp->block;
	struct sim_block_checks *block = owner->checks;
	size_t room = (size_t)DEFERRED_PER_WARP * owner->warp_count;

	if (!block->deferred)
		block->deferred = calloc(room, sizeof(*block->deferred));
	if (!block->deferred)
		return NULL;
	if (block->deferred_count == room ||
	    (block->deferred_count &&
	     is_before_barrier(visit, &block->deferred->record)))
		settle_reads(visit->touch);
	return &block->deferred[block->deferred_count++];
}

static bool has_only_old_writes(const struct visit *visit, size_t word)
{
	uint32_t index = visit->block->histories[word].writes;
	const struct sim_record *records = visit->checks->records;

	while (index && is_before_barrier(visit, &records[index]))
		index = records[index].next;
	return !index;
}

/*
 * Between two barriers a tile is mostly either written or read. A read of old
 * data therefore enters no history until a write comes to one of the words.
 * Returns the lanes that cannot wait like that.
 */
static uint32_t defer_reads(const struct visit *visit, uint32_t lanes,
			    const uint64_t offsets[SIM_WARP_SIZE])
{
	const struct sim_touch *touch = visit->touch;
	struct sim_deferred_read *read = next_deferred(visit);
	size_t start = touch->region->host - touch->thread->warp->block->shared;
	uint32_t batch = visit->block->batch, left = 0;

	if (!read)
		return lanes;
	for_each_lane(lane, lanes) {
		size_t offset = read->offsets[lane] = start + offsets[lane];

		for (size_t at = offset; at < offset + touch->size; at += WORD)
			if (has_only_old_writes(visit, at / WORD))
				visit->block->deferred_in[at / WORD] = batch;
			else
				left |= 1U << lane;
	}
	read->record = visit->now;
	read->record.lanes = lanes & ~left;
	read->size = touch->size;
	return left;
}

void sim_look_for_read_races(const struct sim_touch *like, uint32_t lanes,
			     const uint64_t offsets[SIM_WARP_SIZE])
{
	struct sim_touch touch = *like;
	struct visit visit = visit_for(&touch);

	if (sim_is_shared(touch.region))
		lanes = defer_reads(&visit, lanes, offsets);
	while (lanes && !touch.thread->grid->machine->fault) {
		uint64_t offset = offsets[__builtin_ctz(lanes)];

		touch.thread = &touch.thread->warp->lanes[__builtin_ctz(lanes)];
		touch.address = touch.region->base + offset;
		touch.host = touch.region->host + offset;
		/* Neighbours that read one address are checked as one. */
		for (touch.lanes = 0;
		     lanes && offsets[__builtin_ctz(lanes)] == offset;
		     lanes &= lanes - 1)
			touch.lanes |= lanes & -lanes;
		visit.now.lanes = touch.lanes;
		visit_words(&visit);
	}
}

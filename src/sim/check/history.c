#include "src/sim/check/history.h"

#include <stdlib.h>

#include "src/sim/check/check.h"

#define PAGE_WORDS 128
#define FIRST_RECORD_ROOM 1024

struct sim_page {
	uint64_t number;
	struct sim_history histories[PAGE_WORDS];
};

static struct sim_page *find_page(struct sim_grid_checks *checks,
				  uint64_t number, bool create)
{
	struct sim_page *page =
		ptx_table_get(&checks->pages, (char *)&number, sizeof(number));
	void **slot;

	if (page || !create)
		return page;
	page = ptx_arena_alloc(&checks->arena, sizeof(*page));
	if (!page)
		return NULL;
	page->number = number;
	slot = ptx_table_slot(&checks->pages, (char *)&page->number,
			      sizeof(number));
	return slot ? (*slot = page) : NULL;
}

struct sim_history *sim_global_history(struct sim_grid_checks *checks,
				       uint64_t address, bool create)
{
	uint64_t word = address / WORD, number = word / PAGE_WORDS;
	struct sim_page **recent =
		&checks->recent_pages[sim_mix(number) % SIM_RECENT_PAGES];

	if (!*recent || (*recent)->number != number)
		*recent = find_page(checks, number, create);
	return *recent ? &(*recent)->histories[word % PAGE_WORDS] : NULL;
}

bool sim_reserve_record(struct sim_grid_checks *checks)
{
	uint64_t room = SIM_MAX(2ULL * checks->record_room, FIRST_RECORD_ROOM);
	struct sim_record *records;

	if (checks->free_record ||
	    checks->record_count + 1 < checks->record_room)
		return true;
	records = room > UINT32_MAX ?
			  NULL :
			  realloc(checks->records, room * sizeof(*records));
	if (records) {
		checks->records = records;
		checks->record_room = room;
	}
	return records;
}

static void clear_history(struct sim_grid_checks *checks,
			  struct sim_history *history)
{
	while (history->writes)
		sim_remove_record(checks, &history->writes);
	while (history->reads)
		sim_remove_record(checks, &history->reads);
}

/* A copy that has been awaited counts as its thread's write, made now. */
void sim_check_landing(struct sim_thread *thread, const uint8_t *to,
		       unsigned int size)
{
	const struct sim_block *block = thread->warp->block;
	struct sim_record *records = thread->grid->checks->records;
	uint32_t lane = 1U << thread->lane;

	if (!sim_checks(thread, SIM_CHECK_RACE))
		return;
	for (size_t word = (to - block->shared) / WORD; size;
	     word++, size -= WORD) {
		for (uint32_t i = block->checks->histories[word].writes; i;
		     i = records[i].next) {
			if (!(records[i].traits & SIM_IN_FLIGHT) ||
			    records[i].warp != thread->warp->index ||
			    !(records[i].lanes & lane))
				continue;
			records[i].traits &= ~SIM_IN_FLIGHT;
			records[i].time = block->checks->clock;
		}
	}
}

/* The address may come back from a later malloc. */
void sim_check_free(struct sim_thread *thread, const struct sim_region *region)
{
	struct sim_grid_checks *checks = thread->grid->checks;

	for (uint64_t at = 0; checks->records && at < region->size;
	     at += WORD) {
		struct sim_history *history =
			sim_global_history(checks, region->base + at, false);

		if (history)
			clear_history(checks, history);
		else
			at += WORD * (PAGE_WORDS - 1 -
				      (region->base + at) / WORD % PAGE_WORDS);
	}
}

void sim_clear_shared_histories(struct sim_block *block)
{
	struct sim_grid_checks *checks = block->grid->checks;

	for (size_t i = 0; i < checks->shared_size / WORD; i++)
		clear_history(checks, &block->checks->histories[i]);
}

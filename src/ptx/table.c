#include "src/ptx/table.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define ARENA_BLOCK_SIZE 8192
#define FIRST_CAPACITY 16

struct ptx_arena_block {
	struct ptx_arena_block *next;
	_Alignas(8) char bytes[];
};

struct ptx_table_entry {
	const char *key;
	void *value;
	uint32_t length, hash;
};

void *ptx_arena_alloc(struct ptx_arena *arena, size_t size)
{
	size = (size + 7) & ~(size_t)7;
	if (!arena->blocks || size > arena->left) {
		size_t room = size > ARENA_BLOCK_SIZE ? size : ARENA_BLOCK_SIZE;
		struct ptx_arena_block *block;

		block = calloc(1, sizeof(*block) + room);
		if (!block)
			return NULL;
		block->next = arena->blocks;
		arena->blocks = block;
		arena->left = room;
	}
	arena->left -= size;
	return arena->blocks->bytes + arena->left;
}

char *ptx_arena_string(struct ptx_arena *arena, const char *text, size_t length)
{
	char *copy = ptx_arena_alloc(arena, length + 1);

	return copy ? memcpy(copy, text, length) : NULL;
}

void ptx_arena_release(struct ptx_arena *arena)
{
	while (arena->blocks) {
		struct ptx_arena_block *next = arena->blocks->next;

		free(arena->blocks);
		arena->blocks = next;
	}
	arena->left = 0;
}

/* FNV-1a, with the high half folded in because the low bits index. */
static uint32_t hash_bytes(const char *key, size_t length)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ (unsigned char)key[i]) * 0x100000001b3;
	return hash ^ hash >> 32;
}

static inline struct ptx_table_entry *probe(const struct ptx_table *table,
					    const char *key, size_t length,
					    uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct ptx_table_entry *entry =
			&table->entries[i & (table->capacity - 1)];

		if (!entry->key ||
		    (entry->hash == hash && entry->length == length &&
		     !memcmp(entry->key, key, length)))
			return entry;
	}
}

static bool grow(struct ptx_table *table)
{
	struct ptx_table bigger = { .count = table->count };

	bigger.capacity =
		table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
	bigger.entries = calloc(bigger.capacity, sizeof(*bigger.entries));
	if (!bigger.entries)
		return false;
	for (size_t i = 0; i < table->capacity; i++) {
		const struct ptx_table_entry *old = &table->entries[i];

		if (old->key)
			*probe(&bigger, old->key, old->length, old->hash) =
				*old;
	}
	free(table->entries);
	*table = bigger;
	return true;
}

void *ptx_table_get(const struct ptx_table *table, const char *key,
		    size_t length)
{
	if (!table->capacity)
		return NULL;
	return probe(table, key, length, hash_bytes(key, length))->value;
}

void **ptx_table_slot(struct ptx_table *table, const char *key, size_t length)
{
	uint32_t hash = hash_bytes(key, length);
	struct ptx_table_entry *entry;

	if (2 * table->count >= table->capacity && !grow(table))
		return NULL;
	entry = probe(table, key, length, hash);
	if (!entry->key) {
		*entry = (struct ptx_table_entry){ key, NULL, length, hash };
		table->count++;
	}
	return &entry->value;
}

void ptx_table_release(struct ptx_table *table)
{
	free(table->entries);
	*table = (struct ptx_table){ 0 };
}

void *ptx_append(void *array, size_t *count, size_t element_size)
{
	size_t used = *count;
	char *elements;

	memcpy(&elements, array, sizeof(elements));
	/* The capacity is the count, rounded up to a power of two. */
	if (!used || (used >= FIRST_CAPACITY && !(used & (used - 1)))) {
		elements =
			reallocarray(elements, used ? 2 * used : FIRST_CAPACITY,
				     element_size);
		if (!elements)
			return NULL;
		memcpy(array, &elements, sizeof(elements));
	}
	*count = used + 1;
	return memset(elements + used * element_size, 0, element_size);
}

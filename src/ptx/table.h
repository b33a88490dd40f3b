/* The containers of the reader. A zeroed one is empty. */
#ifndef PTX_TABLE_H
#define PTX_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* Allocations that are released together. */
struct ptx_arena {
	struct ptx_arena_block *blocks;
	size_t left;
};

/* Zeroed memory, or NULL. */
void *ptx_arena_alloc(struct ptx_arena *arena, size_t size);
char *ptx_arena_string(struct ptx_arena *arena, const char *text,
		       size_t length);
void ptx_arena_release(struct ptx_arena *arena);

/* Maps byte strings, which it borrows, to pointers. */
struct ptx_table {
	struct ptx_table_entry *entries;
	size_t capacity, count;
};

void *ptx_table_get(const struct ptx_table *table, const char *key,
		    size_t length);
/* Where the key's value is kept, until the next call; NULL without memory. */
void **ptx_table_slot(struct ptx_table *table, const char *key, size_t length);
void ptx_table_release(struct ptx_table *table);

/*
 * Makes room for one more element in a malloc'ed array that has only ever
 * grown this way, and zeroes it. @array points to the array's pointer.
 * Returns the element, or NULL.
 */
void *ptx_append(void *array, size_t *count, size_t element_size);

#define PTX_APPEND(array, count) \
	((__typeof__(array))ptx_append(&(array), &(count), sizeof(*(array))))

#endif

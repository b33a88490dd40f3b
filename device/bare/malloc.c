/* The driver's heap, with the sizes that realloc needs. */
#include <ptxio/device.h>
#include <ptxio/posix.h>

void *driver_malloc(size_t size) __asm__("malloc");
void driver_free(void *block) __asm__("free");

/* None of its bytes is one that programs often store. */
#define SEAL 0xa5c3b7e9d18f9bcd

/*
 * Precedes each block, and keeps the driver's alignment. A store to it is no
 * fault, even on the simulator, so it is checked when the block is given back.
 */
struct header {
	_Alignas(16) size_t size;
	size_t sealed_size;
};

static struct header *header_of(void *block)
{
	struct header *header = (struct header *)block - 1;

	if (header->sealed_size != (header->size ^ SEAL))
		ptxio_abort("a block to free is not from malloc, or the bytes "
			    "before it were overwritten.");
	return header;
}

static void *no_memory(void)
{
	errno = ENOMEM;
	return NULL;
}

void *malloc(size_t size)
{
	struct header *header;

	if ((ssize_t)size < 0)
		return no_memory();
	header = driver_malloc(sizeof(*header) + size);
	if (!header)
		return no_memory();
	*header = (struct header){ size, size ^ SEAL };
	return header + 1;
}

void free(void *block)
{
	if (block)
		driver_free(header_of(block));
}

void *calloc(size_t count, size_t size)
{
	size_t total;
	void *block;

	if (__builtin_mul_overflow(count, size, &total))
		return no_memory();
	block = malloc(total);
	return block ? memset(block, 0, total) : NULL;
}

void *realloc(void *block, size_t size)
{
	size_t old_size = block ? header_of(block)->size : 0;
	void *moved = malloc(size);

	if (moved && block) {
		memcpy(moved, block, size < old_size ? size : old_size);
		free(block);
	}
	return moved;
}

char *strndup(const char *string, size_t limit)
{
	size_t length = strnlen(string, limit);
	char *copy = malloc(length + 1);

	if (!copy)
		return NULL;
	copy[length] = '\0';
	return memcpy(copy, string, length);
}

char *strdup(const char *string)
{
	return strndup(string, (size_t)-1);
}

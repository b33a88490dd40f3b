#include "host/core/descriptors.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

void ptxio_descriptors_init(struct ptxio_descriptors *table)
{
	struct rlimit limit = { .rlim_max = INT_MAX };

	getrlimit(RLIMIT_NOFILE, &limit);
	*table = (struct ptxio_descriptors){
		.limit = limit.rlim_max < INT_MAX ? (int)limit.rlim_max :
						    INT_MAX,
	};
}

void ptxio_descriptors_release(struct ptxio_descriptors *table)
{
	for (int fd = 0; fd < table->capacity; fd++)
		ptxio_file_release(table->entries[fd].file);
	free(table->entries);
}

struct ptxio_descriptor *
ptxio_descriptor_at(const struct ptxio_descriptors *table, int fd)
{
	if (fd < 0 || fd >= table->capacity || !table->entries[fd].file)
		return NULL;
	return &table->entries[fd];
}

struct ptxio_file *ptxio_file_at(const struct ptxio_descriptors *table, int fd)
{
	const struct ptxio_descriptor *entry = ptxio_descriptor_at(table, fd);

	return entry ? entry->file : NULL;
}

static int make_room(struct ptxio_descriptors *table, int fd)
{
	int capacity = fd < table->limit / 2 ? 2 * fd + 2 : table->limit;
	struct ptxio_descriptor *entries;

	if (fd < table->capacity)
		return fd;
	/* Unlike realloc and memset, this touches no page above a high dup2. */
	entries = calloc(capacity, sizeof(*entries));
	if (!entries)
		return -ENOMEM;
	if (table->entries)
		memcpy(entries, table->entries,
		       table->capacity * sizeof(*entries));
	free(table->entries);
	table->entries = entries;
	table->capacity = capacity;
	return fd;
}

int ptxio_descriptors_reserve(struct ptxio_descriptors *table, int least)
{
	int fd;

	if (least < 0 || least >= table->limit)
		return -EINVAL;
	while (ptxio_file_at(table, table->first_free))
		table->first_free++;
	fd = least > table->first_free ? least : table->first_free;
	while (ptxio_file_at(table, fd))
		fd++;
	return fd < table->limit ? make_room(table, fd) : -EMFILE;
}

int ptxio_descriptors_put(struct ptxio_descriptors *table, int fd,
			  struct ptxio_file *file, bool close_on_exec)
{
	fd = fd < 0 || fd >= table->limit ? -EBADF : make_room(table, fd);
	if (fd < 0) {
		ptxio_file_release(file);
		return fd;
	}
	ptxio_file_release(table->entries[fd].file);
	table->entries[fd] = (struct ptxio_descriptor){ file, close_on_exec };
	return fd;
}

int ptxio_descriptors_close(struct ptxio_descriptors *table, int fd)
{
	struct ptxio_file *file = ptxio_file_at(table, fd);

	if (!file)
		return -EBADF;
	table->entries[fd].file = NULL;
	if (fd < table->first_free)
		table->first_free = fd;
	return ptxio_file_release(file);
}

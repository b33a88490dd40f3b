/*
 * The device's descriptors. They index this table and never the host's, so a
 * stray number cannot reach the driver's or the application's files.
 */
#ifndef PTXIO_CORE_DESCRIPTORS_H
#define PTXIO_CORE_DESCRIPTORS_H

#include "host/core/file.h"

struct ptxio_descriptor {
	struct ptxio_file *file; /* NULL if the number is free */
	bool close_on_exec;	 /* only remembered: device code cannot exec */
};

struct ptxio_descriptors {
	struct ptxio_descriptor *entries;
	int capacity;
	int limit;	/* the host's hard limit */
	int first_free; /* no lower number is free */
};

void ptxio_descriptors_init(struct ptxio_descriptors *table);
void ptxio_descriptors_release(struct ptxio_descriptors *table);

/* Both return NULL unless @fd is open. */
struct ptxio_descriptor *
ptxio_descriptor_at(const struct ptxio_descriptors *table, int fd);
struct ptxio_file *ptxio_file_at(const struct ptxio_descriptors *table, int fd);

/* The lowest free number from @least on, with room made for it, or an error. */
int ptxio_descriptors_reserve(struct ptxio_descriptors *table, int least);

/*
 * Gives @file the number @fd, closing what had it. Takes over the caller's
 * reference, on failure too. Return: @fd, -EBADF or -ENOMEM.
 */
int ptxio_descriptors_put(struct ptxio_descriptors *table, int fd,
			  struct ptxio_file *file, bool close_on_exec);

int ptxio_descriptors_close(struct ptxio_descriptors *table, int fd);

#endif

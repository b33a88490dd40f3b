/* What POSIX keeps for a process, and a server keeps for its device code. */
#ifndef PTXIO_CORE_PROCESS_H
#define PTXIO_CORE_PROCESS_H

#include "host/core/descriptors.h"
#include "host/core/resolve.h"

struct ptxio_process {
	struct ptxio_descriptors descriptors;
	struct ptxio_folders folders;
	/* These two follow the application's until device code sets them. */
	int working_folder; /* or AT_FDCWD */
	int mask;	    /* or -1 */
};

void ptxio_process_init(struct ptxio_process *process);
void ptxio_process_release(struct ptxio_process *process);

/* Gives the device a duplicate of @host_fd. Return: 0 or an error. */
int ptxio_process_bind(struct ptxio_process *process, int device_fd,
		       int host_fd);

/* Binds each of the host's descriptors to its own number, or closes that. */
int ptxio_process_inherit(struct ptxio_process *process, int first, int last);

/* 0, 1 or 2 for /dev/stdin and its kin, or else -1. */
int ptxio_standard_stream_named(const char *path);

/* ptxio_resolve(), from the device's descriptor @dir or PTXIO_AT_FDCWD. */
int ptxio_process_resolve(const struct ptxio_process *process, int dir,
			  const char *path, unsigned int use,
			  struct ptxio_resolved *resolved);

/* Returns the previous mask. */
mode_t ptxio_process_set_mask(struct ptxio_process *process, mode_t mask);

/* The mode to create a file with, when the device asks for @mode. */
mode_t ptxio_process_mode(const struct ptxio_process *process, mode_t mode);

/*
 * The kernel applies the application's mask too. This gives a new file back
 * what that took from @mode; with a NULL @name, the file is @dir itself.
 */
void ptxio_process_unmask(const struct ptxio_process *process, int dir,
			  const char *name, mode_t mode);

#endif

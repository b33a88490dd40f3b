/* An open host file, read and written without waiting for another party. */
#ifndef PTXIO_CORE_FILE_H
#define PTXIO_CORE_FILE_H

#include <dirent.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

/* How a write is kept from blocking. */
enum ptxio_write_method {
	PTXIO_WRITE_PLAIN, /* @write_fd is non-blocking, or never blocks */
	PTXIO_WRITE_SOCKET,
	PTXIO_WRITE_POLLED,
};

/* What POSIX calls an open file description: dup shares it. */
struct ptxio_file {
	int fd;
	int write_fd; /* @fd, or a non-blocking one for the same pipe or tty */
	unsigned int references;
	enum ptxio_write_method write_method;
	mode_t type; /* S_IFREG and so on */
	dev_t device;
	ino_t inode;
	int host_flags;	     /* of @fd, when it was opened */
	bool nonblocking;    /* O_NONBLOCK, as the device sees it */
	bool borrows_flags;  /* O_APPEND is a standard stream's, and stays */
	int callback_stream; /* 1 or 2 if writes go to the output callback */
	FILE *host_stream;   /* the host's buffer for the same file, or NULL */
	int rights;	     /* of the allowed folder that it is in, or 0 */
	DIR *listing;	     /* of a folder, from the first readdir on */
};

/* A system call's result, or its negated errno. */
static inline int64_t ptxio_result(int64_t result)
{
	return result < 0 ? -errno : result;
}

/* Makes the path by which the host's descriptor @fd can be opened again. */
#define PTXIO_FD_PATH_SIZE 32
char *ptxio_fd_path(char path[PTXIO_FD_PATH_SIZE], int fd);

/* Takes over @fd, opened with O_NONBLOCK; closes it on failure too. */
int ptxio_file_adopt(int fd, struct ptxio_file **file);
/* Duplicates @fd, whose flags other processes may depend on. */
int ptxio_file_share(int fd, struct ptxio_file **file);

struct ptxio_file *ptxio_file_hold(struct ptxio_file *file);
/* Returns what close returned, if this was the last reference. Takes NULL. */
int ptxio_file_release(struct ptxio_file *file);

/* Drops the entries of a folder that were read ahead. */
void ptxio_file_end_listing(struct ptxio_file *file);

/* Whether a transfer can have to wait: a pipe, a socket or a device. */
bool ptxio_file_is_stream(const struct ptxio_file *file);

/*
 * Flushes what the application has printed to the same file, which must come
 * before the device's bytes. Returns false instead if that could block.
 */
bool ptxio_file_catch_up(const struct ptxio_file *file);

/* These return -EAGAIN where they would have to wait, and never -EINTR. */
int64_t ptxio_file_read(const struct ptxio_file *file, void *bytes,
			size_t size);
int64_t ptxio_file_write(const struct ptxio_file *file, const void *bytes,
			 size_t size);

#endif

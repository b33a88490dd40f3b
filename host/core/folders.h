/* The folders that device code is confined to. With none, it is not. */
#ifndef PTXIO_CORE_FOLDERS_H
#define PTXIO_CORE_FOLDERS_H

#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

#include "host/error.h"

#define PTXIO_FOLDER_FLAGS (O_PATH | O_DIRECTORY | O_CLOEXEC)

struct ptxio_folder {
	int fd;
	dev_t device;
	ino_t inode;
	bool writable;
};

struct ptxio_folders {
	struct ptxio_folder *list;
	size_t count;
};

/* Fails as ptxio_server_allow_dir() does. */
int ptxio_folders_allow(struct ptxio_folders *folders, const char *path,
			bool writable, struct ptxio_error *error);
void ptxio_folders_release(struct ptxio_folders *folders);

/* The allowed folder that @status describes, or NULL. */
const struct ptxio_folder *
ptxio_folders_find(const struct ptxio_folders *folders,
		   const struct stat *status);

/* Whether an allowed folder lies below the folder that @status describes. */
bool ptxio_folders_any_below(const struct ptxio_folders *folders,
			     const struct stat *status);

/*
 * openat() that cannot leave @folder and follows no symbolic link.
 * Return: a descriptor or a negated errno.
 */
int ptxio_open_beneath(int folder, const char *path, int flags, mode_t mode);

#endif

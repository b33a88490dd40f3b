/* Turns a device's path into what the *at() calls take, within its rights. */
#ifndef PTXIO_CORE_RESOLVE_H
#define PTXIO_CORE_RESOLVE_H

#include <ptxio/wire/records.h>

#include "host/core/folders.h"

/* What a call does with its path. */
enum {
	/* Follows a symbolic link at the end. */
	PTXIO_FOLLOWS = 1,
	PTXIO_CHANGES = 2,
	/* Makes or removes a name: not even "link/" is followed. */
	PTXIO_EDITS_ENTRY = 4 | PTXIO_CHANGES,
};

struct ptxio_resolved {
	int dir;
	bool owns_dir;
	const char *name;
	/* AT_SYMLINK_NOFOLLOW, unless the kernel is left to follow @name. */
	int no_follow;

	/* Under confinement: the allowed folder, and the way from it. */
	const struct ptxio_folder *folder;
	const char *beneath;

	char text[PTXIO_PATH_MAX];
};

/*
 * A relative @path starts at the folder @base, which may be AT_FDCWD. Both must
 * outlive @resolved, which needs releasing only after success.
 * Return: 0, -EACCES outside the allowed folders, -EROFS for a change in a
 * read-only one, or why the path leads nowhere.
 */
int ptxio_resolve(const struct ptxio_folders *folders, int base,
		  const char *path, unsigned int use,
		  struct ptxio_resolved *resolved);

/*
 * The same for a file that is to be replaced by renaming: links are followed,
 * and @resolved->dir is the folder that holds the file.
 */
int ptxio_resolve_to_replace(const struct ptxio_folders *folders, int base,
			     const char *path, struct ptxio_resolved *resolved);

/* The absolute path of an open folder, or of AT_FDCWD. Return: 0 or an error.
 */
int ptxio_folder_path(int folder, char path[PTXIO_PATH_MAX]);

/* Return: a descriptor or a negated errno. */
int ptxio_resolved_open(const struct ptxio_resolved *resolved, int flags,
			mode_t mode);

void ptxio_resolved_release(const struct ptxio_resolved *resolved);

#endif

/* Turns a device's path into what the *at() calls take, within its rights. */
#ifndef PTXIO_PATHS_PLACE_H
#define PTXIO_PATHS_PLACE_H

#include <ptxio/wire.h>

#include "host/paths/folders.h"

/* What a call does with its path. */
enum {
	/* Follows a symbolic link at the end. */
	PTXIO_FOLLOWS = 1,
	PTXIO_CHANGES = 2,
	/* Makes or removes a name: not even "link/" is followed. */
	PTXIO_EDITS_ENTRY = 4 | PTXIO_CHANGES,
};

struct ptxio_place {
	int dir;
	const char *name;
	/* AT_SYMLINK_NOFOLLOW, unless the kernel is left to follow @name. */
	int no_follow;

	/* Under confinement: the allowed folder, and the way from it. */
	const struct ptxio_folder *folder;
	const char *beneath;

	char text[PTXIO_PATH_MAX];
};

/*
 * @path must outlive @place, which needs releasing only after success.
 * Return: 0, -EACCES outside the allowed folders, -EROFS for a change in a
 * read-only one, or why the path leads nowhere.
 */
int ptxio_place_find(const struct ptxio_folders *folders, const char *path,
		     unsigned int use, struct ptxio_place *place);

/*
 * The same for a file that is to be replaced by renaming: links are followed,
 * and @place->dir is the folder that holds the file.
 */
int ptxio_place_find_to_replace(const struct ptxio_folders *folders,
				const char *path, struct ptxio_place *place);

/* Return: a descriptor or a negated errno. */
int ptxio_place_open(const struct ptxio_place *place, int flags, mode_t mode);

void ptxio_place_release(const struct ptxio_place *place);

#endif

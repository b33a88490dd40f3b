/*
 * RESOLVE_BENEATH alone would refuse absolute paths and links that stay inside,
 * and knows one folder only. So a walk like realpath's first picks the
 * innermost allowed folder on the way, by inode. The walk is only a proposal:
 * the kernel then resolves it again from that folder's descriptor, following no
 * link. Whatever is renamed meanwhile can make the call fail, but not escape.
 */
#include "host/paths/place.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "host/server/file.h"

#define MAX_LINKS 40

struct walk {
	const struct ptxio_folders *folders;
	unsigned int use, links;

	/* Absolute, with no links or dots; empty for the root. */
	char *done;
	size_t length;
	/* The innermost allowed folder in @done, and where its name ends. */
	const struct ptxio_folder *folder;
	size_t folder_end;

	/* What is left lies at the end of @pending, and grows to the left. */
	char *rest;
	char pending[3 * PTXIO_PATH_MAX];
};

static int prepend(struct walk *walk, const char *text, size_t length)
{
	if (length > (size_t)(walk->rest - walk->pending))
		return -ENAMETOOLONG;
	walk->rest -= length;
	memcpy(walk->rest, text, length);
	return 0;
}

static void notice_folder(struct walk *walk, const struct stat *status)
{
	const struct ptxio_folder *folder =
		ptxio_folders_find(walk->folders, status);

	if (folder) {
		walk->folder = folder;
		walk->folder_end = walk->length;
	}
}

static void cut(struct walk *walk, size_t length)
{
	walk->length = length;
	walk->done[length] = '\0';
}

static void go_to_root(struct walk *walk)
{
	struct stat status;

	cut(walk, 0);
	walk->folder = NULL;
	if (stat("/", &status) == 0)
		notice_folder(walk, &status);
}

static int go_up(struct walk *walk)
{
	const char *slash = strrchr(walk->done, '/');
	int status;

	cut(walk, slash ? slash - walk->done : 0);
	if (!walk->folder || walk->length >= walk->folder_end)
		return 0;
	/* The folder that was left may lie in another. */
	status = prepend(walk, walk->done, walk->length);
	go_to_root(walk);
	return status;
}

/* Only a link's text counts, so those of /proc lead nowhere special. */
static int follow_link(struct walk *walk, size_t parent_length)
{
	char target[PTXIO_PATH_MAX];
	ssize_t length = readlink(walk->done, target, sizeof(target));

	if (length <= 0)
		return length ? -errno : -ENOENT;
	if (++walk->links > MAX_LINKS)
		return -ELOOP;
	cut(walk, parent_length);
	if (target[0] == '/')
		go_to_root(walk);
	return prepend(walk, target, length);
}

static bool edits_entry(const struct walk *walk)
{
	return (walk->use & PTXIO_EDITS_ENTRY) == PTXIO_EDITS_ENTRY;
}

/* Return: 1 if the walk ends at this name, 0 to go on, or an error. */
static int go_down(struct walk *walk, const char *name, size_t length)
{
	bool last =
		!walk->rest[edits_entry(walk) ? strspn(walk->rest, "/") : 0];
	size_t parent_length = walk->length;
	struct stat status;
	int error;

	/* One more byte is kept for a final slash. */
	if (parent_length + length + sizeof("//") > PTXIO_PATH_MAX)
		return -ENAMETOOLONG;
	walk->done[parent_length] = '/';
	memcpy(walk->done + parent_length + 1, name, length);
	cut(walk, parent_length + 1 + length);

	error = (int)ptxio_result(lstat(walk->done, &status));
	if (error && error != -ENOENT && walk->folder)
		return error;
	if (!error && S_ISLNK(status.st_mode) &&
	    (!last || (walk->use & PTXIO_FOLLOWS)))
		return follow_link(walk, parent_length);
	if (!error && S_ISDIR(status.st_mode))
		notice_folder(walk, &status);
	else if (!error)
		error = -ENOTDIR;
	if (last)
		return !walk->folder || walk->folder_end != walk->length;
	/* Outside, a name that is missing must act as one that is there. */
	return walk->folder ? error : 0;
}

/* Return: 1 if it ends at a name in a folder, 0 at a folder, or an error. */
static int run(struct walk *walk)
{
	int status = 0;

	while (status == 0 && *(walk->rest += strspn(walk->rest, "/"))) {
		const char *name = walk->rest;
		size_t length = strcspn(name, "/");

		walk->rest += length;
		if (length == 2 && name[0] == '.' && name[1] == '.')
			status = go_up(walk);
		else if (length != 1 || name[0] != '.')
			status = go_down(walk, name, length);
	}
	return status;
}

static int start(struct walk *walk, const char *path)
{
	walk->rest = walk->pending + sizeof(walk->pending);
	if (!*path)
		return -ENOENT;
	prepend(walk, path, strlen(path) + 1);
	if (*path != '/') {
		if (!getcwd(walk->done, PTXIO_PATH_MAX))
			/* NOLINTNEXTLINE(*.Errno): getcwd does set it. */
			return errno == ERANGE ? -ENAMETOOLONG : -errno;
		prepend(walk, "/", 1);
		prepend(walk, walk->done, strlen(walk->done));
	}
	go_to_root(walk);
	return 0;
}

/* Opens the folder whose name is the first @end bytes of the walk. */
static int open_folder(const struct walk *walk, size_t end)
{
	char path[PTXIO_PATH_MAX + 1];

	(void)snprintf(path, sizeof(path), ".%.*s",
		       (int)(end - walk->folder_end),
		       walk->done + walk->folder_end);
	return ptxio_open_beneath(walk->folder->fd, path, PTXIO_FOLDER_FLAGS,
				  0);
}

static int resolve(const struct ptxio_folders *folders, const char *path,
		   unsigned int use, struct ptxio_place *place)
{
	struct walk walk = { .folders = folders,
			     .use = use,
			     .done = place->text };
	int status = start(&walk, path);
	const char *slash;

	if (status < 0)
		return status;
	status = run(&walk);
	if (!walk.folder)
		return -EACCES;
	if (status < 0)
		return status;
	if (!walk.folder->writable && (use & PTXIO_CHANGES))
		return -EROFS;
	slash = status ? strrchr(walk.done, '/') : walk.done + walk.length;
	place->dir = open_folder(&walk, slash - walk.done);
	if (*walk.rest)
		memcpy(walk.done + walk.length, "/", sizeof("/"));
	place->name = status ? slash + 1 : ".";
	place->no_follow = AT_SYMLINK_NOFOLLOW;
	place->folder = walk.folder;
	place->beneath = walk.length > walk.folder_end ?
				 walk.done + walk.folder_end + 1 :
				 ".";
	return place->dir < 0 ? place->dir : 0;
}

int ptxio_place_find(const struct ptxio_folders *folders, const char *path,
		     unsigned int use, struct ptxio_place *place)
{
	if (folders->count)
		return resolve(folders, path, use, place);
	place->dir = AT_FDCWD;
	place->name = path;
	place->no_follow = use & PTXIO_FOLLOWS ? 0 : AT_SYMLINK_NOFOLLOW;
	place->folder = NULL;
	return 0;
}

/* Splits the path in @place->text, which is relative to @place->dir. */
static int enter_parent(struct ptxio_place *place)
{
	char *slash = strrchr(place->text, '/');
	const char *parent = slash == place->text ? "/" : place->text;
	int dir;

	place->name = slash ? slash + 1 : place->text;
	if (slash && !slash[1])
		return -EISDIR;
	if (slash)
		*slash = '\0';
	dir = openat(place->dir, slash ? parent : ".", PTXIO_FOLDER_FLAGS);
	if (dir < 0)
		return -errno;
	ptxio_place_release(place);
	place->dir = dir;
	return 0;
}

static int follow_last_links(struct ptxio_place *place)
{
	for (int links = 0; links <= MAX_LINKS; links++) {
		char target[PTXIO_PATH_MAX] = "";
		int status = enter_parent(place);
		struct statfs system;

		if (status < 0)
			return status;
		if (readlinkat(place->dir, place->name, target,
			       sizeof(target) - 1) < 0)
			return errno == EINVAL || errno == ENOENT ? 0 : -errno;
		if (fstatfs(place->dir, &system) < 0)
			return -errno;
		/* Replacing what /dev/stdout leads to would lose the output. */
		if (system.f_type == PROC_SUPER_MAGIC)
			return -ENOTSUP;
		memcpy(place->text, target, sizeof(target));
	}
	return -ELOOP;
}

int ptxio_place_find_to_replace(const struct ptxio_folders *folders,
				const char *path, struct ptxio_place *place)
{
	int status;

	if (folders->count)
		return resolve(folders, path, PTXIO_FOLLOWS | PTXIO_CHANGES,
			       place);
	*place = (struct ptxio_place){ .dir = AT_FDCWD,
				       .no_follow = AT_SYMLINK_NOFOLLOW };
	(void)snprintf(place->text, sizeof(place->text), "%s", path);
	status = *path ? follow_last_links(place) : -ENOENT;
	if (status < 0)
		ptxio_place_release(place);
	return status;
}

int ptxio_place_open(const struct ptxio_place *place, int flags, mode_t mode)
{
	if (place->folder)
		return ptxio_open_beneath(place->folder->fd, place->beneath,
					  flags, mode);
	return (int)ptxio_result(TEMP_FAILURE_RETRY(
		openat(place->dir, place->name, flags, mode)));
}

void ptxio_place_release(const struct ptxio_place *place)
{
	if (place->dir != AT_FDCWD)
		close(place->dir);
}

/*
 * RESOLVE_BENEATH alone would refuse absolute paths and links that stay inside,
 * and knows one folder only. So a walk like realpath's first picks the
 * innermost allowed folder on the way, by inode. The walk is only a proposal:
 * the kernel then resolves it again from that folder's descriptor, following no
 * link. Whatever is renamed meanwhile can make the call fail, but not escape.
 */
#include "host/core/resolve.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "host/core/file.h"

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

int ptxio_folder_path(int folder, char path[PTXIO_PATH_MAX])
{
	char link[PTXIO_FD_PATH_SIZE];
	struct stat status;
	ssize_t length;

	if (folder == AT_FDCWD && getcwd(path, PTXIO_PATH_MAX))
		return 0;
	if (folder == AT_FDCWD || fstat(folder, &status) < 0)
		/* NOLINTNEXTLINE(*.Errno): getcwd does set it. */
		return errno == ERANGE ? -ENAMETOOLONG : -errno;
	if (!S_ISDIR(status.st_mode))
		return -ENOTDIR;
	length = readlink(ptxio_fd_path(link, folder), path, PTXIO_PATH_MAX);
	if (length < 0 || length == PTXIO_PATH_MAX)
		return length < 0 ? -errno : -ENAMETOOLONG;
	path[length] = '\0';
	/* The link of a folder that was removed still has its old name. */
	return status.st_nlink && *path == '/' ? 0 : -ENOENT;
}

static int start(struct walk *walk, int base, const char *path)
{
	walk->rest = walk->pending + sizeof(walk->pending);
	if (!*path)
		return -ENOENT;
	prepend(walk, path, strlen(path) + 1);
	if (*path != '/') {
		int status = ptxio_folder_path(base, walk->done);

		if (status < 0)
			return status;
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

static int confine(const struct ptxio_folders *folders, int base,
		   const char *path, unsigned int use,
		   struct ptxio_resolved *resolved)
{
	struct walk walk = { .folders = folders,
			     .use = use,
			     .done = resolved->text };
	int status = start(&walk, base, path);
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
	resolved->dir = open_folder(&walk, slash - walk.done);
	resolved->owns_dir = true;
	if (*walk.rest)
		memcpy(walk.done + walk.length, "/", sizeof("/"));
	resolved->name = status ? slash + 1 : ".";
	resolved->no_follow = AT_SYMLINK_NOFOLLOW;
	resolved->folder = walk.folder;
	resolved->beneath = walk.length > walk.folder_end ?
				    walk.done + walk.folder_end + 1 :
				    ".";
	return resolved->dir < 0 ? resolved->dir : 0;
}

int ptxio_resolve(const struct ptxio_folders *folders, int base,
		  const char *path, unsigned int use,
		  struct ptxio_resolved *resolved)
{
	if (folders->count)
		return confine(folders, base, path, use, resolved);
	resolved->dir = base;
	resolved->owns_dir = false;
	resolved->name = path;
	resolved->no_follow = use & PTXIO_FOLLOWS ? 0 : AT_SYMLINK_NOFOLLOW;
	resolved->folder = NULL;
	return 0;
}

/* Splits the path in @resolved->text, which is relative to @resolved->dir. */
static int enter_parent(struct ptxio_resolved *resolved)
{
	char *slash = strrchr(resolved->text, '/');
	const char *parent = slash == resolved->text ? "/" : resolved->text;
	int dir;

	resolved->name = slash ? slash + 1 : resolved->text;
	if (slash && !slash[1])
		return -EISDIR;
	if (slash)
		*slash = '\0';
	dir = openat(resolved->dir, slash ? parent : ".", PTXIO_FOLDER_FLAGS);
	if (dir < 0)
		return -errno;
	ptxio_resolved_release(resolved);
	resolved->dir = dir;
	resolved->owns_dir = true;
	return 0;
}

static int follow_last_links(struct ptxio_resolved *resolved)
{
	for (int links = 0; links <= MAX_LINKS; links++) {
		char target[PTXIO_PATH_MAX] = "";
		int status = enter_parent(resolved);
		struct statfs system;

		if (status < 0)
			return status;
		if (readlinkat(resolved->dir, resolved->name, target,
			       sizeof(target) - 1) < 0)
			return errno == EINVAL || errno == ENOENT ? 0 : -errno;
		if (fstatfs(resolved->dir, &system) < 0)
			return -errno;
		/* Replacing what /dev/stdout leads to would lose the output. */
		if (system.f_type == PROC_SUPER_MAGIC)
			return -ENOTSUP;
		memcpy(resolved->text, target, sizeof(target));
	}
	return -ELOOP;
}

int ptxio_resolve_to_replace(const struct ptxio_folders *folders, int base,
			     const char *path, struct ptxio_resolved *resolved)
{
	int status;

	if (folders->count)
		return confine(folders, base, path,
			       PTXIO_FOLLOWS | PTXIO_CHANGES, resolved);
	*resolved = (struct ptxio_resolved){ .dir = base,
					     .no_follow = AT_SYMLINK_NOFOLLOW };
	(void)snprintf(resolved->text, sizeof(resolved->text), "%s", path);
	status = *path ? follow_last_links(resolved) : -ENOENT;
	if (status < 0)
		ptxio_resolved_release(resolved);
	return status;
}

int ptxio_resolved_open(const struct ptxio_resolved *resolved, int flags,
			mode_t mode)
{
	if (resolved->folder)
		return ptxio_open_beneath(resolved->folder->fd,
					  resolved->beneath, flags, mode);
	return (int)ptxio_result(TEMP_FAILURE_RETRY(
		openat(resolved->dir, resolved->name, flags, mode)));
}

void ptxio_resolved_release(const struct ptxio_resolved *resolved)
{
	if (resolved->owns_dir)
		close(resolved->dir);
}

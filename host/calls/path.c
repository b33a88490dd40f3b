/* Calls that take a path. Each reaches it through a place, and no other way. */
#include <fcntl.h>
#include <unistd.h>

#include "host/paths/place.h"
#include "host/server/server.h"
#include "host/server/translate.h"

#define MODE_BITS 07777

/* Finds where the call's string number @index leads. */
static int find(const struct ptxio_call *call, int index, unsigned int use,
		struct ptxio_place *place)
{
	return ptxio_place_find(&call->server->folders, call->strings[index],
				use, place);
}

/* Releases @place after a system call, and returns that call's outcome. */
static int64_t finish(const struct ptxio_place *place, int64_t result)
{
	result = ptxio_result(result);
	ptxio_place_release(place);
	return result;
}

static int stat_place(const struct ptxio_place *place, struct stat *status)
{
	return fstatat(place->dir, place->name, status, place->no_follow);
}

/* Whether an open without O_NONBLOCK would have waited instead of failing. */
static bool open_would_wait(const struct ptxio_place *place, int error)
{
	struct stat status;

	return error == EAGAIN ||
	       (error == ENXIO && stat_place(place, &status) == 0 &&
		S_ISFIFO(status.st_mode));
}

static unsigned int use_of_open(int flags)
{
	bool exclusive = (flags & O_CREAT) && (flags & O_EXCL);
	/* Linux truncates even under O_RDONLY. */
	bool changes = (flags & O_ACCMODE) != O_RDONLY ||
		       (flags & (O_CREAT | O_TRUNC));

	return ((flags & O_NOFOLLOW) || exclusive ? 0 : PTXIO_FOLLOWS) |
	       (changes ? PTXIO_CHANGES : 0);
}

static int open_path(struct ptxio_call *call, int flags, mode_t mode)
{
	struct ptxio_place place;
	int fd = find(call, 0, use_of_open(flags), &place);

	if (fd < 0)
		return fd;
	fd = ptxio_place_open(&place, flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
			      mode);
	if (fd < 0 && !(flags & O_NONBLOCK) && open_would_wait(&place, -fd))
		fd = (int)ptxio_call_not_yet(call);
	ptxio_place_release(&place);
	return fd;
}

int64_t ptxio_serve_open(struct ptxio_call *call,
			 const struct ptxio_open_args *args)
{
	struct ptxio_descriptors *table = &call->server->descriptors;
	int flags = ptxio_host_open_flags(args->flags);
	/* The number comes first, so that EMFILE creates nothing. */
	int fd = flags < 0 ? flags : ptxio_descriptors_reserve(table, 0);
	struct ptxio_file *file;
	int status;

	if (fd < 0)
		return fd;
	status = open_path(call, flags, args->mode & MODE_BITS);
	if (status >= 0)
		status = ptxio_file_adopt(status, &file);
	if (status < 0)
		return status;
	file->nonblocking = flags & O_NONBLOCK;
	return ptxio_descriptors_put(table, fd, file, flags & O_CLOEXEC);
}

static int64_t stat_path(struct ptxio_call *call, unsigned int use)
{
	struct ptxio_place place;
	struct stat status;
	int64_t result = find(call, 0, use, &place);

	if (result == 0)
		result = finish(&place, stat_place(&place, &status));
	return result < 0 ? result : ptxio_call_return_stat(call, &status);
}

int64_t ptxio_serve_stat(struct ptxio_call *call,
			 const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return stat_path(call, PTXIO_FOLLOWS);
}

int64_t ptxio_serve_lstat(struct ptxio_call *call,
			  const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return stat_path(call, 0);
}

int64_t ptxio_serve_access(struct ptxio_call *call,
			   const struct ptxio_mode_args *args)
{
	int mode = ptxio_host_permissions(args->mode);
	unsigned int use = PTXIO_FOLLOWS | (mode & W_OK ? PTXIO_CHANGES : 0);
	struct ptxio_place place;
	int status = mode < 0 ? mode : find(call, 0, use, &place);

	if (status < 0)
		return status;
	return finish(&place,
		      faccessat(place.dir, place.name, mode, place.no_follow));
}

int64_t ptxio_serve_chmod(struct ptxio_call *call,
			  const struct ptxio_mode_args *args)
{
	struct ptxio_place place;
	int status = find(call, 0, PTXIO_FOLLOWS | PTXIO_CHANGES, &place);

	if (status < 0)
		return status;
	return finish(&place,
		      fchmodat(place.dir, place.name, args->mode & MODE_BITS,
			       place.no_follow));
}

static int64_t remove_entry(const struct ptxio_call *call, int flags)
{
	struct ptxio_place place;
	int status = find(call, 0, PTXIO_EDITS_ENTRY, &place);

	if (status < 0)
		return status;
	return finish(&place, unlinkat(place.dir, place.name, flags));
}

int64_t ptxio_serve_unlink(struct ptxio_call *call,
			   const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return remove_entry(call, 0);
}

int64_t ptxio_serve_rmdir(struct ptxio_call *call,
			  const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return remove_entry(call, AT_REMOVEDIR);
}

/* Moving the folder above a read-only one would make way for a forgery. */
static bool holds_allowed_folder(const struct ptxio_call *call,
				 const struct ptxio_place *place)
{
	struct stat status;

	return place->folder && stat_place(place, &status) == 0 &&
	       S_ISDIR(status.st_mode) &&
	       ptxio_folders_any_below(&call->server->folders, &status);
}

int64_t ptxio_serve_rename(struct ptxio_call *call,
			   const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	struct ptxio_place from, to;
	int64_t result = find(call, 0, PTXIO_EDITS_ENTRY, &from);

	if (result < 0)
		return result;
	result = holds_allowed_folder(call, &from) ?
			 -EBUSY :
			 find(call, 1, PTXIO_EDITS_ENTRY, &to);
	if (result == 0)
		result = finish(&to,
				renameat(from.dir, from.name, to.dir, to.name));
	ptxio_place_release(&from);
	return result;
}

/* A second name for a read-only file would let it be written. */
int64_t ptxio_serve_link(struct ptxio_call *call,
			 const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	struct ptxio_place from, to;
	int64_t result = find(call, 0, PTXIO_CHANGES, &from);

	if (result < 0)
		return result;
	result = find(call, 1, PTXIO_EDITS_ENTRY, &to);
	if (result == 0)
		result = finish(
			&to, linkat(from.dir, from.name, to.dir, to.name, 0));
	ptxio_place_release(&from);
	return result;
}

int64_t ptxio_serve_symlink(struct ptxio_call *call,
			    const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	struct ptxio_place place;
	int status = find(call, 1, PTXIO_EDITS_ENTRY, &place);

	if (status < 0)
		return status;
	return finish(&place,
		      symlinkat(call->strings[0], place.dir, place.name));
}

int64_t ptxio_serve_readlink(struct ptxio_call *call,
			     const struct ptxio_window_args *args)
{
	char target[PTXIO_PATH_MAX];
	struct ptxio_place place;
	int64_t length = find(call, 0, 0, &place);

	if (length == 0)
		length = finish(&place, readlinkat(place.dir, place.name,
						   target, sizeof(target)));
	return length < 0 ? length :
			    ptxio_call_return_text(call, args, target, length);
}

int64_t ptxio_serve_mkdir(struct ptxio_call *call,
			  const struct ptxio_mode_args *args)
{
	struct ptxio_place place;
	int status = find(call, 0, PTXIO_EDITS_ENTRY, &place);

	if (status < 0)
		return status;
	return finish(&place,
		      mkdirat(place.dir, place.name, args->mode & MODE_BITS));
}

/* Calls that make, move and remove the names in a folder. */
#include "host/core/calls/path.h"

#include "host/core/calls/handlers.h"

int64_t ptxio_serve_unlinkat(struct ptxio_call *call,
			     const struct ptxio_unlinkat_args *args)
{
	struct ptxio_resolved path;
	int status = args->flags & ~PTXIO_AT_REMOVEDIR ?
			     -EINVAL :
			     ptxio_path_find(call, args->dir, 0,
					     PTXIO_EDITS_ENTRY, &path);

	if (status < 0)
		return status;
	return ptxio_path_finish(
		&path,
		unlinkat(path.dir, path.name, args->flags ? AT_REMOVEDIR : 0));
}

int64_t ptxio_serve_unlink(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	return ptxio_serve_unlinkat(
		call, &(struct ptxio_unlinkat_args){ PTXIO_AT_FDCWD, 0 });
}

int64_t ptxio_serve_rmdir(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	return ptxio_serve_unlinkat(
		call, &(struct ptxio_unlinkat_args){ PTXIO_AT_FDCWD,
						     PTXIO_AT_REMOVEDIR });
}

/* With its parent moved away, a read-only folder's path could be made anew. */
static bool holds_allowed_folder(const struct ptxio_call *call,
				 const struct ptxio_resolved *path)
{
	struct stat status;

	return path->folder && ptxio_path_stat(path, &status) == 0 &&
	       S_ISDIR(status.st_mode) &&
	       ptxio_folders_any_below(&call->core->process->folders, &status);
}

int64_t ptxio_serve_renameat(struct ptxio_call *call,
			     const struct ptxio_renameat_args *args)
{
	struct ptxio_resolved from, to;
	int64_t result = ptxio_path_find(call, args->from_dir, 0,
					 PTXIO_EDITS_ENTRY, &from);

	if (result < 0)
		return result;
	result = holds_allowed_folder(call, &from) ?
			 -EBUSY :
			 ptxio_path_find(call, args->to_dir, 1,
					 PTXIO_EDITS_ENTRY, &to);
	if (result == 0)
		result = ptxio_path_finish(
			&to, renameat(from.dir, from.name, to.dir, to.name));
	ptxio_resolved_release(&from);
	return result;
}

int64_t ptxio_serve_rename(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	return ptxio_serve_renameat(
		call, &(struct ptxio_renameat_args){ PTXIO_AT_FDCWD,
						     PTXIO_AT_FDCWD });
}

/* A second name for a read-only file would let it be written. */
int64_t ptxio_serve_linkat(struct ptxio_call *call,
			   const struct ptxio_linkat_args *args)
{
	unsigned int use = PTXIO_CHANGES | (args->flags ? PTXIO_FOLLOWS : 0);
	struct ptxio_resolved from, to;
	int64_t result =
		args->flags & ~PTXIO_AT_SYMLINK_FOLLOW ?
			-EINVAL :
			ptxio_path_find(call, args->from_dir, 0, use, &from);

	if (result < 0)
		return result;
	result = ptxio_path_find(call, args->to_dir, 1, PTXIO_EDITS_ENTRY, &to);
	if (result == 0)
		result = ptxio_path_finish(
			&to, linkat(from.dir, from.name, to.dir, to.name,
				    from.no_follow ? 0 : AT_SYMLINK_FOLLOW));
	ptxio_resolved_release(&from);
	return result;
}

int64_t ptxio_serve_link(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	return ptxio_serve_linkat(
		call, &(struct ptxio_linkat_args){ PTXIO_AT_FDCWD,
						   PTXIO_AT_FDCWD, 0 });
}

int64_t ptxio_serve_symlinkat(struct ptxio_call *call,
			      const struct ptxio_symlinkat_args *args)
{
	struct ptxio_resolved path;
	int status =
		ptxio_path_find(call, args->dir, 1, PTXIO_EDITS_ENTRY, &path);

	if (status < 0)
		return status;
	return ptxio_path_finish(
		&path, symlinkat(call->strings[0], path.dir, path.name));
}

int64_t ptxio_serve_symlink(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	return ptxio_serve_symlinkat(
		call, &(struct ptxio_symlinkat_args){ PTXIO_AT_FDCWD });
}

int64_t ptxio_serve_readlinkat(struct ptxio_call *call,
			       const struct ptxio_window_at_args *args)
{
	char target[PTXIO_PATH_MAX];
	struct ptxio_resolved path;
	int64_t length = ptxio_path_find(call, args->dir, 0, 0, &path);

	if (length == 0)
		length = ptxio_path_finish(&path,
					   readlinkat(path.dir, path.name,
						      target, sizeof(target)));
	return length < 0 ? length :
			    ptxio_call_return_text(call, &args->window, target,
						   length);
}

int64_t ptxio_serve_readlink(struct ptxio_call *call,
			     const struct ptxio_window_args *args)
{
	return ptxio_serve_readlinkat(
		call, &(struct ptxio_window_at_args){ *args, PTXIO_AT_FDCWD });
}

static int64_t make(struct ptxio_call *call, int dir, mode_t mode,
		    int (*system_call)(int, const char *, mode_t))
{
	const struct ptxio_process *process = call->core->process;
	struct ptxio_resolved path;
	int result = ptxio_path_find(call, dir, 0, PTXIO_EDITS_ENTRY, &path);

	if (result < 0)
		return result;
	result = system_call(path.dir, path.name,
			     ptxio_process_mode(process, mode));
	if (result == 0)
		ptxio_process_unmask(process, path.dir, path.name, mode);
	return ptxio_path_finish(&path, result);
}

int64_t ptxio_serve_mkdirat(struct ptxio_call *call,
			    const struct ptxio_mkdirat_args *args)
{
	return make(call, args->dir, args->mode, mkdirat);
}

int64_t ptxio_serve_mkdir(struct ptxio_call *call,
			  const struct ptxio_mode_args *args)
{
	return make(call, PTXIO_AT_FDCWD, args->mode, mkdirat);
}

int64_t ptxio_serve_mkfifoat(struct ptxio_call *call,
			     const struct ptxio_mkfifoat_args *args)
{
	return make(call, args->dir, args->mode, mkfifoat);
}

int64_t ptxio_serve_mkfifo(struct ptxio_call *call,
			   const struct ptxio_mode_args *args)
{
	return make(call, PTXIO_AT_FDCWD, args->mode, mkfifoat);
}

/* Calls that change a file's mode, owner, times or length. */
#include <ptxio/host.h>

#include "host/core/calls/handlers.h"
#include "host/core/calls/path.h"
#include "host/core/translate.h"

/*
 * The host's descriptor, or an error. The kernel allows these changes through
 * any descriptor, so confinement goes by the folder that it was opened in.
 */
static int changeable(struct ptxio_call *call, int fd)
{
	const struct ptxio_file *file = ptxio_call_file(call, fd);

	if (!file)
		return -EBADF;
	if (!call->core->process->folders.count ||
	    file->rights == PTXIO_READ_WRITE)
		return file->fd;
	return file->rights == PTXIO_READ_ONLY ? -EROFS : -EACCES;
}

int64_t ptxio_serve_fchmod(struct ptxio_call *call,
			   const struct ptxio_fchmod_args *args)
{
	int fd = changeable(call, args->fd);

	return fd < 0 ? fd : ptxio_result(fchmod(fd, args->mode & ALLPERMS));
}

int64_t ptxio_serve_fchmodat(struct ptxio_call *call,
			     const struct ptxio_fchmodat_args *args)
{
	struct ptxio_resolved path;
	int status = ptxio_path_find_by_flags(call, args->dir, args->flags,
					      PTXIO_CHANGES, &path);

	if (status < 0)
		return status;
	return ptxio_path_finish(&path, fchmodat(path.dir, path.name,
						 args->mode & ALLPERMS,
						 path.no_follow));
}

int64_t ptxio_serve_chmod(struct ptxio_call *call,
			  const struct ptxio_mode_args *args)
{
	return ptxio_serve_fchmodat(
		call,
		&(struct ptxio_fchmodat_args){ PTXIO_AT_FDCWD, args->mode, 0 });
}

int64_t ptxio_serve_fchown(struct ptxio_call *call,
			   const struct ptxio_fchown_args *args)
{
	int fd = changeable(call, args->fd);

	return fd < 0 ? fd : ptxio_result(fchown(fd, args->user, args->group));
}

int64_t ptxio_serve_fchownat(struct ptxio_call *call,
			     const struct ptxio_fchownat_args *args)
{
	struct ptxio_resolved path;
	int status = ptxio_path_find_by_flags(call, args->dir, args->flags,
					      PTXIO_CHANGES, &path);

	if (status < 0)
		return status;
	return ptxio_path_finish(&path,
				 fchownat(path.dir, path.name, args->user,
					  args->group, path.no_follow));
}

int64_t ptxio_serve_chown(struct ptxio_call *call,
			  const struct ptxio_chown_args *args)
{
	return ptxio_serve_fchownat(
		call, &(struct ptxio_fchownat_args){ PTXIO_AT_FDCWD, args->user,
						     args->group, 0 });
}

int64_t ptxio_serve_lchown(struct ptxio_call *call,
			   const struct ptxio_lchown_args *args)
{
	return ptxio_serve_fchownat(call, &(struct ptxio_fchownat_args){
						  PTXIO_AT_FDCWD, args->user,
						  args->group,
						  PTXIO_AT_SYMLINK_NOFOLLOW });
}

int64_t ptxio_serve_futimens(struct ptxio_call *call,
			     const struct ptxio_fd_args *args)
{
	struct timespec times[2];
	int fd = ptxio_host_times(call->rest, call->rest_size, times);

	if (fd == 0)
		fd = changeable(call, args->fd);
	return fd < 0 ? fd : ptxio_result(futimens(fd, times));
}

int64_t ptxio_serve_utimensat(struct ptxio_call *call,
			      const struct ptxio_utimensat_args *args)
{
	struct ptxio_resolved path;
	struct timespec times[2];
	int status = ptxio_host_times(call->rest, call->rest_size, times);

	if (status < 0)
		return status;
	status = ptxio_path_find_by_flags(call, args->dir, args->flags,
					  PTXIO_CHANGES, &path);
	if (status < 0)
		return status;
	return ptxio_path_finish(
		&path, utimensat(path.dir, path.name, times, path.no_follow));
}

int64_t ptxio_serve_ftruncate(struct ptxio_call *call,
			      const struct ptxio_ftruncate_args *args)
{
	const struct ptxio_file *file = ptxio_call_file(call, args->fd);

	if (args->length < 0 || !file)
		return args->length < 0 ? -EINVAL : -EBADF;
	return ptxio_result(
		TEMP_FAILURE_RETRY(ftruncate(file->fd, args->length)));
}

/* There is no truncateat, and opening a FIFO or a device would have effects. */
int64_t ptxio_serve_truncate(struct ptxio_call *call,
			     const struct ptxio_truncate_args *args)
{
	char path[PTXIO_FD_PATH_SIZE];
	int fd = args->length < 0 ?
			 -EINVAL :
			 ptxio_path_open(call, PTXIO_FOLLOWS | PTXIO_CHANGES,
					 O_PATH);
	int64_t result;

	if (fd < 0)
		return fd;
	result = ptxio_result(TEMP_FAILURE_RETRY(
		truncate(ptxio_fd_path(path, fd), args->length)));
	close(fd);
	return result;
}

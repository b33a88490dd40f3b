/* Calls that take a path. */
#include <fcntl.h>
#include <unistd.h>

#include "host/server/server.h"
#include "host/server/translate.h"

#define MODE_BITS 07777

/* Whether an open without O_NONBLOCK would have waited instead of failing. */
static bool open_would_wait(const char *path, int error)
{
	struct stat status;

	return error == EAGAIN || (error == ENXIO && stat(path, &status) == 0 &&
				   S_ISFIFO(status.st_mode));
}

int64_t ptxio_serve_open(struct ptxio_call *call,
			 const struct ptxio_open_args *args)
{
	struct ptxio_descriptors *table = &call->server->descriptors;
	int flags = ptxio_host_open_flags(args->flags);
	/* The number comes first, so that EMFILE creates and truncates nothing.
	 */
	int fd = flags < 0 ? flags : ptxio_descriptors_reserve(table, 0);
	struct ptxio_file *file;
	int status;

	if (fd < 0)
		return fd;
	status = (int)ptxio_result(TEMP_FAILURE_RETRY(open(
		call->strings[0], flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
		args->mode & MODE_BITS)));
	if (status < 0 && !(flags & O_NONBLOCK) &&
	    open_would_wait(call->strings[0], -status))
		return ptxio_call_not_yet(call);
	if (status < 0 || (status = ptxio_file_adopt(status, &file)) < 0)
		return status;
	file->nonblocking = flags & O_NONBLOCK;
	return ptxio_descriptors_put(table, fd, file, flags & O_CLOEXEC);
}

static int64_t stat_path(struct ptxio_call *call, int flags)
{
	struct stat status;

	if (fstatat(AT_FDCWD, call->strings[0], &status, flags) < 0)
		return -errno;
	return ptxio_call_return_stat(call, &status);
}

int64_t ptxio_serve_stat(struct ptxio_call *call,
			 const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return stat_path(call, 0);
}

int64_t ptxio_serve_lstat(struct ptxio_call *call,
			  const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return stat_path(call, AT_SYMLINK_NOFOLLOW);
}

int64_t ptxio_serve_access(struct ptxio_call *call,
			   const struct ptxio_mode_args *args)
{
	int mode = ptxio_host_permissions(args->mode);

	return mode < 0 ? mode : ptxio_result(access(call->strings[0], mode));
}

int64_t ptxio_serve_chmod(struct ptxio_call *call,
			  const struct ptxio_mode_args *args)
{
	return ptxio_result(chmod(call->strings[0], args->mode & MODE_BITS));
}

int64_t ptxio_serve_unlink(struct ptxio_call *call,
			   const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return ptxio_result(unlink(call->strings[0]));
}

int64_t ptxio_serve_rename(struct ptxio_call *call,
			   const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return ptxio_result(rename(call->strings[0], call->strings[1]));
}

int64_t ptxio_serve_link(struct ptxio_call *call,
			 const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return ptxio_result(link(call->strings[0], call->strings[1]));
}

int64_t ptxio_serve_symlink(struct ptxio_call *call,
			    const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return ptxio_result(symlink(call->strings[0], call->strings[1]));
}

int64_t ptxio_serve_readlink(struct ptxio_call *call,
			     const struct ptxio_window_args *args)
{
	char target[PTXIO_PATH_MAX];
	ssize_t length = readlink(call->strings[0], target, sizeof(target));

	return length < 0 ? -errno :
			    ptxio_call_return_text(call, args, target, length);
}

int64_t ptxio_serve_mkdir(struct ptxio_call *call,
			  const struct ptxio_mode_args *args)
{
	return ptxio_result(mkdir(call->strings[0], args->mode & MODE_BITS));
}

int64_t ptxio_serve_rmdir(struct ptxio_call *call,
			  const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	return ptxio_result(rmdir(call->strings[0]));
}

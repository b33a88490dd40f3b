/* Calls that ask about a file or its file system. */
#include "host/core/calls/handlers.h"
#include "host/core/calls/path.h"
#include "host/core/translate.h"

static int64_t return_stat(struct ptxio_call *call, const struct stat *status)
{
	struct ptxio_stat wire = ptxio_wire_stat(status);

	return ptxio_call_return_record(call, &wire, sizeof(wire));
}

int64_t ptxio_serve_fstat(struct ptxio_call *call,
			  const struct ptxio_fd_args *args)
{
	const struct ptxio_file *file = ptxio_call_file(call, args->fd);
	struct stat status;

	if (!file)
		return -EBADF;
	return fstat(file->fd, &status) < 0 ? -errno :
					      return_stat(call, &status);
}

int64_t ptxio_serve_fstatat(struct ptxio_call *call,
			    const struct ptxio_fstatat_args *args)
{
	struct ptxio_resolved path;
	struct stat status;
	int64_t result = ptxio_path_find_by_flags(call, args->dir, args->flags,
						  0, &path);

	if (result == 0)
		result = ptxio_path_finish(&path,
					   ptxio_path_stat(&path, &status));
	return result < 0 ? result : return_stat(call, &status);
}

int64_t ptxio_serve_stat(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	return ptxio_serve_fstatat(
		call, &(struct ptxio_fstatat_args){ PTXIO_AT_FDCWD, 0 });
}

int64_t ptxio_serve_lstat(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	return ptxio_serve_fstatat(
		call, &(struct ptxio_fstatat_args){
			      PTXIO_AT_FDCWD, PTXIO_AT_SYMLINK_NOFOLLOW });
}

int64_t ptxio_serve_faccessat(struct ptxio_call *call,
			      const struct ptxio_faccessat_args *args)
{
	int mode = ptxio_host_permissions(args->mode);
	int effective = args->flags & PTXIO_AT_EACCESS ? AT_EACCESS : 0;
	struct ptxio_resolved path;
	int status = mode;

	if (mode >= 0)
		status = ptxio_path_find_by_flags(
			call, args->dir, args->flags & ~PTXIO_AT_EACCESS,
			mode & W_OK ? PTXIO_CHANGES : 0, &path);
	if (status < 0)
		return status;
	return ptxio_path_finish(&path, faccessat(path.dir, path.name, mode,
						  path.no_follow | effective));
}

int64_t ptxio_serve_access(struct ptxio_call *call,
			   const struct ptxio_mode_args *args)
{
	return ptxio_serve_faccessat(
		call, &(struct ptxio_faccessat_args){ PTXIO_AT_FDCWD,
						      args->mode, 0 });
}

static int64_t return_statvfs(struct ptxio_call *call, int fd)
{
	struct ptxio_statvfs wire;
	struct statvfs status;

	if (fstatvfs(fd, &status) < 0)
		return -errno;
	wire = ptxio_wire_statvfs(&status);
	return ptxio_call_return_record(call, &wire, sizeof(wire));
}

int64_t ptxio_serve_fstatvfs(struct ptxio_call *call,
			     const struct ptxio_fd_args *args)
{
	const struct ptxio_file *file = ptxio_call_file(call, args->fd);

	return file ? return_statvfs(call, file->fd) : -EBADF;
}

int64_t ptxio_serve_statvfs(struct ptxio_call *call, PTXIO_NO_ARGS)
{
	int fd = ptxio_path_open(call, PTXIO_FOLLOWS, O_PATH);
	int64_t result;

	if (fd < 0)
		return fd;
	result = return_statvfs(call, fd);
	close(fd);
	return result;
}

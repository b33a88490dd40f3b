/* open and openat. */
#include <ptxio/host.h>

#include "host/core/calls/handlers.h"
#include "host/core/calls/path.h"
#include "host/core/translate.h"

/* The host's descriptor never blocks, and never becomes its terminal. */
#define HOST_FLAGS (O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

static unsigned int use_of_open(int flags)
{
	bool exclusive = (flags & O_CREAT) && (flags & O_EXCL);
	/* Linux truncates even under O_RDONLY. */
	bool changes = (flags & O_ACCMODE) != O_RDONLY ||
		       (flags & (O_CREAT | O_TRUNC));

	return ((flags & O_NOFOLLOW) || exclusive ? 0 : PTXIO_FOLLOWS) |
	       (changes ? PTXIO_CHANGES : 0);
}

/*
 * Opening a standard stream anew, as Linux does, would truncate or overwrite
 * what has been written to it. Only reading a file needs an offset of its own.
 */
static bool can_share(const struct ptxio_process *process,
		      const struct ptxio_file *stream, int flags)
{
	int mode = stream->host_flags & O_ACCMODE;

	if (!(use_of_open(flags) & PTXIO_FOLLOWS) || (flags & O_DIRECTORY))
		return false;
	if ((flags & O_ACCMODE) != O_RDONLY)
		return mode != O_RDONLY;
	return mode != O_WRONLY &&
	       (!S_ISREG(stream->type) || process->folders.count);
}

static int share(const struct ptxio_file *stream, int flags,
		 struct ptxio_file **file)
{
	int status = ptxio_file_share(stream->fd, file);

	if (status == 0) {
		(*file)->callback_stream = stream->callback_stream;
		(*file)->host_stream = stream->host_stream;
		(*file)->rights = stream->rights;
		(*file)->borrows_flags = true;
	}
	if (status == 0 && (flags & O_APPEND) && S_ISREG(stream->type))
		lseek(stream->fd, 0, SEEK_END);
	return status;
}

/* Waits for a FIFO's reader or a lease's end, and stays with that file. */
static int put_off(struct ptxio_call *call, const struct ptxio_resolved *path,
		   int error)
{
	struct stat status;
	int fd;

	if (error != -EAGAIN &&
	    (error != -ENXIO || ptxio_path_stat(path, &status) < 0 ||
	     !S_ISFIFO(status.st_mode)))
		return error;
	/* Without marks, two kernels' calls could be taken for each other. */
	if (!call->file && (call->request.caller.marks & PTXIO_MARK_LAUNCH) &&
	    (fd = ptxio_resolved_open(path, O_PATH | O_CLOEXEC, 0)) >= 0)
		ptxio_file_adopt(fd, &call->file);
	return (int)ptxio_call_not_yet(call);
}

/* Opens, and if that creates the file, undoes the application's umask. */
static int create(const struct ptxio_process *process,
		  const struct ptxio_resolved *path, int flags, mode_t mode)
{
	mode_t masked = ptxio_process_mode(process, mode);
	struct stat status;
	bool is_new;
	int fd;

	if (process->mask < 0 || !(flags & O_CREAT))
		return ptxio_resolved_open(path, flags, masked);
	fd = ptxio_resolved_open(path, flags | O_EXCL, masked);
	is_new = fd >= 0;
	if (fd < 0 && !(flags & O_EXCL)) {
		/* O_EXCL does not follow a link, even one that leads nowhere.
		 */
		is_new = ptxio_path_stat(path, &status) < 0 && errno == ENOENT;
		fd = ptxio_resolved_open(path, flags, masked);
	}
	if (fd >= 0 && is_new)
		ptxio_process_unmask(process, fd, NULL, mode);
	return fd;
}

static int find(struct ptxio_call *call, const struct ptxio_openat_args *args,
		int *flags, struct ptxio_resolved *path)
{
	if (!call->file)
		return ptxio_path_find(call, args->dir, 0, use_of_open(*flags),
				       path);
	/* The device may have sent other flags this time. */
	if (call->file->rights == PTXIO_READ_ONLY &&
	    (use_of_open(*flags) & PTXIO_CHANGES))
		return -EROFS;
	*flags &= ~(O_CREAT | O_NOFOLLOW);
	*path = (struct ptxio_resolved){ .dir = AT_FDCWD };
	path->name = ptxio_fd_path(path->text, call->file->fd);
	return 0;
}

static int open_path(struct ptxio_call *call,
		     const struct ptxio_openat_args *args, int flags,
		     struct ptxio_file **file)
{
	struct ptxio_resolved path;
	int fd = find(call, args, &flags, &path), rights;

	if (fd < 0)
		return fd;
	rights = call->file ? call->file->rights : 0;
	if (path.folder)
		rights = path.folder->writable ? PTXIO_READ_WRITE :
						 PTXIO_READ_ONLY;
	fd = create(call->core->process, &path, flags | HOST_FLAGS, args->mode);
	if (fd < 0 && !(flags & O_NONBLOCK))
		fd = put_off(call, &path, fd);
	ptxio_resolved_release(&path);
	if (call->file)
		call->file->rights = rights;
	if (fd >= 0 && (fd = ptxio_file_adopt(fd, file)) == 0)
		(*file)->rights = rights;
	return fd;
}

int64_t ptxio_serve_openat(struct ptxio_call *call,
			   const struct ptxio_openat_args *args)
{
	struct ptxio_process *process = call->core->process;
	struct ptxio_descriptors *table = &process->descriptors;
	const struct ptxio_file *stream = ptxio_file_at(
		table, ptxio_standard_stream_named(call->strings[0]));
	int flags = ptxio_host_open_flags(args->flags);
	/* The number comes first, so that EMFILE creates nothing. */
	int fd = flags < 0 ? flags : ptxio_descriptors_reserve(table, 0);
	struct ptxio_file *file = NULL;
	int status;

	if (fd < 0)
		return fd;
	status = stream && can_share(process, stream, flags) ?
			 share(stream, flags, &file) :
			 open_path(call, args, flags, &file);
	if (!file)
		return status;
	file->nonblocking = flags & O_NONBLOCK;
	return ptxio_descriptors_put(table, fd, file, flags & O_CLOEXEC);
}

int64_t ptxio_serve_open(struct ptxio_call *call,
			 const struct ptxio_open_args *args)
{
	return ptxio_serve_openat(
		call, &(struct ptxio_openat_args){ PTXIO_AT_FDCWD, args->flags,
						   args->mode });
}

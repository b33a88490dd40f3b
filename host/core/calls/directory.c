/* Lists a folder. To open and close one takes no call of its own. */
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "host/core/calls/handlers.h"

static int open_listing(struct ptxio_file *file)
{
	int copy = fcntl(file->fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	int status;

	if (copy < 0)
		return -errno;
	file->listing = fdopendir(copy);
	if (file->listing)
		return 0;
	status = -errno;
	close(copy);
	return status;
}

int64_t ptxio_serve_readdir(struct ptxio_call *call,
			    const struct ptxio_fd_args *args)
{
	struct ptxio_file *file = ptxio_call_file(call, args->fd);
	struct ptxio_dirent wire = { 0 };
	const struct dirent *entry;
	size_t length;
	int status;

	if (!file)
		return -EBADF;
	status = file->listing ? 0 : open_listing(file);
	if (!file->listing)
		return status;
	errno = 0;
	entry = readdir(file->listing);
	if (!entry)
		return -errno;
	length = strlen(entry->d_name);
	if (length >= sizeof(wire.name))
		return -ENAMETOOLONG;
	wire.ino = entry->d_ino;
	wire.type = entry->d_type;
	memcpy(wire.name, entry->d_name, length);
	ptxio_call_return_record(call, &wire, sizeof(wire));
	return 1;
}

#include "host/core/folders.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ptxio/wire/records.h>

#include "host/core/file.h"

int ptxio_open_beneath(int folder, const char *path, int flags, mode_t mode)
{
	struct open_how how = {
		.flags = flags,
		.mode = flags & O_CREAT ? mode : 0,
		.resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS,
	};

	return (int)ptxio_result(TEMP_FAILURE_RETRY(
		syscall(SYS_openat2, folder, path, &how, sizeof(how))));
}

void ptxio_folders_release(struct ptxio_folders *folders)
{
	for (size_t i = 0; i < folders->count; i++)
		close(folders->list[i].fd);
	free(folders->list);
}

const struct ptxio_folder *
ptxio_folders_find(const struct ptxio_folders *folders,
		   const struct stat *status)
{
	const struct ptxio_folder *found = NULL;

	/* Of two grants of one folder, the narrower holds. */
	for (size_t i = 0; i < folders->count; i++)
		if (folders->list[i].device == status->st_dev &&
		    folders->list[i].inode == status->st_ino &&
		    (!found || found->writable))
			found = &folders->list[i];
	return found;
}

static bool is_below(const struct ptxio_folder *folder, const struct stat *top)
{
	struct stat child = { .st_dev = folder->device,
			      .st_ino = folder->inode };
	char up[PTXIO_PATH_MAX] = "..";
	struct stat parent;

	for (char *end = up + 2; end + sizeof("/..") < up + sizeof(up) &&
				 fstatat(folder->fd, up, &parent, 0) == 0;
	     end = stpcpy(end, "/..")) {
		if (parent.st_dev == top->st_dev &&
		    parent.st_ino == top->st_ino)
			return true;
		if (parent.st_dev == child.st_dev &&
		    parent.st_ino == child.st_ino)
			break;
		child = parent;
	}
	return false;
}

bool ptxio_folders_any_below(const struct ptxio_folders *folders,
			     const struct stat *status)
{
	for (size_t i = 0; i < folders->count; i++)
		if (is_below(&folders->list[i], status))
			return true;
	return false;
}

/* Takes over @fd on success. */
static int add(struct ptxio_folders *folders, int fd, bool writable)
{
	struct ptxio_folder *list;
	struct stat status;

	if (fstat(fd, &status) < 0)
		return -errno;
	list = reallocarray(folders->list, folders->count + 1, sizeof(*list));
	if (!list)
		return -ENOMEM;
	folders->list = list;
	list[folders->count++] =
		(struct ptxio_folder){ fd, status.st_dev, status.st_ino,
				       writable };
	return 0;
}

int ptxio_folders_allow(struct ptxio_folders *folders, const char *path,
			bool writable, struct ptxio_error *error)
{
	int named = (int)ptxio_result(open(path, PTXIO_FOLDER_FLAGS));
	int fd = named, status;

	/* Opening it again finds out whether the kernel can confine. */
	if (named >= 0) {
		fd = ptxio_open_beneath(named, ".", PTXIO_FOLDER_FLAGS, 0);
		close(named);
	}
	if (named >= 0 && (fd == -ENOSYS || fd == -EPERM))
		return ptxio_fail(error, -ENOSYS,
				  "cannot confine device code: openat2 is "
				  "missing or forbidden here (it needs Linux "
				  "5.6, and old Valgrinds lack it)");
	status = fd < 0 ? fd : add(folders, fd, writable);
	if (status == 0)
		return 0;
	if (fd >= 0)
		close(fd);
	return ptxio_fail(error, status, "%s: %s", PTXIO_ESCAPED(path),
			  strerror(-status));
}

/*
 * The functions of <dirent.h>, for either C library. The unit that includes
 * this provides malloc, free and posix_result().
 */
#include <ptxio/bare/dirent.h>
#include <ptxio/device.h>

struct ptxio_directory {
	struct dirent entry;
	char spare[8]; /* for offload/dirent.c, whose entries are longer */
	int fd;
};

static DIR *directory_on(int fd)
{
	DIR *directory = malloc(sizeof(*directory));

	if (directory)
		directory->fd = fd;
	else
		posix_result(-PTXIO_ENOMEM);
	return directory;
}

DIR *opendir(const char *path)
{
	int fd = posix_result(ptxio_opendir(path));
	DIR *directory = fd < 0 ? NULL : directory_on(fd);

	if (!directory && fd >= 0)
		ptxio_closedir(fd);
	return directory;
}

DIR *fdopendir(int fd)
{
	struct ptxio_stat status;
	int result = ptxio_fstat(fd, &status);

	if (result == 0 && (status.mode & PTXIO_S_IFMT) != PTXIO_S_IFDIR)
		result = -PTXIO_ENOTDIR;
	return posix_result(result) < 0 ? NULL : directory_on(fd);
}

struct dirent *readdir(DIR *directory)
{
	struct dirent *entry = &directory->entry;
	int found = ptxio_readdir(directory->fd, (struct ptxio_dirent *)entry);

	return posix_result(found) > 0 ? entry : NULL;
}

void rewinddir(DIR *directory)
{
	ptxio_lseek(directory->fd, 0, PTXIO_SEEK_SET);
}

int dirfd(DIR *directory)
{
	return directory->fd;
}

int closedir(DIR *directory)
{
	int fd = directory ? directory->fd : -1;

	free(directory);
	return posix_result(ptxio_closedir(fd));
}

#include "nvptx-run/file_id.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* As many as Linux follows. */
#define MOST_LINKS 40

static size_t folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Creating a file through a dangling link creates the link's target. */
static int follow_dangling_links(char path[PATH_MAX])
{
	for (int links = 0; links < MOST_LINKS; links++) {
		char target[PATH_MAX];
		ssize_t length = readlink(path, target, sizeof(target));
		size_t start;

		if (length <= 0)
			return 0;
		start = target[0] == '/' ? 0 : folder_length(path);
		if (start + length >= PATH_MAX)
			return -ENAMETOOLONG;
		memcpy(path + start, target, length);
		path[start + length] = '\0';
	}
	return -ELOOP;
}

static int identify_folder(struct file_id *id)
{
	char folder[PATH_MAX] = "";
	size_t length = folder_length(id->path);

	if (!id->path[length])
		return -ENOENT;
	memcpy(folder, id->path, length);
	return stat(length ? folder : ".", &id->status) < 0 ? -errno : 0;
}

int identify_path(const char *path, struct file_id *id)
{
	size_t size = strlen(path) + 1;
	int status;

	if (size > sizeof(id->path))
		return -ENAMETOOLONG;
	memcpy(id->path, path, size);
	id->exists = stat(path, &id->status) == 0;
	if (id->exists)
		return 0;
	status = errno == ENOENT ? follow_dangling_links(id->path) : -errno;
	return status < 0 ? status : identify_folder(id);
}

static bool same_inode(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool same_file(const struct file_id *a, const struct file_id *b)
{
	return a->exists == b->exists && same_inode(&a->status, &b->status) &&
	       (a->exists || strcmp(a->path + folder_length(a->path),
				    b->path + folder_length(b->path)) == 0);
}

bool path_leads_to(const char *path, const struct file_id *id)
{
	struct file_id other = { 0 };

	return identify_path(path, &other) == 0 && same_file(id, &other);
}

bool descriptor_leads_to(int fd, const struct file_id *id)
{
	struct stat status;

	return id->exists && fstat(fd, &status) == 0 &&
	       same_inode(&status, &id->status);
}

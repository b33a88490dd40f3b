/* Tells whether two names lead to one file, even if it does not exist yet. */
#ifndef NVPTX_RUN_FILE_ID_H
#define NVPTX_RUN_FILE_ID_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

struct file_id {
	bool exists;
	/* Of the file or, if there is none, of the folder that it would be in.
	 */
	struct stat status;
	/* What to open: for a dangling link, the name that it leads to. */
	char path[PATH_MAX];
};

/* Return: 0, or -errno if @path neither exists nor has a folder to be in. */
int identify_path(const char *path, struct file_id *id);

bool same_file(const struct file_id *a, const struct file_id *b);
bool path_leads_to(const char *path, const struct file_id *id);
bool descriptor_leads_to(int fd, const struct file_id *id);

#endif

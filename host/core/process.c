#include "host/core/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ptxio/wire/flags.h>

void ptxio_process_init(struct ptxio_process *process)
{
	*process = (struct ptxio_process){ .working_folder = AT_FDCWD,
					   .mask = -1 };
	ptxio_descriptors_init(&process->descriptors);
}

void ptxio_process_release(struct ptxio_process *process)
{
	ptxio_descriptors_release(&process->descriptors);
	ptxio_folders_release(&process->folders);
	if (process->working_folder != AT_FDCWD)
		close(process->working_folder);
}

int ptxio_process_bind(struct ptxio_process *process, int device_fd,
		       int host_fd)
{
	struct ptxio_file *file = NULL;
	int status = ptxio_file_share(host_fd, &file);

	if (status == 0)
		status = ptxio_descriptors_put(&process->descriptors, device_fd,
					       file, false);
	return status < 0 ? status : 0;
}

int ptxio_process_inherit(struct ptxio_process *process, int first, int last)
{
	for (int fd = first; fd <= last; fd++) {
		int status = ptxio_process_bind(process, fd, fd);

		if (status == -EBADF)
			ptxio_descriptors_close(&process->descriptors, fd);
		else if (status < 0)
			return status;
	}
	return 0;
}

int ptxio_standard_stream_named(const char *path)
{
	static const char *const names[][3] = {
		{ "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0" },
		{ "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1" },
		{ "/dev/stderr", "/dev/fd/2", "/proc/self/fd/2" },
	};

	for (int i = 0; *path == '/' && i < 3 * 3; i++)
		if (strcmp(path, names[i / 3][i % 3]) == 0)
			return i / 3;
	return -1;
}

int ptxio_process_resolve(const struct ptxio_process *process, int dir,
			  const char *path, unsigned int use,
			  struct ptxio_resolved *resolved)
{
	int stream = ptxio_standard_stream_named(path);
	int base = process->working_folder;
	const struct ptxio_file *file;

	if (stream >= 0 && (use & PTXIO_FOLLOWS) && !process->folders.count) {
		file = ptxio_file_at(&process->descriptors, stream);
		if (!file)
			return -ENOENT;
		path = ptxio_fd_path(resolved->text, file->fd);
	}
	if (dir != PTXIO_AT_FDCWD && *path && *path != '/') {
		file = ptxio_file_at(&process->descriptors, dir);
		if (!file)
			return -EBADF;
		base = file->fd;
	}
	return ptxio_resolve(&process->folders, base, path, use, resolved);
}

/* umask() can only tell by changing it, which other threads would notice. */
static mode_t applications_mask(void)
{
	int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
	char text[512] = "";
	const char *line = NULL;
	mode_t mask;

	if (fd >= 0 && read(fd, text, sizeof(text) - 1) > 0)
		line = strstr(text, "\nUmask:");
	if (fd >= 0)
		close(fd);
	if (line)
		return strtoul(line + strlen("\nUmask:"), NULL, 8);
	mask = umask(S_IRWXG | S_IRWXO);
	umask(mask);
	return mask;
}

mode_t ptxio_process_set_mask(struct ptxio_process *process, mode_t mask)
{
	mode_t previous =
		process->mask < 0 ? applications_mask() : (mode_t)process->mask;

	process->mask = (int)(mask & ACCESSPERMS);
	return previous;
}

mode_t ptxio_process_mode(const struct ptxio_process *process, mode_t mode)
{
	return mode & ALLPERMS & ~(process->mask < 0 ? 0 : process->mask);
}

/* A failure leaves the file with fewer permissions, which exposes nothing. */
void ptxio_process_unmask(const struct ptxio_process *process, int dir,
			  const char *name, mode_t mode)
{
	mode_t wanted = ptxio_process_mode(process, mode) & ACCESSPERMS;
	mode_t taken = process->mask < 0 ? 0 : wanted & applications_mask();
	struct stat status;

	/* Any other mode than the mask explains comes from a default ACL. */
	if (!taken ||
	    fstatat(dir, name ? name : "", &status,
		    AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW) < 0 ||
	    (status.st_mode & ACCESSPERMS) != (wanted & ~taken))
		return;
	mode = (status.st_mode & ALLPERMS) | taken;
	if (name)
		fchmodat(dir, name, mode, AT_SYMLINK_NOFOLLOW);
	else
		fchmod(dir, mode);
}

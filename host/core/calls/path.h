/* How handlers reach a call's paths: through confinement, and no other way. */
#ifndef PTXIO_CORE_PATH_H
#define PTXIO_CORE_PATH_H

#include <unistd.h>

#include <ptxio/wire/flags.h>

#include "host/core/call.h"

/* Resolves the call's string number @index, from the device's folder @dir. */
static inline int ptxio_path_find(const struct ptxio_call *call, int dir,
				  int index, unsigned int use,
				  struct ptxio_resolved *path)
{
	return ptxio_process_resolve(call->core->process, dir,
				     call->strings[index], use, path);
}

/* The first string, for a call whose one flag is PTXIO_AT_SYMLINK_NOFOLLOW. */
static inline int ptxio_path_find_by_flags(const struct ptxio_call *call,
					   int dir, uint32_t flags,
					   unsigned int use,
					   struct ptxio_resolved *path)
{
	if (flags & ~PTXIO_AT_SYMLINK_NOFOLLOW)
		return -EINVAL;
	return ptxio_path_find(call, dir, 0, use | (flags ? 0 : PTXIO_FOLLOWS),
			       path);
}

/* Releases @path after a system call, and returns that call's outcome. */
static inline int64_t ptxio_path_finish(const struct ptxio_resolved *path,
					int64_t result)
{
	result = ptxio_result(result);
	ptxio_resolved_release(path);
	return result;
}

static inline int ptxio_path_stat(const struct ptxio_resolved *path,
				  struct stat *status)
{
	return fstatat(path->dir, path->name, status, path->no_follow);
}

/* Opens the call's first path, for the host's use. Returns that or an error. */
static inline int ptxio_path_open(const struct ptxio_call *call,
				  unsigned int use, int flags)
{
	struct ptxio_resolved path;
	int fd = ptxio_path_find(call, PTXIO_AT_FDCWD, 0, use, &path);

	if (fd < 0)
		return fd;
	fd = ptxio_resolved_open(&path, flags | O_CLOEXEC, 0);
	ptxio_resolved_release(&path);
	return fd;
}

#endif

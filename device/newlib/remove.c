/* newlib's remove only unlinks; POSIX's also takes an empty folder. */
#include "glue.h"

/* In another unit, so that a program's own is the one that is called. */
int unlink(const char *path);

int _remove_r(struct newlib_reent *reent, const char *path)
{
	(void)reent;
	if (!unlink(path))
		return 0;
	return *__errno() == PTXIO_EISDIR ? newlib_result(ptxio_rmdir(path)) :
					    -1;
}

int remove(const char *path)
{
	return _remove_r(_impure_ptr, path);
}

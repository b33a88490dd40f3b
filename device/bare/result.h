/* The one place where a negated error becomes errno. */
#ifndef PTXIO_BARE_RESULT_H
#define PTXIO_BARE_RESULT_H

#include <ptxio/bare/errno.h>

static inline long posix_result(long result)
{
	if (result >= 0)
		return result;
	errno = (int)-result;
	return -1;
}

#endif

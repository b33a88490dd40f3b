#include "glue.h"
#include "translate.h"

/* Wrappers such as _write_r() read this one; programs read *__errno(). */
extern int errno;

long ptxio_newlib_fail(long result)
{
	errno = *__errno() = newlib_error((int)-result);
	return -1;
}

/* Names that glibc's headers bring in, and calls that differ from newlib's. */
#include <ptxio/detail/ptx.h>
#include <ptxio/device.h>
#include <ptxio/posix.h>

#include "../bare/result.h"

#define NS_PER_US 1000

int *__errno_location(void)
{
	return &errno;
}

/* How the units that are shared with newlib's programs set errno. */
long ptxio_newlib_fail(long result)
{
	return posix_result(result);
}

void __assert_fail(const char *condition, const char *file, int line,
		   const char *function)
{
	ptxio_assert_fail(condition, file, line, function);
}

/* In microseconds, where newlib's counts milliseconds. */
long clock(void)
{
	struct timespec used;

	if (clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) < 0)
		return -1;
	return used.tv_sec * 1000000 + used.tv_nsec / NS_PER_US;
}

int usleep(unsigned int microseconds)
{
	ptxio_u64 start = ptxio_timer();

	while (ptxio_timer() - start < (ptxio_u64)microseconds * NS_PER_US)
		continue;
	return 0;
}

/* Clocks and sleep. */
#include <ptxio/detail/ptx.h>

#include "glue.h"
#include "translate.h"

#define NS_PER_US 1000L
#define NS_PER_S 1000000000L

int clock_gettime(unsigned long clock, struct ptxio_timespec *now)
{
	int wire = wire_clock(clock);

	return newlib_result(wire < 0 ? wire : ptxio_clock_gettime(wire, now));
}

int gettimeofday(struct newlib_time *now, void *zone)
{
	struct ptxio_timespec precise;
	int result = ptxio_clock_gettime(PTXIO_CLOCK_REALTIME, &precise);

	(void)zone;
	if (!result && now)
		*now = (struct newlib_time){ precise.sec,
					     precise.nsec / NS_PER_US };
	return newlib_result(result);
}

/* A kernel never yields its processor: all time since the first call counts. */
unsigned long times(struct newlib_tms *used)
{
	static ptxio_u64 origin;
	ptxio_u64 now = ptxio_timer();
	unsigned long ticks;

	if (!origin)
		origin = now;
	ticks = (now - origin) / (NS_PER_S / NEWLIB_CLOCKS_PER_SEC);
	if (used)
		*used = (struct newlib_tms){ .user = ticks };
	return ticks;
}

static void pause_ns(ptxio_u64 duration)
{
	ptxio_u64 start = ptxio_timer();

	while (ptxio_timer() - start < duration)
		;
}

int nanosleep(const struct newlib_time *duration, struct newlib_time *left)
{
	(void)left;
	if (duration->seconds < 0 || duration->fraction < 0 ||
	    duration->fraction >= NS_PER_S)
		return ptxio_newlib_fail(-PTXIO_EINVAL);
	for (long second = 0; second < duration->seconds; second++)
		pause_ns(NS_PER_S);
	pause_ns(duration->fraction);
	return 0;
}

int usleep(unsigned long microseconds)
{
	pause_ns(microseconds * NS_PER_US);
	return 0;
}

unsigned int sleep(unsigned int seconds)
{
	pause_ns(seconds * NS_PER_S);
	return 0;
}

/* libgfortran asks for the unit of times(). */
long sysconf(int name)
{
	return name == NEWLIB__SC_CLK_TCK ? NEWLIB_CLOCKS_PER_SEC :
					    ptxio_newlib_fail(-PTXIO_EINVAL);
}

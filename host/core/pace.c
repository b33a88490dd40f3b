#include "host/core/pace.h"

#include <sched.h>
#include <sys/param.h>

#include "host/clock.h"

#define SPIN_TIME 20000
#define YIELD_TIME 300000
#define SHORTEST_SLEEP 50000
#define LONGEST_SLEEP 4000000
#define SLOW_YIELD 500000
#define TIME_WITHOUT_YIELDS 50000000

/*
 * Sleeps for a small part of the time already spent idle, which bounds the
 * delay that it adds. Many blocked callers could crowd the others out of the
 * slots, so then it stays short. On a busy machine a yield costs another
 * process's whole time slice, whereas a sleeper gets its core back at once.
 */
void ptxio_pace_rest(struct ptxio_pace *pace, int64_t now, bool crowded)
{
	int64_t idle_time = now - pace->last_progress;
	struct timespec nap = {
		.tv_nsec = crowded ? SHORTEST_SLEEP :
				     MIN(idle_time / 16, LONGEST_SLEEP),
	};

	if (idle_time <= SPIN_TIME)
		return;
	if (idle_time > YIELD_TIME || now < pace->next_yield)
		nanosleep(&nap, NULL);
	else if (sched_yield() == 0 && ptxio_nanoseconds() - now > SLOW_YIELD)
		pace->next_yield = now + TIME_WITHOUT_YIELDS;
}

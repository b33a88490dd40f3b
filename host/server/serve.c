/* The poll loop, and the three ways to run it. */
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#include "host/clock.h"
#include "host/server/server.h"

/* Times in nanoseconds. */
#define MILLISECOND 1000000
#define SPIN_TIME 20000
#define YIELD_TIME 300000
#define SHORTEST_SLEEP 50000
#define LONGEST_SLEEP 4000000
#define QUERY_INTERVAL 20000
#define SLOW_YIELD 500000
#define TIME_WITHOUT_YIELDS 50000000

/* Reading the clock costs as much as a sweep. */
#define SWEEPS_PER_STEP 16

/* How much sweeps achieved, and how many calls they had to put off. */
struct harvest {
	uint64_t progress, retries;
};

struct pace {
	int64_t last_progress;
	int64_t next_yield; /* the earliest time for one */
};

/* The service thread makes no driver calls, even on its way out. */
enum role {
	APPLICATION,
	SERVICE_THREAD,
};

static void sweep_slots(struct ptxio_server *server, struct ptxio_slots *slots,
			enum role role)
{
	const uint32_t count = slots->port.slot_count;
	const size_t stride = slots->port.slot_stride;
	unsigned char *at = slots->memory;

	for (uint32_t i = 0; i < count; i++, at += stride) {
		struct ptxio_slot *slot = (struct ptxio_slot *)at;
		/* Pairs with the fence in the device's ptxio_raise_flag(). */
		uint32_t flag =
			__atomic_load_n(&slot->request, __ATOMIC_ACQUIRE);

		if (__builtin_expect(flag == slots->seen[i], true))
			continue;
		slots->seen[i] = flag;
		ptxio_call_serve(&(struct ptxio_call){
			.server = server,
			.port = &slots->port,
			.slot = slot,
			.sequence = flag,
			.may_call_driver =
				role == APPLICATION && !server->thread_runs });
	}
}

static void sweep(struct ptxio_server *server, enum role role,
		  struct harvest *harvest)
{
	ptxio_ending_fn *announce;
	void *data;

	pthread_mutex_lock(&server->lock);
	harvest->progress -= server->progress;
	harvest->retries -= server->counters.retries;
	ptxio_output_drain(server);
	for (struct ptxio_slots *at = server->slots; at; at = at->next)
		sweep_slots(server, at, role);
	ptxio_output_flush(&server->output);
	harvest->progress += server->progress;
	harvest->retries += server->counters.retries;

	announce = server->ending_is_news ? server->on_ending : NULL;
	data = server->ending_data;
	server->ending_is_news = false;
	pthread_mutex_unlock(&server->lock);
	if (announce)
		announce(data, &server->ending);
}

int ptxio_server_poll(struct ptxio_server *server)
{
	struct harvest harvest = { 0 };

	sweep(server, APPLICATION, &harvest);
	return (int)harvest.progress;
}

/*
 * Sleeps for a small part of the time already spent idle, which bounds the
 * delay that it adds. Many blocked callers could crowd the others out of the
 * slots, so then it stays short. On a busy machine a yield costs another
 * process's whole time slice, whereas a sleeper gets its core back at once.
 */
static void rest(struct pace *pace, int64_t now, bool crowded)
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

/* Serves, or rests if there was nothing to do. Returns the time. */
static int64_t step(struct ptxio_server *server, enum role role,
		    struct pace *pace)
{
	struct harvest harvest = { 0 };
	int64_t now;

	for (int i = 0; i < SWEEPS_PER_STEP; i++)
		sweep(server, role, &harvest);
	now = ptxio_nanoseconds();
	if (harvest.progress)
		pace->last_progress = now;
	rest(pace, now, harvest.retries > SWEEPS_PER_STEP);
	return now;
}

/* CUDA promises a kernel progress only while its stream is being queried. */
static CUresult serve_stream(struct ptxio_server *server, CUstream stream,
			     int timeout_ms)
{
	int64_t now = ptxio_nanoseconds();
	struct pace pace = { .last_progress = now };
	int64_t deadline = timeout_ms < 0 ?
				   INT64_MAX :
				   now + (int64_t)timeout_ms * MILLISECOND;
	CUresult result = server->driver.cuStreamQuery(stream);

	while (result == CUDA_ERROR_NOT_READY && now <= deadline) {
		int64_t next_query = now + QUERY_INTERVAL;

		while (now < next_query)
			now = step(server, APPLICATION, &pace);
		result = server->driver.cuStreamQuery(stream);
	}
	/* After a fault, other threads' last requests may still be waiting. */
	ptxio_server_poll(server);
	return result;
}

static int wait_for(struct ptxio_server *server, CUstream stream,
		    int timeout_ms, struct ptxio_error *error)
{
	int status = ptxio_server_need_driver(server, error);
	CUresult result;

	if (status < 0)
		return status;
	result = serve_stream(server, stream, timeout_ms);
	if (result == CUDA_SUCCESS)
		return 0;
	if (result == CUDA_ERROR_NOT_READY)
		return ptxio_fail(error, -ETIMEDOUT,
				  "the kernel is still running after %d ms",
				  timeout_ms);
	return ptxio_server_describe_fault(server, result, error);
}

int ptxio_server_wait(struct ptxio_server *server, CUstream stream,
		      int timeout_ms)
{
	struct ptxio_error error;

	return ptxio_server_report(
		server, wait_for(server, stream, timeout_ms, &error), &error);
}

static void *service_thread(void *data)
{
	struct ptxio_server *server = data;
	struct pace pace = { .last_progress = ptxio_nanoseconds() };

	pthread_setname_np(pthread_self(), "ptxio-server");
	while (server->thread_runs)
		step(server, SERVICE_THREAD, &pace);
	return NULL;
}

int ptxio_server_start(struct ptxio_server *server)
{
	struct ptxio_error error;
	sigset_t all, previous;
	int failure;

	if (atomic_exchange(&server->thread_runs, true))
		return 0;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, NULL, &previous);
	if ((server->owns_process || server->in_session) &&
	    !sigismember(&previous, SIGPIPE))
		sigdelset(&all, SIGPIPE);
	pthread_sigmask(SIG_SETMASK, &all, NULL);
	failure = pthread_create(&server->thread, NULL, service_thread, server);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	if (!failure)
		return 0;
	server->thread_runs = false;
	ptxio_fail(&error, -failure, "cannot start the service thread: %s",
		   strerror(failure));
	return ptxio_server_report(server, -failure, &error);
}

void ptxio_server_stop(struct ptxio_server *server)
{
	if (!atomic_exchange(&server->thread_runs, false))
		return;
	/* An ending's callback may call exit(), whose handlers come here. */
	if (pthread_equal(server->thread, pthread_self()))
		pthread_detach(server->thread);
	else
		pthread_join(server->thread, NULL);
}

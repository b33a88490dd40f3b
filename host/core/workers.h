/* Threads for slow work, so that the poll loop need not wait for it. */
#ifndef PTXIO_CORE_WORKERS_H
#define PTXIO_CORE_WORKERS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/queue.h>

struct ptxio_work {
	/* Runs without the server's lock, and may end early once abandoned. */
	int64_t (*run)(struct ptxio_work *work);
	int64_t result;
	atomic_bool done, abandoned;
	TAILQ_ENTRY(ptxio_work) queue;
};

/* A thread exists only while there is work. */
struct ptxio_workers {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	TAILQ_HEAD(, ptxio_work) waiting;
	unsigned int threads;
};

void ptxio_workers_init(struct ptxio_workers *workers);
/* Waits for the threads to end. */
void ptxio_workers_release(struct ptxio_workers *workers);

/* If no thread can be had, the caller does the work. */
void ptxio_work_start(struct ptxio_workers *workers, struct ptxio_work *work);
/* Returns once no thread will touch @work again. */
void ptxio_work_abandon(struct ptxio_workers *workers, struct ptxio_work *work);

/* pthread_create() for a thread that takes no signal, or only @signal. */
int ptxio_create_thread(pthread_t *thread, void *(*run)(void *), void *data,
			int signal);

#endif

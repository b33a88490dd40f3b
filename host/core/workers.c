#include "host/core/workers.h"

#include <signal.h>
#include <stdbool.h>

#define MOST_THREADS 16

int ptxio_create_thread(pthread_t *thread, void *(*run)(void *), void *data,
			int signal)
{
	sigset_t blocked, previous;
	int failure;

	sigfillset(&blocked);
	pthread_sigmask(SIG_SETMASK, NULL, &previous);
	if (signal && !sigismember(&previous, signal))
		sigdelset(&blocked, signal);
	pthread_sigmask(SIG_SETMASK, &blocked, NULL);
	failure = pthread_create(thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	return -failure;
}

void ptxio_workers_init(struct ptxio_workers *workers)
{
	pthread_mutex_init(&workers->lock, NULL);
	pthread_cond_init(&workers->changed, NULL);
	TAILQ_INIT(&workers->waiting);
	workers->threads = 0;
}

void ptxio_workers_release(struct ptxio_workers *workers)
{
	pthread_mutex_lock(&workers->lock);
	while (workers->threads)
		pthread_cond_wait(&workers->changed, &workers->lock);
	pthread_mutex_unlock(&workers->lock);
	pthread_cond_destroy(&workers->changed);
	pthread_mutex_destroy(&workers->lock);
}

static void *do_all_work(void *data)
{
	struct ptxio_workers *workers = data;
	struct ptxio_work *work;

	pthread_mutex_lock(&workers->lock);
	while ((work = TAILQ_FIRST(&workers->waiting))) {
		TAILQ_REMOVE(&workers->waiting, work, queue);
		pthread_mutex_unlock(&workers->lock);
		if (!work->abandoned)
			work->result = work->run(work);
		pthread_mutex_lock(&workers->lock);
		work->done = true;
		pthread_cond_broadcast(&workers->changed);
	}
	workers->threads--;
	pthread_cond_broadcast(&workers->changed);
	pthread_mutex_unlock(&workers->lock);
	return NULL;
}

void ptxio_work_start(struct ptxio_workers *workers, struct ptxio_work *work)
{
	bool wants_thread;
	pthread_t thread;

	pthread_mutex_lock(&workers->lock);
	TAILQ_INSERT_TAIL(&workers->waiting, work, queue);
	wants_thread = workers->threads < MOST_THREADS;
	workers->threads += wants_thread;
	pthread_mutex_unlock(&workers->lock);
	if (!wants_thread)
		return;
	if (ptxio_create_thread(&thread, do_all_work, workers, 0) == 0)
		pthread_detach(thread);
	else
		do_all_work(workers);
}

void ptxio_work_abandon(struct ptxio_workers *workers, struct ptxio_work *work)
{
	work->abandoned = true;
	pthread_mutex_lock(&workers->lock);
	while (!work->done)
		pthread_cond_wait(&workers->changed, &workers->lock);
	pthread_mutex_unlock(&workers->lock);
}

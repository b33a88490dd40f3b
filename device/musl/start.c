/* The kernel that runs main, in each thread of the grid. */
#define _GNU_SOURCE
#include "port.h"

#include <unistd.h>

#include "pthread_impl.h"
#include "stdio_impl.h"

/* musl keeps the higher bits of a lock, and one number, for itself. */
#define THREAD_IDS (1u << 29)

/* Shared memory serves any grid at a fixed cost. */
struct pthread *__attribute__((
	address_space(3),
	loader_uninitialized)) ptxio_threads[PTXIO_MAX_BLOCK_THREADS];

uintptr_t ptxio_thread_pointer(void)
{
	return (uintptr_t)ptxio_threads[ptxio_thread_in_block()];
}

/* Every thread's stack has the same addresses, so a number must do. */
pthread_t pthread_self(void)
{
	return (pthread_t)(uintptr_t)__pthread_self()->tid;
}
weak_alias(pthread_self, thrd_current);

static void set_up_process(char **argv);
#include "../grid.h"

static void set_up_process(char **argv)
{
	static size_t no_auxiliary_vector[2];
	char **end = argv;

	while (*end)
		end++;
	__environ = end + 1;
	__progname = __progname_full = *argv ? *argv : "";
	for (char *at = __progname; *at; at++)
		if (*at == '/')
			__progname = at + 1;
	libc.auxv = no_auxiliary_vector;
	libc.page_size = PAGE_SIZE;
	libc.need_locks = libc.threaded = thread_count() > 1;
	stdin->lock = stdout->lock = stderr->lock = libc.threaded ? 0 : -1;
	/* What was printed must outlive a fault. */
	stdout->buf_size = 0;
	ptxio_run_constructors();
}

/* Those of a warp differ only in their low five bits, once 1 is taken off. */
static int new_thread_id(void)
{
	return (int)((ptxio_block_in_grid() * PTXIO_MAX_BLOCK_THREADS +
		      ptxio_thread_in_block()) %
		     THREAD_IDS) +
	       1;
}

__attribute__((nvptx_kernel)) void __main(int *status, int argc, char **argv)
{
	void *keys[PTHREAD_KEYS_MAX] = { 0 };
	struct pthread self = { .self = &self,
				.prev = &self,
				.next = &self,
				.tid = new_thread_id(),
				.tsd = keys,
				.robust_list.head = &self.robust_list.head,
				.locale = &libc.global_locale };
	int result;

	ptxio_threads[ptxio_thread_in_block()] = &self;
	errno = 0;
	await_set_up(argv);
	result = ptxio_call_main(argc, argv, __environ);
	if (!is_last_to_finish(&result))
		return;
	ptxio_finish_process();
	*status = result & 0xff;
}

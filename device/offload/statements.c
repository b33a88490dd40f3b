/*
 * The lock that a thread holds for a whole Fortran I/O statement, since nvptx's
 * libgfortran has none. host/linker/offload/statements.c writes the calls.
 */
#include <ptxio/detail/ptx.h>

/* In nanoseconds. */
#define RETRY_PAUSE 2000
#define SPARE_STACK (64 << 10)
#define THREAD_BITS 10
#define BLOCK_BITS 32

static ptxio_u32 lock, depth;
static volatile ptxio_u64 holder;

/* Under -mgomp, each warp's stack pointer. */
extern char *__attribute__((address_space(3))) __nvptx_stacks[32];
static char *stack_of_lane;

/* Never 0. The launch's number tells the threads of two kernels apart. */
static ptxio_u64 this_thread(void)
{
	ptxio_u64 launch;

	__asm__("mov.u64 %0, %%gridid;" : "=l"(launch));
	return ((2 * launch + 1) << BLOCK_BITS | ptxio_block_in_grid())
		       << THREAD_BITS |
	       ptxio_thread_in_block();
}

/* A function in a statement's list may have statements of its own. */
bool ptxio_try_statement(void)
{
	if (holder != this_thread() && !ptxio_try_lock(&lock)) {
		ptxio_pause(RETRY_PAUSE);
		return false;
	}
	holder = this_thread();
	depth++;
	return true;
}

/* Returns whether the thread must try again. */
bool ptxio_end_statement(bool began)
{
	if (began && !--depth) {
		holder = 0;
		ptxio_unlock(&lock);
	}
	return !began;
}

/* In a simd loop a lane has 128 bytes of stack, so the holder gets a spare. */
bool ptxio_try_statement_gomp(void)
{
	static _Alignas(16) char spare[SPARE_STACK];

	if (!ptxio_try_statement())
		return false;
	if (depth == 1 &&
	    __nvvm_isspacep_local(__nvptx_stacks[ptxio_thread_y()])) {
		stack_of_lane = __nvptx_stacks[ptxio_thread_y()];
		__nvptx_stacks[ptxio_thread_y()] = spare + sizeof(spare);
	}
	return true;
}

bool ptxio_end_statement_gomp(bool began)
{
	if (began && depth == 1 && stack_of_lane) {
		__nvptx_stacks[ptxio_thread_y()] = stack_of_lane;
		stack_of_lane = NULL;
	}
	return ptxio_end_statement(began);
}

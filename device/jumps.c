/*
 * setjmp and longjmp, for any C library. PTX cannot unwind, so longjmp only
 * notes where it is going, and returns. host/linker/jumps.c adds the rest: each
 * caller sees the note and returns too, up to the one that called setjmp.
 */
#include <ptxio/detail/ptx.h>
#include <ptxio/device.h>

/* The start of a jmp_buf. Executables have this layout. */
struct jump {
	ptxio_u64 place; /* tells one call of setjmp, in one frame, from all */
	int value;
};

/* Each thread's jump under way, or NULL. */
struct jump *__attribute__((
	address_space(3),
	loader_uninitialized)) ptxio_jump_notes[PTXIO_MAX_BLOCK_THREADS];

/* The caller of setjmp takes the note away again, and stores the place. */
void ptxio_mark_jump(struct jump *jump)
{
	ptxio_jump_notes[ptxio_thread_in_block()] = jump;
}

/* A kernel calls this if the jump has passed every frame. */
__attribute__((noinline)) void ptxio_lose_jump(void)
{
	ptxio_abort("longjmp has no setjmp to go to: it was never called in "
		    "this thread, or its caller has returned.");
}

/* The pass looks for the callers of this one. */
__attribute__((noinline)) void ptxio_jump(struct jump *jump, int value)
{
	if (!jump->place)
		ptxio_lose_jump();
	jump->value = value ? value : 1;
	ptxio_mark_jump(jump);
}

#define PAIR(prefix)                                       \
	int prefix##setjmp(struct jump *jump)              \
	{                                                  \
		ptxio_mark_jump(jump);                     \
		return 0;                                  \
	}                                                  \
	void prefix##longjmp(struct jump *jump, int value) \
	{                                                  \
		ptxio_jump(jump, value);                   \
	}
PAIR()
PAIR(_)

/* The last thread of the last block goes wrong as the argument says. */
#include <ptxio/posix.h>

/* NOLINTBEGIN(clang-analyzer-*): these faults are the point. */
#define APART __attribute__((noinline)) static

APART void store(volatile int *place)
{
	*place = 1; /* the store */
}

APART int descend(int depth)
{
	volatile char frame[512];

	frame[depth % 512] = 1;
	return depth ? descend(depth - 1) + frame[depth % 512] : 0;
}

APART void go_wrong(const char *how)
{
	int *block = malloc(40), *place = block;

	if (!strcmp(how, "null"))
		place = NULL;
	if (!strcmp(how, "overrun"))
		place = block + 10;
	if (!strcmp(how, "misaligned"))
		place = (int *)((char *)block + 2);
	if (!strcmp(how, "freed"))
		free(block);
	if (!strcmp(how, "heap"))
		place = malloc(2 << 20);
	if (!strcmp(how, "stack"))
		descend(400);
	if (!strcmp(how, "trap"))
		__builtin_trap(); /* the trap */
	if (!strcmp(how, "abort"))
		abort();
	assert(strcmp(how, "assert") != 0); /* the assertion */
	store(place);			    /* the call of store */
}

/* NOLINTEND(clang-analyzer-*) */

int main(int argc, char **argv)
{
	if (__nvvm_read_ptx_sreg_tid_x() + 1 < __nvvm_read_ptx_sreg_ntid_x() ||
	    __nvvm_read_ptx_sreg_ctaid_x() + 1 <
		    __nvvm_read_ptx_sreg_nctaid_x())
		return 0;
	puts("before");
	go_wrong(argv[argc - 1]); /* the call of go_wrong */
	return 0;
}

/*
 * For nvptx-none-gcc, in one block or in blocks of 64. Each thread prints its
 * number. Thread 70 fails, or with an argument calls exit.
 */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define THREADS 192

/* Newlib's inode numbers are short, so the library hands out its own. */
static struct stat statuses[THREADS];
static int finished[THREADS];

static void at_exit(void)
{
	int agreeing = 0;

	for (int i = 0; i < THREADS; i++)
		agreeing +=
			finished[i] && statuses[i].st_ino == statuses[0].st_ino;
	printf("at exit %d\n", agreeing);
}

int main(int argc, char **argv)
{
	unsigned int thread, block, id;

	(void)argv;
	__asm__("mov.u32 %0, %%tid.x;" : "=r"(thread));
	__asm__("mov.u32 %0, %%ctaid.x;" : "=r"(block));
	id = block * 64 + thread;
	assert(stat(".", &statuses[id]) == 0);
	if (id == 70 && atexit(at_exit) == 0 && argc > 1)
		exit(7);
	printf("%u\n", id);
	/* Threads that finish together make the hardest case. */
	__asm__ __volatile__("bar.sync 0;" ::: "memory");
	finished[id] = 1;
	return id == 70 ? 5 : 0;
}

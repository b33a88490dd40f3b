/* For nvptx-none-gcc. Thread 70 fails, or with an argument calls exit. */
#include <stdio.h>
#include <stdlib.h>

static void at_exit(void)
{
	printf("at exit\n");
}

int main(int argc, char **argv)
{
	unsigned int thread, block;

	(void)argv;
	__asm__("mov.u32 %0, %%tid.x;" : "=r"(thread));
	__asm__("mov.u32 %0, %%ctaid.x;" : "=r"(block));
	printf("%u\n", block * 64 + thread);
	if (block * 64 + thread != 70)
		return 0;
	if (atexit(at_exit) == 0 && argc > 1)
		exit(7);
	return 5;
}

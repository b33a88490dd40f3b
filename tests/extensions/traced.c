/* traced NAME [read | exit | abort]: prints, opens NAME, and ends so. */
#include <ptxio/posix.h>

int main(int argc, char **argv)
{
	const char *ending = argc > 2 ? argv[2] : "";
	char byte;

	printf("thread %d\n", __nvvm_read_ptx_sreg_tid_x());
	open(argv[1], O_RDONLY);
	if (!strcmp(ending, "read"))
		read(STDIN_FILENO, &byte, 1);
	if (!strcmp(ending, "exit"))
		exit(3);
	if (!strcmp(ending, "abort"))
		abort();
	return 0;
}

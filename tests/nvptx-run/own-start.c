/* A program for the stock launcher: its own __main, and the driver's printf. */
int printf(const char *format, ...);

__attribute__((nvptx_kernel)) void __main(int *status, int argc, char **argv)
{
	printf("%d arguments, the last %s\n", argc, argv[argc - 1]);
	*status = 42;
}

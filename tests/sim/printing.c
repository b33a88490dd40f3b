/* A kernel that uses the driver's own printf. */
int print_packed(const char *format, void *arguments) __asm__("vprintf");
void print(int *status);

__attribute__((nvptx_kernel)) void print(int *status)
{
	struct {
		int small, width;
		const char *text;
		double real;
		long wide;
		int letter;
		const char *nothing;
	} arguments = { -1, -5, "abcdef", 2.5, 1L << 40, 'x', 0 };

	*status = print_packed("%hhu|%*.3s|%+06.2f|%#lx|%c|%s|%%|%n|\n",
			       &arguments);
}

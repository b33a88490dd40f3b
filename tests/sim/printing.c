/* A kernel that uses the driver's own printf. */
int vprintf(const char *format, void *arguments);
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

	*status = vprintf("%hhu|%*.3s|%+06.2f|%#lx|%c|%s|%%|%n|\n", &arguments);
}

/* endless COUNT: dumps so many floats as CSV to one name, until it is stopped.
 */
#include <ptxio/device.h>
#include <ptxio/posix.h>

int main(int argc, char **argv)
{
	size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
	float *values = calloc(count, sizeof(*values));

	while (ptxio_dump_csv("dump.csv", values, "f4", count, 1, 0) == 0)
		continue;
	free(values);
	return 1;
}

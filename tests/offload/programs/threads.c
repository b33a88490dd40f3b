/* Calls from many threads, and from each lane of a vector loop. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "region.h"

#define COUNT 200

/* clang-format off */
#ifdef _OPENMP
#define SET_UP PRAGMA(omp target map(from: fd, in, out))
#define SPREAD(...) \
	PRAGMA(omp target teams distribute parallel for __VA_ARGS__ \
	       num_teams(2) firstprivate(in, out) private(record, number))
#define EACH_LANE SPREAD(simd)
#else
#define SET_UP PRAGMA(acc parallel num_gangs(1) copyout(fd, in, out))
#define SPREAD(...) \
	PRAGMA(acc parallel loop gang worker __VA_ARGS__ \
	       num_gangs(2) num_workers(4) private(record, number))
#define EACH_LANE SPREAD(vector)
#endif
#define EACH_THREAD SPREAD()
/* clang-format on */

/* Neighbours fail in different ways, and each must see its own errno. */
#define WORK(kind)                                                            \
	for (int i = 0; i < COUNT; i++) {                                     \
		int failed = i % 2 ? close(-1) : open("missing", O_RDONLY);   \
		int size =                                                    \
			snprintf(record, sizeof(record), "%s %d\n", kind, i); \
                                                                              \
		if (failed != -1 || errno != (i % 2 ? EBADF : ENOENT))        \
			abort();                                              \
		printf("%s %d\n", kind, i);                                   \
		if (write(fd, record, size) != size ||                        \
		    fscanf(in, "%d", &number) != 1)                           \
			abort();                                              \
		fprintf(out, "%d\n", number);                                 \
	}

int main(void)
{
	FILE *in, *out;
	char record[16];
	int fd, number;

	SET_UP
	{
		SAY_WHERE();
		fd = open("records", O_WRONLY | O_CREAT, 0666);
		in = fopen("numbers", "r");
		out = fopen("copied", "w");
	}
	EACH_THREAD
	WORK("thread")
	EACH_LANE
	WORK("lane")
	return 0;
}

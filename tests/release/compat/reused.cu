/*
 * reused write|chunks|print|read close|dup2, in two blocks. Block 0 waits in a
 * call on the FIFO "fifo". Block 1 gives that descriptor to the file "data",
 * then lets the call finish. It prints the result, and the bytes that the other
 * end of the FIFO got or gave.
 */
#include <ptxio/device.h>

constexpr int large = 200000;

static __device__ char text[large + 1];
static __device__ volatile int shared_fd = -1, calling, finished;
static __device__ volatile long result;

// Each takes a sweep of the server, which meanwhile serves the other block.
static __device__ void make_round_trips()
{
	for (int i = 0; i < 200; i++)
		ptxio_isatty(-1);
}

static __device__ long call(char which, int fd)
{
	switch (which) {
	case 'w':
		return ptxio_write(fd, text, 12);
	case 'c':
		return ptxio_write(fd, text, large);
	case 'p':
		return ptxio_dprintf(fd, "%s", text);
	default:
		return ptxio_read(fd, text, 100);
	}
}

// Returns how much it wrote.
static __device__ long fill(int fifo)
{
	long total = 0, size;

	while ((size = ptxio_write(fifo, text, 4096)) > 0)
		total += size;
	return total;
}

// A long call may take any time to reach its file. Returns how much it read.
static __device__ long await_first_byte(int fifo)
{
	char byte;

	while (ptxio_read(fifo, &byte, 1) != 1)
		continue;
	return 1;
}

static __device__ long drain(int fifo)
{
	char bytes[4096];
	long total = 0;

	for (;;) {
		bool was_finished = finished;
		long size = ptxio_read(fifo, bytes, sizeof(bytes));

		if (size > 0)
			total += size;
		else if (was_finished)
			return total;
	}
}

static __device__ void reuse(int fd, bool by_dup2)
{
	if (!by_dup2)
		ptxio_assert(ptxio_close(fd) == 0);
	int data = ptxio_open("data", PTXIO_O_RDWR, 0);

	ptxio_assert((by_dup2 ? ptxio_dup2(data, fd) : data) == fd);
}

static __device__ void interfere(char which, bool by_dup2)
{
	int fifo = ptxio_open("fifo", PTXIO_O_RDWR | PTXIO_O_NONBLOCK, 0);
	long moved;

	memset(text, 'x', large);
	moved = which == 'w' ? -fill(fifo) : 0;
	__threadfence();
	shared_fd = ptxio_open("fifo", PTXIO_O_RDWR, 0);
	while (!calling)
		ptxio_isatty(-1);
	if (which == 'c' || which == 'p')
		moved = await_first_byte(fifo);
	make_round_trips();
	ptxio_assert(!finished);
	reuse(shared_fd, by_dup2);
	make_round_trips();
	moved += which == 'r' ? ptxio_write(fifo, text, 5) : drain(fifo);
	while (!finished)
		ptxio_isatty(-1);
	__threadfence();
	ptxio_printf("%ld %ld\n", result, moved);
}

extern "C" __global__ void __main(int *, int, char **argv)
{
	if (blockIdx.x == 1) {
		interfere(argv[1][0], argv[2][0] == 'd');
		return;
	}
	while (shared_fd < 0)
		ptxio_isatty(-1);
	__threadfence();
	calling = true;
	result = call(argv[1][0], shared_fd);
	__threadfence();
	finished = true;
}

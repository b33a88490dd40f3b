/* The rows that need a GPU. Only a rehearsal takes ptxio-sim for one. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/cuda/session/context.h"
#include "host/linker/program.h"
#include "tests/bench/bench.h"
#include "tests/counters.h"

#define RUNS 5
#define LINE_BLOCKS 256
#define LINE_THREADS 256
#define CALLS 20000
#define SAVE_SIZE (1024 * MIB)
#define SAVE_THREADS 1024
#define SAVE_FD 3
/* By default CUDA's printf would win by dropping most of the lines. */
#define PRINTF_BUFFER (64 * MIB)
#define POLLS_PER_QUERY 4096

static const struct row printing = { "65,536 threads print a line each",
				     "CUDA's `printf`", " lines/s", AT_LEAST,
				     1 };
static const struct row calling = { "Empty call", "bare flag round trip", " ns",
				    AT_MOST, 1.5 };
static const struct row saving_by_dma = { "1 GiB `write` by DMA",
					  "`cuMemcpyDtoH`, then `write`",
					  " GB/s", AT_LEAST, 0.8 };
static const struct row saving_by_copy = { "1 GiB `write`, copied by one block",
					   "`cuMemcpyDtoH`, then `write`",
					   " GB/s", AT_LEAST, 0.8 };

struct gpu {
	struct ptxio_session *session;
	const struct ptxio_driver *driver;
	struct ptxio_module *kernels;
	CUmodule baselines;
};

static void check(const struct gpu *gpu, int status)
{
	if (status < 0)
		errx(EXIT_FAILURE, "%s", ptxio_session_error(gpu->session));
}

static void check_server(const struct gpu *gpu, int status)
{
	check(gpu, ptxio_session_relay(gpu->session, status));
}

#define CUDA(gpu, call) require((gpu)->driver->call == CUDA_SUCCESS, #call)
#define ARGUMENT(value) { &(value), sizeof(value) }

static double time_kernel(const struct gpu *gpu, const char *name,
			  struct ptxio_shape shape,
			  const struct ptxio_argument *arguments, size_t count)
{
	double start = seconds();

	check(gpu, ptxio_module_launch(gpu->kernels, name, &shape, arguments,
				       count));
	check(gpu, ptxio_session_wait(gpu->session, -1));
	return seconds() - start;
}

/* Returns the time just before the launch. */
static double launch_baseline(const struct gpu *gpu, const char *name,
			      unsigned int blocks, unsigned int threads,
			      void **arguments)
{
	CUfunction kernel;
	double start;

	CUDA(gpu, cuModuleGetFunction(&kernel, gpu->baselines, name));
	start = seconds();
	CUDA(gpu, cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0,
				 gpu->session->stream, arguments, NULL));
	return start;
}

static size_t lines_in(const char *path)
{
	FILE *file = fopen(path, "r");
	size_t lines = 0;

	require(file, "reading the lines back");
	for (int byte; (byte = getc_unlocked(file)) != EOF;)
		lines += byte == '\n';
	(void)fclose(file);
	return lines;
}

static double our_line_rate(const struct gpu *gpu, unsigned int blocks)
{
	struct ptxio_shape shape = { .grid = { blocks },
				     .block = { LINE_THREADS } };
	int fd = creat("lines", 0600);
	double time;

	check_server(gpu, ptxio_server_bind(gpu->session->server, 1, fd));
	close(fd);
	time = time_kernel(gpu, "lines", shape, NULL, 0);
	require(lines_in("lines") == blocks * LINE_THREADS, "no line is lost");
	return blocks * LINE_THREADS / time;
}

static double cuda_line_rate(const struct gpu *gpu, unsigned int blocks)
{
	int fd = creat("lines", 0600), saved = dup(STDOUT_FILENO);
	double time;

	(void)fflush(stdout);
	dup2(fd, STDOUT_FILENO);
	time = launch_baseline(gpu, "lines", blocks, LINE_THREADS, NULL);
	CUDA(gpu, cuStreamSynchronize(gpu->session->stream));
	(void)fflush(stdout);
	time = seconds() - time;
	dup2(saved, STDOUT_FILENO);
	close(saved);
	close(fd);
	require(lines_in("lines") > 0, "CUDA's printf prints");
	return (double)lines_in("lines") / time;
}

static void bench_printing(const struct gpu *gpu)
{
	struct series series = { 0 };

	for (int i = 0; i < runs_of(RUNS); i++) {
		double ours = our_line_rate(gpu, scaled(LINE_BLOCKS));

		series_add(&series, ours,
			   cuda_line_rate(gpu, scaled(LINE_BLOCKS)));
	}
	print_row("GPU", &printing, &series);
}

/* CUDA promises the kernel progress only while its stream is being queried. */
static void echo(const struct gpu *gpu, struct ptxio_slot *slot, uint32_t flag)
{
	for (unsigned int polls = 1;
	     __atomic_load_n(&slot->request, __ATOMIC_ACQUIRE) != flag; polls++)
		if (polls % POLLS_PER_QUERY == 0)
			require(gpu->driver->cuStreamQuery(
					gpu->session->stream) ==
					CUDA_ERROR_NOT_READY,
				"the kernel keeps running");
	__atomic_store_n(&slot->reply, flag, __ATOMIC_RELEASE);
}

static double time_round_trips(const struct gpu *gpu, uint32_t count)
{
	CUdeviceptr address;
	double time;
	void *slot;

	CUDA(gpu, cuMemHostAlloc(&slot, sizeof(struct ptxio_slot),
				 CU_MEMHOSTALLOC_DEVICEMAP));
	CUDA(gpu, cuMemHostGetDevicePointer_v2(&address, slot, 0));
	memset(slot, 0, sizeof(struct ptxio_slot));
	time = launch_baseline(gpu, "round_trips", 1, 1,
			       (void *[]){ &address, &count });
	for (uint32_t flag = 1; flag <= count; flag++)
		echo(gpu, slot, flag);
	CUDA(gpu, cuStreamSynchronize(gpu->session->stream));
	time = seconds() - time;
	CUDA(gpu, cuMemFreeHost(slot));
	return time;
}

static void bench_calling(const struct gpu *gpu)
{
	uint32_t count = scaled(CALLS);
	struct ptxio_argument argument = ARGUMENT(count);
	struct series series = { 0 };

	for (int i = 0; i < runs_of(RUNS); i++) {
		double ours = time_kernel(
			gpu, "calls", (struct ptxio_shape){ 0 }, &argument, 1);

		series_add(&series, ours / count * 1e9,
			   time_round_trips(gpu, count) / count * 1e9);
	}
	print_row("GPU", &calling, &series);
}

struct saving {
	CUdeviceptr data;
	size_t size;
	void *expected, *pinned;
	int fd;
};

/* Writing zeros first keeps the file in the page cache, and shows a no-op. */
static void blank(const struct saving *saving)
{
	memset(saving->pinned, 0, saving->size);
	require(pwrite(saving->fd, saving->pinned, saving->size, 0) ==
			(ssize_t)saving->size,
		"blanking the file");
}

static double our_save_rate(const struct gpu *gpu, const struct saving *saving,
			    unsigned int threads)
{
	static const int fd = SAVE_FD;
	const struct ptxio_argument arguments[] = { ARGUMENT(fd),
						    ARGUMENT(saving->data),
						    ARGUMENT(saving->size) };
	double time;

	blank(saving);
	time = time_kernel(gpu, "save",
			   (struct ptxio_shape){ .block = { threads } },
			   arguments, 3);
	require_contents("saved", saving->expected, saving->size);
	return (double)saving->size / 1e9 / time;
}

static double dma_save_rate(const struct gpu *gpu, const struct saving *saving)
{
	struct ptxio_server *server = gpu->session->server;
	uint64_t before = server_counter(server, "messages_by_address");
	void *data = (void *)(uintptr_t)saving->data;
	double rate;

	check_server(gpu,
		     ptxio_server_register_dma(server, data, saving->size));
	rate = our_save_rate(gpu, saving, 1);
	check_server(gpu, ptxio_server_unregister(server, data));
	require(server_counter(server, "messages_by_address") > before,
		"DMA is used");
	return rate;
}

static double cuda_save_rate(const struct gpu *gpu, const struct saving *saving)
{
	double time;

	blank(saving);
	time = seconds();
	CUDA(gpu, cuMemcpyDtoH_v2(saving->pinned, saving->data, saving->size));
	require(pwrite(saving->fd, saving->pinned, saving->size, 0) ==
			(ssize_t)saving->size,
		"writing the file");
	return (double)saving->size / 1e9 / (seconds() - time);
}

static void bench_saving(const struct gpu *gpu)
{
	struct saving saving = { .size = scaled(SAVE_SIZE),
				 .expected = patterned(scaled(SAVE_SIZE)),
				 .fd = creat("saved", 0600) };
	struct series by_dma = { 0 }, by_copy = { 0 };

	CUDA(gpu, cuMemHostAlloc(&saving.pinned, saving.size, 0));
	CUDA(gpu, cuMemAlloc_v2(&saving.data, saving.size));
	CUDA(gpu, cuMemcpyHtoD_v2(saving.data, saving.expected, saving.size));
	check_server(gpu, ptxio_server_bind(gpu->session->server, SAVE_FD,
					    saving.fd));
	for (int i = 0; i < runs_of(RUNS); i++) {
		double baseline = cuda_save_rate(gpu, &saving);

		series_add(&by_copy, our_save_rate(gpu, &saving, SAVE_THREADS),
			   baseline);
		series_add(&by_dma, dma_save_rate(gpu, &saving), baseline);
	}
	print_row("GPU", &saving_by_copy, &by_copy);
	print_row("GPU", &saving_by_dma, &by_dma);
	CUDA(gpu, cuMemFree_v2(saving.data));
	CUDA(gpu, cuMemFreeHost(saving.pinned));
	munmap(saving.expected, saving.size);
	close(saving.fd);
}

static bool open_device(struct gpu *gpu)
{
	const char *chosen = getenv("PTXIO_DEVICE");
	char name[256] = "";
	int status;

	if (!chosen || strncmp(chosen, "gpu", 3) != 0)
		chosen = "gpu";
	check(gpu, ptxio_session_set(gpu->session, PTXIO_STACK_SIZE, 2048));
	status = ptxio_session_open(gpu->session, chosen);
	if (status == -ENODEV)
		return false;
	check(gpu, status);
	gpu->driver = gpu->session->driver;
	CUDA(gpu, cuDeviceGetName(name, sizeof(name), gpu->session->device));
	return rehearsing || !strcasestr(name, "simulat");
}

static void load_programs(struct gpu *gpu)
{
	size_t size;
	char *text, *string;

	CUDA(gpu, cuCtxSetLimit(CU_LIMIT_PRINTF_FIFO_SIZE, PRINTF_BUFFER));
	check(gpu,
	      ptxio_session_load_file(gpu->session,
				      built("tests/bench/programs/kernels.ptx"),
				      &gpu->kernels));
	check(gpu,
	      ptxio_read_program(built("tests/bench/programs/baselines.ptx"),
				 &text, &size, &gpu->session->error));
	string = strndup(text, size);
	CUDA(gpu, cuModuleLoadData(&gpu->baselines, string));
	free(string);
	free(text);
}

void bench_gpu(void)
{
	struct gpu gpu = { 0 };

	require(ptxio_session_new(&gpu.session) == 0, "creating a session");
	if (open_device(&gpu)) {
		check(&gpu, ptxio_session_enter(gpu.session, false));
		load_programs(&gpu);
		bench_printing(&gpu);
		bench_calling(&gpu);
		bench_saving(&gpu);
		ptxio_session_leave(gpu.session, 0);
	} else {
		print_unmeasured("GPU", &printing, "no GPU");
		print_unmeasured("GPU", &calling, "no GPU");
		print_unmeasured("GPU", &saving_by_copy, "no GPU");
		print_unmeasured("GPU", &saving_by_dma, "no GPU");
	}
	ptxio_session_free(gpu.session);
}

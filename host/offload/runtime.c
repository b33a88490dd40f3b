#include "host/offload/runtime.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ptxio/wire/stream.h>

#include "host/core/ending.h"
#include "host/cuda/attachment.h"
#include "host/offload/backlog.h"
#include "host/offload/fortran-units.h"
#include "host/offload/libc.h"

/* std::cout and std::ostream::flush(), if the program has them. */
extern void *cxx_cout[] __asm__("_ZSt4cout") __attribute__((weak));
void *cxx_flush(void *stream) __asm__("_ZNSo5flushEv") __attribute__((weak));

static struct {
	pthread_mutex_t lock;
	struct ptxio_server *server;
	struct ptxio_cuda *cuda;
	pid_t serving; /* the process that has devices attached, or 0 */
	unsigned int generation;
	struct stat standard_files[PTXIO_STANDARD_STREAMS];
} runtime = { .lock = PTHREAD_MUTEX_INITIALIZER };

static void flush_cout(void)
{
	/* It stays zeroed in a program that does not include <iostream>. */
	if (cxx_cout && cxx_cout[0] && cxx_flush)
		cxx_flush(cxx_cout);
}

/*
 * The kernel never finishes, and libgomp's exit handler would wait for it. So
 * no handler runs, and only output is flushed.
 */
static void end_process(void *data, const struct ptxio_ending *ending)
{
	(void)data;
	ptxio_server_abandon_dumps(runtime.server);
	if (ending->cause)
		warnx("%s", ending->cause);
	flush_cout();
	if (ptxio_offload_flush_fortran)
		ptxio_offload_flush_fortran(true);
	fcloseall();
	if (ending->cause)
		abort();
	_exit(ending->status);
}

/* Returns whether @fd is another file than when it was last asked about. */
static bool was_redirected(int fd)
{
	struct stat *known = &runtime.standard_files[fd], now = { 0 };
	bool same;

	(void)fstat(fd, &now);
	same = now.st_dev == known->st_dev && now.st_ino == known->st_ino;
	*known = now;
	return !same;
}

/* Device code is the process's own: it gets SIGPIPE, and its exit is final. */
static int create_server(void)
{
	int status;

	ptxio_offload_bind_libc();
	status = ptxio_server_new(&runtime.server);
	if (status < 0)
		return status;
	for (int fd = 0; fd < PTXIO_STANDARD_STREAMS; fd++)
		was_redirected(fd);
	ptxio_server_take_sigpipe(runtime.server);
	ptxio_server_on_ending(runtime.server, end_process, NULL);
	ptxio_server_lock(runtime.server)->run->ends_process = true;
	ptxio_server_unlock(runtime.server, 0, NULL);
	runtime.cuda = ptxio_cuda_of(runtime.server);
	return runtime.cuda ? 0 : -ENOMEM;
}

struct ptxio_server *ptxio_offload_server(void)
{
	int status = 0;

	pthread_mutex_lock(&runtime.lock);
	if (!runtime.server)
		status = create_server();
	pthread_mutex_unlock(&runtime.lock);
	if (status < 0)
		errx(EXIT_FAILURE, "ptxio: cannot start: %s",
		     strerror(-status));
	return runtime.server;
}

static void flush_host_output(void)
{
	/* cout has no lock once it has a buffer of its own. */
	if (gettid() == getpid())
		flush_cout();
	if (ptxio_offload_flush_fortran)
		ptxio_offload_flush_fortran(false);
	(void)fflush(stdout);
	(void)fflush(stderr);
}

void ptxio_offload_catch_up(void)
{
	struct ptxio_server *server = ptxio_offload_server();

	flush_host_output();
	pthread_mutex_lock(&runtime.lock);
	for (int fd = 0; fd < PTXIO_STANDARD_STREAMS; fd++)
		if (was_redirected(fd) && ptxio_server_bind(server, fd, fd) < 0)
			ptxio_server_bind(server, fd, -1);
	pthread_mutex_unlock(&runtime.lock);
}

/* A device beyond the mask is attached anew for each region. */
static unsigned long long bit_of(int device)
{
	return device < 64 ? 1ULL << device : 0;
}

static unsigned long long *devices_of(struct ptxio_offload_image *image)
{
	if (image->generation != runtime.generation)
		*image = (struct ptxio_offload_image){ runtime.generation, 0 };
	return &image->devices;
}

bool ptxio_offload_is_attached(struct ptxio_offload_image *image, int device)
{
	bool attached;

	pthread_mutex_lock(&runtime.lock);
	attached = *devices_of(image) & bit_of(device);
	pthread_mutex_unlock(&runtime.lock);
	return attached;
}

static CUresult download(void *to, CUdeviceptr from, size_t size)
{
	return runtime.cuda->driver.cuMemcpyDtoH_v2(to, from, size);
}

static CUresult read_streams(struct ptxio_offload_streams *streams,
			     CUdeviceptr address)
{
	CUresult result = download(streams, address, sizeof(streams->standard));

	if (!result && streams->standard[STDOUT_FILENO].fd)
		return download(streams, address, sizeof(*streams));
	*streams = (struct ptxio_offload_streams){
		PTXIO_FIRST_STREAMS, .stack = PTXIO_LEAST_OFFLOAD_STACK
	};
	return result;
}

/* Prints it, and leaves it empty. */
static CUresult take_backlog(CUdeviceptr address)
{
	static const ptxio_u32 counts[2];
	static struct ptxio_backlog backlog;
	CUresult result = download(&backlog, address, sizeof(backlog));

	if (result)
		return result;
	flush_host_output();
	ptxio_print_backlog(&backlog);
	return ptxio_driver_upload(&runtime.cuda->driver, address, counts,
				   sizeof(counts));
}

/* The libraries' calls are recursive, so the driver cannot size the stack. */
static void reserve_stack(size_t wanted)
{
	const struct ptxio_driver *driver = &runtime.cuda->driver;
	size_t size;

	if (!driver->cuCtxGetLimit(&size, CU_LIMIT_STACK_SIZE) &&
	    size < wanted && driver->cuCtxSetLimit(CU_LIMIT_STACK_SIZE, wanted))
		warnx("ptxio: the device has no room for %zu bytes of stack a "
		      "thread",
		      wanted);
}

static int set_up_image(struct ptxio_server *server, CUdeviceptr address)
{
	struct ptxio_offload_streams streams;
	CUresult result = read_streams(&streams, address);
	struct ptxio_error error;

	streams.standard[STDIN_FILENO].on_host = stdin;
	streams.standard[STDOUT_FILENO].on_host = stdout;
	streams.standard[STDERR_FILENO].on_host = stderr;
	if (!result)
		result =
			ptxio_driver_upload(&runtime.cuda->driver, address,
					    &streams, sizeof(streams.standard));
	if (!result && streams.backlog)
		result = take_backlog(streams.backlog);
	if (!result) {
		reserve_stack(streams.stack);
		return 0;
	}
	ptxio_driver_fail(&runtime.cuda->driver, &error, result,
			  "cannot set up the standard streams");
	return ptxio_server_report(server, -EIO, &error);
}

static int start_serving(struct ptxio_server *server)
{
	if (runtime.serving)
		return 0;
	runtime.serving = getpid();
	return ptxio_server_start(server);
}

void ptxio_offload_attach(struct ptxio_offload_image *image, int device,
			  void *channel, void *streams)
{
	struct ptxio_server *server = ptxio_offload_server();
	bool failed = false;

	pthread_mutex_lock(&runtime.lock);
	if (!(*devices_of(image) & bit_of(device)))
		failed = start_serving(server) < 0 ||
			 ptxio_server_attach_channel(server, channel) < 0 ||
			 set_up_image(server, (uintptr_t)streams) < 0;
	image->devices |= bit_of(device);
	pthread_mutex_unlock(&runtime.lock);
	if (failed)
		errx(EXIT_FAILURE, "ptxio: cannot serve device %d: %s", device,
		     ptxio_server_error(server));
}

/* Detaching waits for kernels, so the thread must serve them until then. */
void ptxio_offload_detach(void)
{
	/* A forked child has neither the thread nor the devices. */
	if (runtime.serving != getpid())
		return;
	pthread_mutex_lock(&runtime.lock);
	ptxio_cuda_detach_all(runtime.cuda);
	ptxio_server_stop(runtime.server);
	runtime.serving = 0;
	runtime.generation++;
	pthread_mutex_unlock(&runtime.lock);
}

/* This comes after libgomp's end, in which the devices run their destructors.
 */
__attribute__((destructor(101))) static void stop_serving(void)
{
	ptxio_offload_detach();
}

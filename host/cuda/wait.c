/* Serves on the caller's thread until a stream's work is done. */
#include "host/clock.h"
#include "host/cuda/attachment.h"

/* Times in nanoseconds. */
#define MILLISECOND 1000000
#define QUERY_INTERVAL 20000

/* CUDA promises a kernel progress only while its stream is being queried. */
static CUresult serve_stream(struct ptxio_cuda *cuda, CUstream stream,
			     int timeout_ms)
{
	int64_t now = ptxio_nanoseconds();
	struct ptxio_pace pace = { .last_progress = now };
	int64_t deadline = timeout_ms < 0 ?
				   INT64_MAX :
				   now + (int64_t)timeout_ms * MILLISECOND;
	CUresult result = cuda->driver.cuStreamQuery(stream);

	while (result == CUDA_ERROR_NOT_READY && now <= deadline) {
		int64_t next_query = now + QUERY_INTERVAL;

		while (now < next_query)
			now = ptxio_server_step(cuda->server, &pace);
		result = cuda->driver.cuStreamQuery(stream);
	}
	/* After a fault, other threads' last requests may still be waiting. */
	ptxio_server_poll(cuda->server);
	return result;
}

/* The first line is nvptx-none-run's, which test suites look for. */
static int describe_fault(struct ptxio_cuda *cuda, CUresult result,
			  struct ptxio_error *error)
{
	const struct ptxio_ending *ending = ptxio_server_ending(cuda->server);

	ptxio_driver_fail(&cuda->driver, error, result,
			  "error getting kernel result");
	if (ending && ending->cause)
		ptxio_error_add(error, "%s", ending->cause);
	ptxio_driver_add_log(&cuda->driver, error);
	return -EFAULT;
}

static int wait_for(struct ptxio_server *server, CUstream stream,
		    int timeout_ms, struct ptxio_error *error)
{
	struct ptxio_cuda *cuda;
	int status = ptxio_cuda_open(server, &cuda, error);
	CUresult result;

	if (status < 0)
		return status;
	result = serve_stream(cuda, stream, timeout_ms);
	if (result == CUDA_SUCCESS) {
		ptxio_server_lock(server);
		ptxio_server_end_guesses(server);
		return ptxio_server_unlock(server, 0, NULL);
	}
	if (result == CUDA_ERROR_NOT_READY)
		return ptxio_fail(error, -ETIMEDOUT,
				  "the kernel is still running after %d ms",
				  timeout_ms);
	return describe_fault(cuda, result, error);
}

int ptxio_server_wait(struct ptxio_server *server, CUstream stream,
		      int timeout_ms)
{
	struct ptxio_error error;

	return ptxio_server_report(
		server, wait_for(server, stream, timeout_ms, &error), &error);
}

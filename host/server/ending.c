/* How a run ends: exit, abort, cancellation and faults. */
#include <signal.h>

#include "host/server/server.h"

/* What a shell reports for a process that aborted. */
#define ABORT_STATUS (128 + SIGABRT)

static void end_run(struct ptxio_server *server, int status, const char *cause)
{
	server->cancelled = server->ended = server->ending_is_news = true;
	server->ending = (struct ptxio_ending){ status, cause };
}

int64_t ptxio_serve_exit(struct ptxio_call *call,
			 const struct ptxio_exit_args *args)
{
	call->deferred = call->server->owns_process;
	end_run(call->server, args->status, NULL);
	return 0;
}

void ptxio_call_abort(struct ptxio_call *call, const char *cause)
{
	const struct ptxio_caller *caller = &call->request.caller;
	struct ptxio_server *server = call->server;

	(void)snprintf(server->cause, sizeof(server->cause),
		       "thread (%u,%u,%u) of block (%u,%u,%u) aborted: %s",
		       caller->thread_x, caller->thread_y, caller->thread_z,
		       caller->block_x, caller->block_y, caller->block_z,
		       PTXIO_ESCAPED(cause));
	end_run(server, ABORT_STATUS, server->cause);
}

int64_t ptxio_serve_abort(struct ptxio_call *call,
			  const struct ptxio_plain_args *args PTXIO_UNUSED)
{
	struct ptxio_server *server = call->server;
	char text[1024];

	call->deferred = server->owns_process;
	if (server->ended)
		return 0;
	ptxio_render_window(&server->renderer, call->format, call->request.size,
			    0, sizeof(text));
	(void)snprintf(text, sizeof(text), "%.*s", (int)server->renderer.size,
		       server->renderer.text);
	ptxio_call_abort(call, text);
	return 0;
}

void ptxio_server_on_ending(struct ptxio_server *server,
			    ptxio_ending_fn *callback, void *data)
{
	pthread_mutex_lock(&server->lock);
	server->on_ending = callback;
	server->ending_data = data;
	pthread_mutex_unlock(&server->lock);
}

const struct ptxio_ending *ptxio_server_ending(struct ptxio_server *server)
{
	bool ended;

	pthread_mutex_lock(&server->lock);
	ended = server->ended;
	pthread_mutex_unlock(&server->lock);
	return ended ? &server->ending : NULL;
}

void ptxio_server_cancel(struct ptxio_server *server)
{
	pthread_mutex_lock(&server->lock);
	server->cancelled = true;
	pthread_mutex_unlock(&server->lock);
}

void ptxio_server_resume(struct ptxio_server *server)
{
	pthread_mutex_lock(&server->lock);
	if (server->cancelled) {
		ptxio_output_forget(&server->output);
		ptxio_parcels_release(&server->parcels);
	}
	server->cancelled = server->ended = false;
	server->ending = (struct ptxio_ending){ 0 };
	pthread_mutex_unlock(&server->lock);
}

/* The first line is nvptx-none-run's, which test suites look for. */
int ptxio_server_describe_fault(struct ptxio_server *server, CUresult result,
				struct ptxio_error *error)
{
	const struct ptxio_ending *ending = ptxio_server_ending(server);

	ptxio_driver_fail(&server->driver, error, result,
			  "error getting kernel result");
	if (ending && ending->cause)
		ptxio_error_add(error, "%s", ending->cause);
	ptxio_driver_add_log(&server->driver, error);
	return -EFAULT;
}

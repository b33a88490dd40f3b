/* Streams, events and callbacks. */
#include <stdlib.h>
#include <unistd.h>

#include "src/sim/driver/driver.h"

_Thread_local CUstream sim_default_stream;

static CUresult create_stream(CUcontext context, unsigned int flags,
			      pid_t thread, CUstream *result)
{
	CUstream stream = malloc(sizeof(*stream));

	if (!stream)
		return CUDA_ERROR_OUT_OF_MEMORY;
	*stream = (struct CUstream_st){ .context = context,
					.next = context->legacy.next,
					.id = ++sim_driver.last_id,
					.flags = flags,
					.thread = thread };
	sim_add_handle(&sim_driver.streams, &stream->handle);
	*result = context->legacy.next = stream;
	return CUDA_SUCCESS;
}

static CUresult find_threads_stream(CUcontext context, CUstream *stream)
{
	pid_t thread = gettid();

	for (*stream = context->legacy.next; *stream; *stream = (*stream)->next)
		if ((*stream)->thread == thread)
			return CUDA_SUCCESS;
	return create_stream(context, CU_STREAM_DEFAULT, thread, stream);
}

CUresult sim_find_stream(CUcontext context, CUstream handle, CUstream *stream)
{
	if (!handle)
		handle = sim_default_stream;
	if (handle == CU_STREAM_PER_THREAD)
		return find_threads_stream(context, stream);
	if (!handle || handle == CU_STREAM_LEGACY) {
		*stream = &context->legacy;
		return CUDA_SUCCESS;
	}
	if (!sim_has_handle(sim_driver.streams, handle))
		return CUDA_ERROR_INVALID_HANDLE;
	*stream = handle;
	return handle->context->error;
}

CUresult sim_find_any_stream(CUstream handle, CUstream *stream)
{
	CUcontext context = NULL;
	CUresult status = (uintptr_t)handle > (uintptr_t)CU_STREAM_PER_THREAD ?
				  sim_check_initialised() :
				  sim_current_context(&context);

	return status ? status : sim_find_stream(context, handle, stream);
}

static void destroy_stream(CUstream stream)
{
	sim_remove_handle(&sim_driver.streams, &stream->handle);
	stream->destroyed = true;
}

static void destroy_event(CUevent event)
{
	sim_remove_handle(&sim_driver.events, &event->handle);
	sim_drop_marker(event->marker);
	free(event);
}

void sim_release_streams(CUcontext context)
{
	for (CUstream each = context->legacy.next; each; each = each->next)
		if (!each->destroyed)
			destroy_stream(each);
	sim_reap_streams(context);
	for (struct sim_handle *each = sim_driver.events, *next; each;
	     each = next) {
		next = each->next;
		if (((CUevent)each)->context == context)
			destroy_event((CUevent)each);
	}
}

CUresult cuStreamCreate(CUstream *stream, unsigned int flags)
{
	SIM_ENTER_CONTEXT(context);

	if (!stream || flags & ~CU_STREAM_NON_BLOCKING)
		return CUDA_ERROR_INVALID_VALUE;
	return create_stream(context, flags, 0, stream);
}

CUresult cuStreamDestroy_v2(CUstream stream)
{
	SIM_LOCKED(sim_check_handle(sim_driver.streams, stream));

	destroy_stream(stream);
	sim_reap_streams(stream->context);
	return CUDA_SUCCESS;
}

CUresult cuStreamGetFlags(CUstream handle, unsigned int *flags)
{
	SIM_ENTER_STREAM(stream, handle);

	if (!flags)
		return CUDA_ERROR_INVALID_VALUE;
	*flags = stream->flags;
	return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream handle, CUcontext *context)
{
	SIM_ENTER_STREAM(stream, handle);

	if (!context)
		return CUDA_ERROR_INVALID_VALUE;
	*context = stream->context;
	return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx_v2(CUstream handle, CUcontext *context,
			   CUgreenCtx *green)
{
	if (green)
		*green = NULL;
	return cuStreamGetCtx(handle, context);
}

CUresult cuStreamGetId(CUstream handle, unsigned long long *id)
{
	SIM_ENTER_STREAM(stream, handle);

	if (!id)
		return CUDA_ERROR_INVALID_VALUE;
	*id = stream->id;
	return CUDA_SUCCESS;
}

CUresult cuStreamGetDevice(CUstream handle, CUdevice *device)
{
	SIM_ENTER_STREAM(stream, handle);

	if (!device)
		return CUDA_ERROR_INVALID_VALUE;
	*device = stream->context->device;
	return CUDA_SUCCESS;
}

/* There are no graphs, so no capture can have begun. */
CUresult cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus *capture)
{
	SIM_ENTER_STREAM(stream, handle);

	if (!capture)
		return CUDA_ERROR_INVALID_VALUE;
	*capture = CU_STREAM_CAPTURE_STATUS_NONE;
	return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
	static _Thread_local CUstreamCaptureMode current;
	CUstreamCaptureMode previous = current;

	if (!mode || *mode > CU_STREAM_CAPTURE_MODE_RELAXED)
		return CUDA_ERROR_INVALID_VALUE;
	current = *mode;
	*mode = previous;
	return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream handle)
{
	SIM_ENTER_STREAM(stream, handle);

	/* Pairs with the load in watch_the_host(). */
	__atomic_fetch_add(&stream->context->machine.queries, 1,
			   __ATOMIC_RELEASE);
	return sim_poll_stream(stream) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuStreamSynchronize(CUstream handle)
{
	SIM_ENTER_STREAM(stream, handle);

	return sim_await_stream(stream);
}

CUresult cuStreamAddCallback(CUstream handle, CUstreamCallback callback,
			     void *data, unsigned int flags)
{
	SIM_ENTER_STREAM(stream, handle);
	struct sim_work work = { .kind = SIM_CALLBACK,
				 .callback = { callback, NULL, handle, data } };

	if (!callback || flags)
		return CUDA_ERROR_INVALID_VALUE;
	return sim_submit(stream, &work);
}

CUresult cuLaunchHostFunc(CUstream handle, CUhostFn function, void *data)
{
	SIM_ENTER_STREAM(stream, handle);
	struct sim_work work = { .kind = SIM_CALLBACK,
				 .callback = { NULL, function, handle, data } };

	return function ? sim_submit(stream, &work) : CUDA_ERROR_INVALID_VALUE;
}

static CUresult check_event(CUevent event)
{
	CUresult status = sim_check_handle(sim_driver.events, event);

	return status ? status : event->context->error;
}

CUresult cuEventCreate(CUevent *result, unsigned int flags)
{
	SIM_ENTER_CONTEXT(context);

	if (!result ||
	    flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING |
		      CU_EVENT_INTERPROCESS) ||
	    (flags & CU_EVENT_INTERPROCESS &&
	     !(flags & CU_EVENT_DISABLE_TIMING)))
		return CUDA_ERROR_INVALID_VALUE;
	*result = calloc(1, sizeof(**result));
	if (!*result)
		return CUDA_ERROR_OUT_OF_MEMORY;
	(*result)->context = context;
	(*result)->flags = flags;
	sim_add_handle(&sim_driver.events, &(*result)->handle);
	return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event)
{
	SIM_LOCKED(sim_check_handle(sim_driver.events, event));

	destroy_event(event);
	return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream handle)
{
	SIM_ENTER_STREAM(stream, handle);
	struct sim_marker *marker;

	if (check_event(event) || event->context != stream->context)
		return CUDA_ERROR_INVALID_HANDLE;
	marker = calloc(1, sizeof(*marker));
	if (!marker)
		return CUDA_ERROR_OUT_OF_MEMORY;
	sim_drop_marker(event->marker);
	event->marker = marker;
	marker->references = 1;
	if (!sim_stream_is_idle(stream)) {
		marker->references++;
		status = sim_submit(stream,
				    &(struct sim_work){ .kind = SIM_RECORD,
							.marker = marker });
		if (!status)
			return CUDA_SUCCESS;
	}
	marker->reached = true;
	marker->time = sim_clock();
	return status;
}

/* The only flag is for captures. */
CUresult cuEventRecordWithFlags(CUevent event, CUstream stream,
				unsigned int flags)
{
	return flags ? CUDA_ERROR_INVALID_VALUE : cuEventRecord(event, stream);
}

static bool is_pending(CUevent event)
{
	return event->marker && !event->marker->reached;
}

CUresult cuStreamWaitEvent(CUstream handle, CUevent event, unsigned int flags)
{
	SIM_ENTER_STREAM(stream, handle);

	status = flags ? CUDA_ERROR_INVALID_VALUE : check_event(event);
	if (status || !is_pending(event))
		return status;
	event->marker->references++;
	return sim_submit(stream,
			  &(struct sim_work){ .kind = SIM_WAIT,
					      .marker = event->marker });
}

CUresult cuEventQuery(CUevent event)
{
	SIM_LOCKED(check_event(event));

	return is_pending(event) ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event)
{
	SIM_LOCKED(check_event(event));

	return event->marker ? sim_await_marker(event->context, event->marker) :
			       CUDA_SUCCESS;
}

CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end)
{
	SIM_LOCKED(check_event(start) ? check_event(start) : check_event(end));

	if (!milliseconds)
		return CUDA_ERROR_INVALID_VALUE;
	if (!start->marker || !end->marker ||
	    (start->flags | end->flags) & CU_EVENT_DISABLE_TIMING)
		return CUDA_ERROR_INVALID_HANDLE;
	if (is_pending(start) || is_pending(end))
		return CUDA_ERROR_NOT_READY;
	*milliseconds = S64(end->marker->time - start->marker->time) / 1e6;
	return CUDA_SUCCESS;
}

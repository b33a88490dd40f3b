#include "host/auto/contexts.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "host/auto/server.h"
#include "host/cuda/attach.h"

#define CAPTURE_MODE_RELAXED 2

struct module {
	struct module *next;
	struct ptxio_auto_module is;
	unsigned long number;
};

/* Is held while the driver may wait for a kernel, so few launches take it. */
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
static struct module *_Atomic modules; /* the newest first */
static atomic_ulong newest;

/* Is held only for a moment. A change to the contexts holds both locks. */
static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;
static struct ptxio_context *contexts;
static size_t context_count;

void ptxio_contexts_add_module(const struct ptxio_auto_module *module)
{
	struct module *added = malloc(sizeof(*added));

	if (!added) {
		ptxio_auto_say("cannot serve a module: out of memory");
		return;
	}
	pthread_mutex_lock(&changing);
	*added = (struct module){ modules, *module, ++newest };
	modules = added;
	pthread_mutex_unlock(&changing);
}

void ptxio_contexts_remove_module(const void *handle)
{
	struct module *before = NULL, *at;

	pthread_mutex_lock(&changing);
	for (at = modules; at && at->is.handle != handle; at = at->next)
		before = at;
	if (at && before)
		before->next = at->next;
	else if (at)
		modules = at->next;
	pthread_mutex_unlock(&changing);
	free(at);
}

bool ptxio_contexts_have_modules(void)
{
	return modules;
}

bool ptxio_contexts_get(size_t index, struct ptxio_context *context)
{
	bool exists;

	pthread_mutex_lock(&reading);
	exists = index < context_count;
	if (exists)
		*context = contexts[index];
	pthread_mutex_unlock(&reading);
	return exists;
}

/* Returns context_count if it is not there. The caller holds a lock. */
static size_t index_of(CUcontext handle)
{
	size_t index = 0;

	while (index < context_count && contexts[index].handle != handle)
		index++;
	return index;
}

/* What is known of the current context. One that was reset is a new one. */
static struct ptxio_context current(const struct ptxio_driver *driver)
{
	struct ptxio_context context = { 0 };
	size_t index;

	if (driver->cuCtxGetCurrent(&context.handle) || !context.handle)
		return (struct ptxio_context){ 0 };
	pthread_mutex_lock(&reading);
	index = index_of(context.handle);
	if (index < context_count)
		context = contexts[index];
	pthread_mutex_unlock(&reading);
	if (ptxio_pinned_is_orphan(&context.slots, driver))
		return (struct ptxio_context){ .handle = context.handle };
	return context;
}

/* Without memory for a new entry, the next launch looks at the modules again.
 */
static void remember(const struct ptxio_cuda *cuda, CUcontext handle,
		     int device)
{
	struct ptxio_context context = { handle, device, .newest = newest };
	struct ptxio_context *grown;
	size_t index = index_of(handle);

	for (struct ptxio_attachment *at = cuda->attachments; at; at = at->next)
		if (at->context == handle)
			context.slots = at->slots;
	pthread_mutex_lock(&reading);
	grown = reallocarray(contexts, context_count + 1, sizeof(*contexts));
	if (grown)
		contexts = grown;
	if (grown && index == context_count)
		context_count++;
	if (index < context_count)
		contexts[index] = context;
	pthread_mutex_unlock(&reading);
}

/* New slots may get the address of theirs, and would make them seem alive. */
static void forget_reset_contexts(const struct ptxio_driver *driver)
{
	for (size_t i = context_count; i-- > 0;) {
		if (!ptxio_pinned_is_orphan(&contexts[i].slots, driver))
			continue;
		pthread_mutex_lock(&reading);
		contexts[i] = contexts[--context_count];
		pthread_mutex_unlock(&reading);
	}
}

static void attach_new_modules(struct ptxio_cuda *cuda)
{
	struct ptxio_context context = current(&cuda->driver);
	struct ptxio_error error;

	forget_reset_contexts(&cuda->driver);
	for (struct module *at = modules; at && at->number > context.newest;
	     at = at->next) {
		void *channel = NULL;
		int device = context.device;
		const char *why =
			at->is.locate(at->is.symbol, &channel, &device);

		/* The runtime may have made a context current only now. */
		context = current(&cuda->driver);
		context.device = device;
		if (at->number <= context.newest)
			break;
		if (!why && ptxio_cuda_attach_aside(cuda, (uintptr_t)channel,
						    &error) < 0)
			why = error.text;
		if (why)
			ptxio_auto_say("cannot serve kernels on device %d: %s",
				       device, why);
	}
	if (context.handle)
		remember(cuda, context.handle, context.device);
}

/* Any thread's stream capture forbids allocating, unless this thread's mode is
 * relaxed. */
void ptxio_contexts_attach(struct ptxio_cuda *cuda)
{
	CUresult (*exchange_mode)(int *mode);
	int mode = CAPTURE_MODE_RELAXED;
	bool relaxed;

	if (current(&cuda->driver).newest == newest)
		return;
	*(void **)&exchange_mode = dlsym(cuda->driver.library,
					 "cuThreadExchangeStreamCaptureMode");
	relaxed = exchange_mode && !exchange_mode(&mode);
	pthread_mutex_lock(&changing);
	attach_new_modules(cuda);
	pthread_mutex_unlock(&changing);
	if (relaxed)
		exchange_mode(&mode);
}

void ptxio_contexts_detach(struct ptxio_cuda *cuda, int device)
{
	pthread_mutex_lock(&changing);
	for (size_t i = context_count; i-- > 0;) {
		CUcontext handle = contexts[i].handle;

		if (contexts[i].device != device)
			continue;
		pthread_mutex_lock(&reading);
		contexts[i] = contexts[--context_count];
		pthread_mutex_unlock(&reading);
		ptxio_cuda_detach(cuda, handle);
	}
	pthread_mutex_unlock(&changing);
}

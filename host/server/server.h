/* The inside of a server. */
#ifndef PTXIO_SERVER_SERVER_H
#define PTXIO_SERVER_SERVER_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>

#include <ptxio/host.h>

#include "host/driver.h"
#include "host/ffi/functions.h"
#include "host/paths/folders.h"
#include "host/server/descriptors.h"
#include "host/server/output.h"
#include "host/server/parcels.h"
#include "host/server/regions.h"
#include "host/server/render.h"
#include "host/trace/trace.h"

#define PTXIO_COUNTERS(X)                                                   \
	X(messages)	       /* exchanges, but for the retries */         \
	X(data_messages)       /* those of read, write, pread and pwrite */ \
	X(messages_by_address) /* of those, for registered buffers */       \
	X(retries) /* exchanges spent waiting for a blocked call */         \
	X(bytes_read)                                                       \
	X(bytes_written)                                                    \
	X(pinned_bytes)

struct ptxio_counters {
#define PTXIO_COUNTER(name) uint64_t name;
	PTXIO_COUNTERS(PTXIO_COUNTER)
#undef PTXIO_COUNTER
};

/* The host's view of one context's slots. */
struct ptxio_slots {
	struct ptxio_slots *next;
	struct ptxio_port port;
	unsigned char *memory;
	uint32_t seen[]; /* each slot's last request flag */
};

struct ptxio_server {
	/* Guards what the driver has allocated. Taken before @lock. */
	pthread_mutex_t attach_lock;
	struct ptxio_driver driver;
	struct ptxio_attachment *attachments;

	pthread_t thread;
	atomic_bool thread_runs;

	/* Guards the rest. A driver call may await a reply: only DMA risks it.
	 */
	pthread_mutex_t lock;
	uint32_t chunk_size, slot_count;
	bool short_io;
	struct ptxio_slots *slots;
	char *input;	   /* where a request's payload is copied to */
	uint64_t progress; /* grows whenever a call gets somewhere */

	struct ptxio_descriptors descriptors;
	struct ptxio_folders folders;
	struct ptxio_functions functions;
	struct ptxio_parcels parcels;
	struct ptxio_tracer *tracer; /* NULL unless calls are watched */
	struct ptxio_regions regions;
	struct ptxio_renderer renderer;
	struct ptxio_counters counters;
	ptxio_output_fn *on_output;
	void *output_data;

	/*
	 * Device code is the process's own: it gets SIGPIPE, and a thread that
	 * exits or aborts is not answered, since on_ending ends the process.
	 */
	bool owns_process;
	/* A session's wait serves too, so SIGPIPE must reach either thread. */
	bool in_session;
	bool cancelled, ended, ending_is_news;
	struct ptxio_ending ending;
	char cause[2048];
	ptxio_ending_fn *on_ending;
	void *ending_data;

	struct ptxio_error error;
	struct ptxio_output output;
};

/* Makes @error the server's if @status is a failure. Returns @status. */
int ptxio_server_report(struct ptxio_server *server, int status,
			const struct ptxio_error *error);

/* A port as the settings ask for it, without its addresses. */
struct ptxio_port ptxio_server_plan_port(struct ptxio_server *server);

/* Starts to serve slots at @memory, which must outlive @server. 0 or -ENOMEM.
 */
int ptxio_server_add_slots(struct ptxio_server *server,
			   const struct ptxio_port *port, void *memory);

/* Stops serving the slots at @memory, if it does. No call may be in flight. */
void ptxio_server_remove_slots(struct ptxio_server *server, const void *memory);

/* Opens the application's driver, unless a session has chosen one. */
int ptxio_server_need_driver(struct ptxio_server *server,
			     struct ptxio_error *error);
void ptxio_server_detach_all(struct ptxio_server *server);

/* Describes a kernel's failure with all that is known. Returns -EFAULT. */
int ptxio_server_describe_fault(struct ptxio_server *server, CUresult result,
				struct ptxio_error *error);

#endif

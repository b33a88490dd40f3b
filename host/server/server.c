/* A server's life, settings and standard descriptors. */
#include "host/server/server.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_CHUNK_SIZE (256 << 10)
#define MAX_CHUNK_SIZE (1 << 30)
#define MAX_SLOTS 4096
#define PINNED_BYTES_LIMIT (32 << 20)

/* So that a printf of one chunk of text is one message, format and all. */
#define FORMAT_ROOM 4096

/* What is closed on the host is closed on the device. */
static int inherit(struct ptxio_server *server, int first, int last)
{
	for (int fd = first; fd <= last; fd++) {
		int status = ptxio_server_bind(server, fd, fd);

		if (status == -EBADF)
			status = ptxio_server_bind(server, fd, -1);
		if (status < 0)
			return status;
	}
	return 0;
}

int ptxio_server_new(struct ptxio_server **created)
{
	struct ptxio_server *server = calloc(1, sizeof(*server));
	int status;

	*created = NULL;
	if (!server)
		return -ENOMEM;
	pthread_mutex_init(&server->attach_lock, NULL);
	pthread_mutex_init(&server->lock, NULL);
	server->chunk_size = DEFAULT_CHUNK_SIZE;
	server->slot_count = PTXIO_DEFAULT_SLOTS;
	ptxio_descriptors_init(&server->descriptors);
	ptxio_parcels_init(&server->parcels);
	status = ptxio_renderer_init(&server->renderer);
	if (status == 0)
		status = inherit(server, STDIN_FILENO, STDERR_FILENO);
	if (status < 0)
		ptxio_server_free(server);
	else
		*created = server;
	return status;
}

void ptxio_server_free(struct ptxio_server *server)
{
	if (!server)
		return;
	ptxio_server_stop(server);
	ptxio_server_detach_all(server);
	ptxio_driver_unload(&server->driver);
	while (server->slots) {
		struct ptxio_slots *slots = server->slots;

		server->slots = slots->next;
		free(slots);
	}
	ptxio_output_forget(&server->output);
	ptxio_descriptors_release(&server->descriptors);
	ptxio_folders_release(&server->folders);
	ptxio_functions_release(&server->functions);
	ptxio_tracer_free(server->tracer);
	ptxio_parcels_release(&server->parcels);
	ptxio_renderer_release(&server->renderer);
	pthread_mutex_destroy(&server->lock);
	pthread_mutex_destroy(&server->attach_lock);
	free(server->input);
	free(server);
}

const char *ptxio_server_error(const struct ptxio_server *server)
{
	return server->error.text;
}

int ptxio_server_report(struct ptxio_server *server, int status,
			const struct ptxio_error *error)
{
	if (status < 0) {
		pthread_mutex_lock(&server->lock);
		ptxio_fail(&server->error, status, "%s", error->text);
		pthread_mutex_unlock(&server->lock);
	}
	return status;
}

static int set_number(struct ptxio_server *server, uint32_t *setting,
		      uint64_t value, uint32_t most, const char *what)
{
	if (value < 1 || value > most)
		return ptxio_fail(&server->error, -EINVAL,
				  "%s must be from 1 to %" PRIu32
				  ", not %" PRIu64,
				  what, most, value);
	*setting = value;
	return 0;
}

static int set(struct ptxio_server *server, enum ptxio_server_setting setting,
	       uint64_t value)
{
	if (server->slots)
		return ptxio_fail(
			&server->error, -EBUSY,
			"settings are fixed once a module is attached");
	switch (setting) {
	case PTXIO_CHUNK_SIZE:
		return set_number(server, &server->chunk_size, value,
				  MAX_CHUNK_SIZE, "the chunk size");
	case PTXIO_SLOTS:
		return set_number(server, &server->slot_count, value, MAX_SLOTS,
				  "the number of slots");
	case PTXIO_CALL_STATS:
		return ptxio_trace_count_calls(server, value);
	case PTXIO_SHORT_IO:
		server->short_io = value;
		return 0;
	}
	return ptxio_fail(&server->error, -EINVAL, "no server setting is %d",
			  (int)setting);
}

int ptxio_server_set(struct ptxio_server *server,
		     enum ptxio_server_setting setting, uint64_t value)
{
	int status;

	pthread_mutex_lock(&server->lock);
	status = set(server, setting, value);
	pthread_mutex_unlock(&server->lock);
	return status;
}

struct ptxio_port ptxio_server_plan_port(struct ptxio_server *server)
{
	struct ptxio_port port = { 0 };

	pthread_mutex_lock(&server->lock);
	port.chunk_size = server->chunk_size;
	port.slot_count = server->slot_count;
	port.flags = server->short_io ? PTXIO_PORT_SHORT_IO : 0;
	pthread_mutex_unlock(&server->lock);

	port.capacity =
		roundup(MAX(port.chunk_size + FORMAT_ROOM, PTXIO_MIN_CAPACITY),
			sizeof(struct ptxio_slot));
	/* The line after the payload is room for the skew. */
	port.slot_stride = port.capacity + 2 * sizeof(struct ptxio_slot);
	port.slot_count =
		MIN(port.slot_count,
		    MAX(1, (PINNED_BYTES_LIMIT - 1) / port.slot_stride));
	return port;
}

int ptxio_server_add_slots(struct ptxio_server *server,
			   const struct ptxio_port *port, void *memory)
{
	struct ptxio_slots *slots = calloc(
		1, sizeof(*slots) + port->slot_count * sizeof(*slots->seen));
	bool has_room;

	if (!slots)
		return -ENOMEM;
	slots->port = *port;
	slots->memory = memory;
	for (size_t i = 0; i < port->slot_count; i++)
		memset(slots->memory + i * port->slot_stride, 0,
		       sizeof(struct ptxio_slot));

	pthread_mutex_lock(&server->lock);
	if (!server->input)
		server->input = malloc(port->capacity);
	has_room = server->input;
	if (has_room) {
		slots->next = server->slots;
		server->slots = slots;
		server->counters.pinned_bytes +=
			(uint64_t)port->slot_count * port->slot_stride;
	}
	pthread_mutex_unlock(&server->lock);
	if (!has_room)
		free(slots);
	return has_room ? 0 : -ENOMEM;
}

void ptxio_server_remove_slots(struct ptxio_server *server, const void *memory)
{
	struct ptxio_slots **link = &server->slots, *slots;

	pthread_mutex_lock(&server->lock);
	while (*link && (*link)->memory != memory)
		link = &(*link)->next;
	slots = *link;
	if (slots)
		*link = slots->next;
	pthread_mutex_unlock(&server->lock);
	free(slots);
}

static int bind_file(struct ptxio_server *server, int device_fd, int host_fd,
		     int callback_stream)
{
	struct ptxio_file *file = NULL;
	int status = ptxio_file_share(host_fd, &file);

	if (status == 0) {
		file->callback_stream = callback_stream;
		status = ptxio_descriptors_put(&server->descriptors, device_fd,
					       file, false);
	}
	if (status < 0)
		return ptxio_fail(&server->error, status,
				  "cannot bind descriptor %d to %d: %s",
				  host_fd, device_fd, strerror(-status));
	return 0;
}

int ptxio_server_bind(struct ptxio_server *server, int device_fd, int host_fd)
{
	int status = 0;

	pthread_mutex_lock(&server->lock);
	if (host_fd == -1)
		ptxio_descriptors_close(&server->descriptors, device_fd);
	else
		status = bind_file(server, device_fd, host_fd, 0);
	pthread_mutex_unlock(&server->lock);
	return status;
}

/* To every call but a write, the callback's descriptors are /dev/null. */
static int bind_callback(struct ptxio_server *server)
{
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC), status = 0;

	if (null < 0)
		return ptxio_fail(&server->error, -errno,
				  "cannot open /dev/null: %s", strerror(errno));
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && status == 0; fd++)
		status = bind_file(server, fd, null, fd);
	close(null);
	return status;
}

int ptxio_server_on_output(struct ptxio_server *server, ptxio_output_fn *output,
			   void *data)
{
	int status = output ? 0 : inherit(server, STDOUT_FILENO, STDERR_FILENO);

	pthread_mutex_lock(&server->lock);
	server->on_output = output;
	server->output_data = data;
	if (output)
		status = bind_callback(server);
	pthread_mutex_unlock(&server->lock);
	return status;
}

void ptxio_server_counters(struct ptxio_server *server,
			   ptxio_counter_fn *report, void *data)
{
	pthread_mutex_lock(&server->lock);
#define REPORT(name) report(data, #name, server->counters.name);
	PTXIO_COUNTERS(REPORT)
	ptxio_trace_report(server, report, data);
	pthread_mutex_unlock(&server->lock);
}

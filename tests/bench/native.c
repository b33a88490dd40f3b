/* The client compiled for the CPU, on one thread, and a server on another. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/bench/bench.h"
#include "tests/core/native.h"

#define CALLS 10000
#define FILE_SIZE (256 * MIB)
#define PACKET 64
#define PACKETS_SIZE (16 * MIB)
#define LINES 32

struct rig {
	struct ptxio_server *server;
	struct native_link link;
};

static void rig_open(struct rig *rig)
{
	require(ptxio_server_new(&rig->server) == 0 &&
			native_connect(&rig->link, rig->server),
		"creating a server");
}

static void rig_close(struct rig *rig)
{
	ptxio_server_free(rig->server);
	native_disconnect(&rig->link);
}

static cpu_set_t allowed;

/* Left alone, a short-lived thread often shares its creator's processor. */
static void pin(pthread_t other)
{
	pthread_t threads[] = { pthread_self(), other };

	for (int cpu = 0, next = 0; cpu < CPU_SETSIZE && next < 2; cpu++) {
		cpu_set_t one;

		CPU_ZERO(&one);
		CPU_SET(cpu, &one);
		if (CPU_ISSET(cpu, &allowed))
			pthread_setaffinity_np(threads[next++], sizeof(one),
					       &one);
	}
}

static int64_t note_thread(void *thread, struct ptxio_call *call PTXIO_UNUSED)
{
	*(pthread_t *)thread = pthread_self();
	return 0;
}

/* The thread runs only while it is measured, to leave the baselines a core. */
static void rig_start(struct rig *rig)
{
	static pthread_t thread;

	require(ptxio_server_start(rig->server) == 0, "starting the server");
	ptxio_server_lock(rig->server)->routes[PTXIO_OP_getid] =
		(struct ptxio_route){ note_thread, &thread };
	ptxio_server_unlock(rig->server, 0, NULL);
	require(ptxio_getid(0) == 0, "finding the server's thread");
	pin(thread);
	ptxio_close(-1);
}

/* Two threads and nothing but flags, with a packet for each handshake or none.
 */
struct bare {
	_Alignas(64) uint32_t request, reply;
	_Alignas(64) unsigned char packet[PACKET];
	_Alignas(64) uint32_t count;
	unsigned char *from, *to;
	bool inbound; /* the echoing thread sends the packets */
};

static void await_flag(const uint32_t *flag, uint32_t value)
{
	for (uint16_t polls = 1; !ptxio_flag_is(flag, value); polls++)
		if (!polls)
			sched_yield();
}

static void move_packet(struct bare *bare, size_t number, bool sending)
{
	if (bare->from && sending)
		memcpy(bare->packet, bare->from + number * PACKET, PACKET);
	else if (bare->from)
		memcpy(bare->to + number * PACKET, bare->packet, PACKET);
}

static void *echo(void *data)
{
	struct bare *bare = data;

	ptxio_raise_flag(&bare->reply, ~0u);
	for (uint32_t i = 0; i < bare->count; i++) {
		await_flag(&bare->request, i + 1);
		move_packet(bare, i, bare->inbound);
		ptxio_raise_flag(&bare->reply, i + 1);
	}
	return NULL;
}

static double time_handshakes(struct bare *bare)
{
	pthread_t thread;
	double time;

	require(pthread_create(&thread, NULL, echo, bare) == 0, "a new thread");
	pin(thread);
	await_flag(&bare->reply, ~0u);
	time = seconds();
	for (uint32_t i = 0; i < bare->count; i++) {
		if (!bare->inbound)
			move_packet(bare, i, true);
		ptxio_raise_flag(&bare->request, i + 1);
		await_flag(&bare->reply, i + 1);
		if (bare->inbound)
			move_packet(bare, i, false);
	}
	time = seconds() - time;
	pthread_join(thread, NULL);
	return time;
}

/* Closing no descriptor takes the whole path, but makes no system call. */
static double time_calls(struct rig *rig, uint32_t count)
{
	double time;

	rig_start(rig);
	time = seconds();
	for (uint32_t i = 0; i < count; i++)
		if (ptxio_close(-1) != -PTXIO_EBADF)
			require(false, "an empty call");
	time = seconds() - time;
	ptxio_server_stop(rig->server);
	return time;
}

static void bench_empty_call(struct rig *rig)
{
	static const struct row row = { "Empty call", "bare flag round trip",
					" ns", AT_MOST, 1.5 };
	uint32_t count = scaled(CALLS);
	struct series series = { 0 };

	for (int i = 0; i < runs_of(MAX_RUNS); i++) {
		double ours = time_calls(rig, count);

		series_add(&series, ours / count * 1e9,
			   time_handshakes(&(struct bare){ .count = count }) /
				   count * 1e9);
	}
	print_row("CPU", &row, &series);
}

struct bulk {
	struct rig *rig;
	unsigned char *buffer;
	size_t size;
	bool writing;
};

static double time_direct(const struct bulk *bulk, unsigned char *buffer,
			  size_t size)
{
	int fd = open("data", O_RDWR);
	double time = seconds();
	ssize_t moved = bulk->writing ? write(fd, buffer, size) :
					read(fd, buffer, size);

	time = seconds() - time;
	require(moved == (ssize_t)size && close(fd) == 0, "a direct transfer");
	return time;
}

static double direct_rate(const struct bulk *bulk)
{
	return (double)bulk->size / 1e9 /
	       time_direct(bulk, bulk->buffer, bulk->size);
}

/* The packets collect in a buffer, which takes one system call. */
static double packet_rate(const struct bulk *bulk)
{
	size_t size = scaled(PACKETS_SIZE);
	unsigned char *host = patterned(size);
	struct bare bare = { .count = size / PACKET,
			     .from = bulk->writing ? bulk->buffer : host,
			     .to = bulk->writing ? host : bulk->buffer,
			     .inbound = !bulk->writing };
	double time = time_handshakes(&bare) + time_direct(bulk, host, size);

	munmap(host, size);
	return (double)size / 1e9 / time;
}

static double client_rate(const struct bulk *bulk)
{
	double time;
	long moved;
	int fd;

	rig_start(bulk->rig);
	fd = ptxio_open("data", PTXIO_O_RDWR, 0);
	time = seconds();
	moved = bulk->writing ? ptxio_write(fd, bulk->buffer, bulk->size) :
				ptxio_read(fd, bulk->buffer, bulk->size);
	time = seconds() - time;
	require(moved == (long)bulk->size && ptxio_close(fd) == 0,
		"a transfer");
	ptxio_server_stop(bulk->rig->server);
	return (double)bulk->size / 1e9 / time;
}

static double registered_rate(const struct bulk *bulk)
{
	double rate;

	native_register(&bulk->rig->link, bulk->rig->server, bulk->buffer,
			bulk->size);
	rate = client_rate(bulk);
	native_register(&bulk->rig->link, bulk->rig->server, NULL, 0);
	return rate;
}

static void bench_bulk(const struct bulk *bulk, const char *copied_title,
		       const char *registered_title)
{
	const char *direct = bulk->writing ? "direct `write`" : "direct `read`";
	struct series copied = { 0 }, packets = { 0 }, registered = { 0 };

	for (int i = 0; i < runs_of(9); i++) {
		double ours = client_rate(bulk), baseline = direct_rate(bulk);

		series_add(&copied, ours, baseline);
		series_add(&registered, registered_rate(bulk), baseline);
		series_add(&packets, ours, packet_rate(bulk));
	}
	require_contents("data", bulk->buffer, bulk->size);
	print_row("CPU",
		  &(struct row){ copied_title, direct, " GB/s", AT_LEAST, 0.8 },
		  &copied);
	print_row("CPU",
		  &(struct row){ "The same", "64 bytes per handshake", " GB/s",
				 AT_LEAST, 10 },
		  &packets);
	print_row("CPU",
		  &(struct row){ registered_title, direct, " GB/s", AT_LEAST,
				 0.8 },
		  &registered);
}

void bench_native(void)
{
	struct rig rig;
	struct bulk bulk = { &rig, patterned(scaled(FILE_SIZE)),
			     scaled(FILE_SIZE), true };

	sched_getaffinity(0, sizeof(allowed), &allowed);
	rig_open(&rig);
	bench_empty_call(&rig);
	write_file("data", bulk.buffer, bulk.size);
	bench_bulk(&bulk, "256 MiB `write`, copied through slots",
		   "256 MiB `write`, registered buffer");
	bulk.writing = false;
	bench_bulk(&bulk, "256 MiB `read`, copied through slots",
		   "256 MiB `read`, registered buffer");
	unlink("data");
	munmap(bulk.buffer, bulk.size);
	rig_close(&rig);
	sched_setaffinity(0, sizeof(allowed), &allowed);
}

/* The linker sends the server's writes here. */
static struct {
	bool on;
	uint32_t writes, lines;
} watch;

static uint32_t acknowledged_lines(void)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < LINES; i++)
		count += ptxio_slot_at(i)->reply != 0;
	return count;
}

ssize_t __real_write(int fd, const void *bytes, size_t size);
ssize_t __wrap_write(int fd, const void *bytes, size_t size);
ssize_t __wrap_write(int fd, const void *bytes, size_t size)
{
	if (watch.on) {
		require(acknowledged_lines() <= watch.lines,
			"no line is acknowledged before it is written");
		watch.writes++;
		for (size_t i = 0; i < size; i++)
			watch.lines += ((const char *)bytes)[i] == '\n';
	}
	return __real_write(fd, bytes, size);
}

static void post_line(uint32_t slot)
{
	struct ptxio_cursor cursor = { .format = "line %u\n",
				       .arguments = (ptxio_u8 *)&slot };
	struct ptxio_packer packer = { .payload = ptxio_payload_at(slot),
				       .capacity = PTXIO_MIN_CAPACITY };
	struct ptxio_request request;

	ptxio_pack_format(&packer, &cursor);
	ptxio_pack_end(&packer);
	ptxio_begin(&request, PTXIO_OP_print)->as.print.fd = STDOUT_FILENO;
	request.wire.message.size = packer.size;
	ptxio_post(&request, slot);
}

static uint32_t count_writes(bool together)
{
	struct rig rig;
	int ends[2];

	rig_open(&rig);
	require(pipe(ends) == 0 && ptxio_server_bind(rig.server, STDOUT_FILENO,
						     ends[1]) == 0,
		"a pipe for stdout");
	watch.writes = watch.lines = 0;
	watch.on = true;
	for (uint32_t i = 0; i < LINES; i++) {
		post_line(i);
		if (!together || i == LINES - 1)
			ptxio_server_poll(rig.server);
	}
	watch.on = false;
	require(watch.lines == LINES && acknowledged_lines() == LINES,
		"every line is written and acknowledged");
	rig_close(&rig);
	close(ends[0]);
	close(ends[1]);
	return watch.writes;
}

void bench_batching(void)
{
	static const struct row row = {
		"System calls for 32 slots with a line each",
		"one slot at a time", "", EXACTLY, 1.0 / LINES
	};

	print_count("CPU", &row, count_writes(true), count_writes(false));
}

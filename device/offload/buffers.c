/*
 * The output buffers that a program asks for with setvbuf. The host cannot
 * reach them, so a kernel flushes them all before it ends. One lock guards
 * them.
 */
#include "../bare/streams/stream.h"

#define LARGEST_BUFFER (1 << 20)

struct buffer {
	FILE *stream;
	/* In the list of those that wait for the kernel's end, if @link. */
	struct buffer *next, **link;
	size_t size, used;
	bool by_line;
	char bytes[]; /* and one more, for snprintf's NUL */
};

/* Bytes to write, or a format. */
struct output {
	const char *text;
	size_t size;
	const void *arguments;
};

static struct buffer *waiting;
static ptxio_u32 lock;

static struct buffer *buffer_of(const FILE *stream)
{
	return (struct buffer *)stream->write_next;
}

static void take_off_list(struct buffer *buffer)
{
	if (!buffer->link)
		return;
	*buffer->link = buffer->next;
	if (buffer->next)
		buffer->next->link = buffer->link;
	buffer->link = NULL;
}

/* What cannot be written stays, so that fclose fails too. */
static __attribute__((noinline)) long flush(struct buffer *buffer)
{
	size_t done = 0;
	long moved = 1;

	while (done < buffer->used && moved > 0) {
		moved = ptxio_write(buffer->stream->fd, buffer->bytes + done,
				    buffer->used - done);
		done += moved > 0 ? moved : 0;
	}
	/* Until now, a thread that flushes all must find it, and so wait. */
	take_off_list(buffer);
	buffer->used -= done;
	memmove(buffer->bytes, buffer->bytes + done, buffer->used);
	return !buffer->used ? 0 : moved ? moved : -EIO;
}

/* Counts in the @size bytes that were just stored. */
static long keep(struct buffer *buffer, size_t size)
{
	bool ends_line = buffer->by_line &&
			 memchr(buffer->bytes + buffer->used, '\n', size);

	buffer->used += size;
	if (!buffer->link) {
		buffer->next = waiting;
		if (waiting)
			waiting->link = &buffer->next;
		*(buffer->link = &waiting) = buffer;
	}
	return ends_line ? flush(buffer) : 0;
}

/* A call's output is never split, so lines from many threads do not mix. */
static long add_bytes(FILE *stream, void *data)
{
	struct buffer *buffer = buffer_of(stream);
	const struct output *output = data;
	long status = 0;

	if (output->size > buffer->size - buffer->used)
		status = flush(buffer);
	if (status < 0)
		return status;
	if (output->size > buffer->size)
		return ptxio_write(buffer->stream->fd, output->text,
				   output->size);
	memcpy(buffer->bytes + buffer->used, output->text, output->size);
	status = keep(buffer, output->size);
	return status < 0 ? status : (long)output->size;
}
IN_TURN(add_bytes, lock)

static long add_formatted(FILE *stream, void *data)
{
	struct buffer *buffer = buffer_of(stream);
	const struct output *output = data;
	size_t room = buffer->size - buffer->used;
	long length = ptxio_vsnprintf(buffer->bytes + buffer->used, room + 1,
				      output->text, output->arguments);
	bool fits = length >= 0 && (size_t)length <= room;
	long status = fits ? keep(buffer, length) : flush(buffer);

	if (status < 0 || fits)
		return status < 0 ? status : length;
	return ptxio_vdprintf(buffer->stream->fd, output->text,
			      output->arguments);
}
IN_TURN(add_formatted, lock)

/* With no stream, flushes them all. */
static long drain(FILE *stream, void *data)
{
	struct buffer *buffer;
	long status = 0;

	(void)data;
	if (stream)
		return flush(buffer_of(stream));
	while ((buffer = waiting)) {
		long result = flush(buffer);

		if (result < 0)
			stream_fail(buffer->stream, status = result);
	}
	return status;
}
IN_TURN(drain, lock)

long ptxio_stream_write(FILE *stream, const void *bytes, size_t size)
{
	if (!buffer_of(stream))
		return ptxio_write(stream->fd, bytes, size);
	return add_bytes_in_turn(stream, &(struct output){ bytes, size, NULL });
}

long ptxio_stream_format(FILE *stream, const char *format,
			 const void *arguments)
{
	if (!buffer_of(stream))
		return ptxio_vdprintf(stream->fd, format, arguments);
	return add_formatted_in_turn(stream,
				     &(struct output){ format, 0, arguments });
}

long ptxio_stream_drain(FILE *stream)
{
	if (stream ? !buffer_of(stream) : !*(void *volatile *)&waiting)
		return 0;
	return drain_in_turn(stream, NULL);
}

void ptxio_stream_show_prompt(void)
{
	FILE *stream = &ptxio_standard_streams[STDOUT_FILENO];

	if (buffer_of(stream) && buffer_of(stream)->by_line)
		stdout_result(ptxio_stream_drain(stream));
}

/* The program's own array may be gone before the flush, so it is not used. */
long ptxio_stream_buffer(FILE *stream, int mode, size_t size)
{
	long status = ptxio_stream_drain(stream);
	struct buffer *buffer;

	free(buffer_of(stream));
	stream->write_next = NULL;
	if (status < 0 || mode == _IONBF ||
	    stream->flags & PTXIO_STREAM_NO_WRITES)
		return status;
	size = !size ? BUFSIZ : size < LARGEST_BUFFER ? size : LARGEST_BUFFER;
	buffer = malloc(sizeof(*buffer) + size + 1);
	if (!buffer)
		return -ENOMEM;
	*buffer = (struct buffer){ stream, .size = size,
				   .by_line = mode == _IOLBF };
	stream->write_next = (char *)buffer;
	return 0;
}

/* host/linker/offload/flushes.c writes the calls. */
void ptxio_flush_buffers(void)
{
	ptxio_stream_drain(NULL);
}

void exit(int status)
{
	ptxio_stream_drain(NULL);
	ptxio_exit(status);
}

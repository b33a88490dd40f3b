/* Reading from streams. Each call holds the stream's lock throughout. */
#include "stream.h"

#define FIRST_LINE_SIZE 128

static bool has_buffer(FILE *stream)
{
	if (stream->buffer)
		return true;
	stream->buffer = malloc(STREAM_PUSH_BACK + STREAM_WINDOW);
	if (!stream->buffer)
		return !stream_fail(stream, -ENOMEM);
	stream->next = stream->end = stream->buffer + STREAM_PUSH_BACK;
	return true;
}

/* Returns the count, or 0 after setting a flag. */
static size_t read_file(FILE *stream, char *to, size_t size)
{
	long moved;

	if (stream->flags & PTXIO_STREAM_AT_END)
		return 0;
	if (stream->fd == STDIN_FILENO ||
	    stream->flags & PTXIO_STREAM_UNBUFFERED)
		ptxio_stream_show_prompt();
	moved = stream->flags & PTXIO_STREAM_NO_READS ?
			-EBADF :
			ptxio_read(stream->fd, to, size);
	if (moved < 0)
		stream_fail(stream, moved);
	else if (!moved)
		__sync_fetch_and_or(&stream->flags, PTXIO_STREAM_AT_END);
	return moved < 0 ? 0 : moved;
}

bool ptxio_stream_fill(FILE *stream)
{
	size_t unread = stream->end - stream->next, moved;

	if (unread >= STREAM_WINDOW || !has_buffer(stream))
		return false;
	stream->next = memmove(stream->buffer + STREAM_PUSH_BACK, stream->next,
			       unread);
	moved = read_file(stream, stream->next + unread,
			  stream->flags & PTXIO_STREAM_UNBUFFERED ?
				  1 :
				  STREAM_WINDOW - unread);
	stream->end = stream->next + unread + moved;
	return moved;
}

static long take_byte(FILE *stream, void *data)
{
	(void)data;
	if (stream->next == stream->end && !ptxio_stream_fill(stream))
		return EOF;
	return (unsigned char)*stream->next++;
}
LOCKED_FORM_OF(take_byte)

int fgetc(FILE *file)
{
	return (int)take_byte_locked(file, NULL);
}

int getc(FILE *file)
{
	return fgetc(file);
}

int getchar(void)
{
	return fgetc(stdin);
}

static long push_back(FILE *stream, void *byte)
{
	if (!has_buffer(stream) || stream->next == stream->buffer)
		return EOF;
	__sync_fetch_and_and(&stream->flags, ~PTXIO_STREAM_AT_END);
	return (unsigned char)(*--stream->next = *(char *)byte);
}
LOCKED_FORM_OF(push_back)

int ungetc(int character, FILE *file)
{
	char byte = (char)character;

	return character == EOF ? EOF : (int)push_back_locked(file, &byte);
}

struct room {
	char *bytes;
	size_t size;
	int delimiter; /* or EOF */
};

/* Fills the room, or stops after the delimiter. Returns the count. */
static long take(FILE *stream, void *data)
{
	const struct room *room = data;
	size_t done = 0, moved = 1;

	while (done < room->size && moved) {
		size_t left = room->size - done;

		if (stream->next != stream->end) {
			unsigned char byte = *stream->next++;

			room->bytes[done++] = (char)byte;
			if (byte == room->delimiter)
				break;
		} else if (room->delimiter == EOF &&
			   (left >= STREAM_WINDOW ||
			    stream->flags & PTXIO_STREAM_UNBUFFERED)) {
			moved = read_file(stream, room->bytes + done, left);
			done += moved;
		} else {
			moved = ptxio_stream_fill(stream);
		}
	}
	return (long)done;
}
LOCKED_FORM_OF(take)

size_t fread(void *items, size_t size, size_t count, FILE *file)
{
	struct room room = { items, size * count, EOF };

	return size ? take_locked(file, &room) / size : 0;
}

char *fgets(char *line, int size, FILE *file)
{
	struct room room = { line, size - 1L, '\n' };
	long length;

	if (size <= 0)
		return NULL;
	length = take_locked(file, &room);
	if (!length && room.size)
		return NULL;
	line[length] = '\0';
	return line;
}

static bool grow(struct room *line)
{
	size_t size =
		line->size < FIRST_LINE_SIZE ? FIRST_LINE_SIZE : 2 * line->size;
	char *bytes = ptxio_resize_line(line->bytes, size);

	if (bytes) {
		line->bytes = bytes;
		line->size = size;
	}
	return bytes;
}

static long take_line(FILE *stream, void *data)
{
	struct room *line = data, rest = *line;
	size_t length = 0;

	do {
		if (length + 1 >= line->size && !grow(line))
			return stream_fail(stream, -ENOMEM);
		rest.bytes = line->bytes + length;
		rest.size = line->size - length - 1;
		length += take(stream, &rest);
	} while (length + 1 == line->size &&
		 (unsigned char)line->bytes[length - 1] != line->delimiter);
	line->bytes[length] = '\0';
	return length ? (long)length : -1;
}
LOCKED_FORM_OF(take_line)

static ssize_t read_line(char **bytes, size_t *size, int delimiter, FILE *file)
{
	struct room line;
	ssize_t length;

	if (!bytes || !size)
		return posix_result(-EINVAL);
	line = (struct room){ *bytes, *bytes ? *size : 0, delimiter & 0xff };
	length = take_line_locked(file, &line);
	*bytes = line.bytes;
	*size = line.size;
	return length;
}

ssize_t getdelim(char **bytes, size_t *size, int delimiter, FILE *file)
{
	return read_line(bytes, size, delimiter, file);
}

ssize_t getline(char **bytes, size_t *size, FILE *file)
{
	return read_line(bytes, size, '\n', file);
}

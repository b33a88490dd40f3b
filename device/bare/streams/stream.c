/* Opening, closing and positioning streams. */
#include "stream.h"

#define NEW_FILE_MODE 0666
#define UNUSABLE (PTXIO_STREAM_NO_READS | PTXIO_STREAM_NO_WRITES)

FILE *stdin = &ptxio_standard_streams[STDIN_FILENO];
FILE *stdout = &ptxio_standard_streams[STDOUT_FILENO];
FILE *stderr = &ptxio_standard_streams[STDERR_FILENO];

FILE *ptxio_stream_of(FILE *file)
{
	/* Under GCC 12's OpenMP, a FILE of the host's arrives as NULL. */
	static FILE none = { .flags = UNUSABLE, .fd = -1 };

	if (!file)
		return &none;
	for (int i = 0; i < PTXIO_STANDARD_STREAMS; i++)
		if (file == ptxio_standard_streams[i].on_host)
			return &ptxio_standard_streams[i];
	return file;
}

struct position {
	long offset;
	int whence;
};

/* While output is stuck in its buffer, the descriptor's offset is wrong. */
static bool is_drained(FILE *stream)
{
	long result = ptxio_stream_drain(stream);

	return result >= 0 || !stream_fail(stream, result);
}

static long seek(FILE *stream, void *data)
{
	const struct position *to = data;
	long ahead = to->whence == SEEK_CUR ? stream->end - stream->next : 0;
	long result = ptxio_lseek(stream->fd, to->offset - ahead, to->whence);

	if (result >= 0)
		stream->next = stream->end;
	return result;
}
IN_TURN(seek, stream->lock)

static long tell(FILE *stream, void *data)
{
	long offset = ptxio_lseek(stream->fd, 0, SEEK_CUR);

	(void)data;
	return offset < 0 ? offset : offset - (stream->end - stream->next);
}
IN_TURN(tell, stream->lock)

int ptxio_stream_sync(FILE *stream)
{
	long result;

	if (stream->next == stream->end)
		return 0;
	if (!is_drained(stream))
		return EOF;
	result = seek_in_turn(stream, &(struct position){ 0, SEEK_CUR });
	return result >= 0 || result == -ESPIPE ? 0 :
						  stream_fail(stream, result);
}

int fflush(FILE *file)
{
	FILE *stream = ptxio_stream_of(file);
	long result = ptxio_stream_drain(file ? stream : NULL);

	return result < 0 ? stream_fail(stream, result) :
			    ptxio_stream_sync(stream);
}

int fseek(FILE *file, long offset, int whence)
{
	FILE *stream = ptxio_stream_of(file);
	struct position to = { offset, whence };

	if (!is_drained(stream) || posix_result(seek_in_turn(stream, &to)) < 0)
		return -1;
	__sync_fetch_and_and(&stream->flags, ~PTXIO_STREAM_AT_END);
	return 0;
}

long ftell(FILE *file)
{
	FILE *stream = ptxio_stream_of(file);

	return is_drained(stream) ? posix_result(tell_in_turn(stream, NULL)) :
				    -1;
}

int fseeko(FILE *file, off_t offset, int whence)
{
	return fseek(file, offset, whence);
}

off_t ftello(FILE *file)
{
	return ftell(file);
}

/* glibc's fpos_t starts with the offset. */
int fgetpos(FILE *file, fpos_t *position)
{
	*position = ftell(file);
	return *position < 0 ? -1 : 0;
}

int fsetpos(FILE *file, const fpos_t *position)
{
	return fseek(file, *position, SEEK_SET);
}

void clearerr(FILE *file)
{
	__sync_fetch_and_and(&ptxio_stream_of(file)->flags,
			     ~(PTXIO_STREAM_AT_END | PTXIO_STREAM_FAILED));
}

void rewind(FILE *file)
{
	fseek(file, 0, SEEK_SET);
	clearerr(file);
}

int feof(FILE *file)
{
	return !!(*(volatile int *)&ptxio_stream_of(file)->flags &
		  PTXIO_STREAM_AT_END);
}

int ferror(FILE *file)
{
	return !!(*(volatile int *)&ptxio_stream_of(file)->flags &
		  PTXIO_STREAM_FAILED);
}

int fileno(FILE *file)
{
	int fd = ptxio_stream_of(file)->fd;

	return (int)posix_result(fd < 0 ? -EBADF : fd);
}

int setvbuf(FILE *file, char *buffer, int mode, size_t size)
{
	FILE *stream = ptxio_stream_of(file);

	(void)buffer;
	if (mode < _IOFBF || mode > _IONBF)
		return EOF;
	if (mode == _IONBF)
		__sync_fetch_and_or(&stream->flags, PTXIO_STREAM_UNBUFFERED);
	return (int)posix_result(ptxio_stream_buffer(stream, mode, size));
}

void setbuf(FILE *file, char *buffer)
{
	setvbuf(file, buffer, buffer ? _IOFBF : _IONBF, 0);
}

/* Returns the flags for open, or -EINVAL. */
static int parse_mode(const char *mode)
{
	int flags = *mode == 'r' ? O_RDONLY :
		    *mode == 'w' ? O_WRONLY | O_CREAT | O_TRUNC :
		    *mode == 'a' ? O_WRONLY | O_CREAT | O_APPEND :
				   -EINVAL;

	while (flags >= 0 && *++mode && *mode != ',')
		if (*mode == '+')
			flags = (flags & ~O_ACCMODE) | O_RDWR;
		else if (*mode == 'x')
			flags |= O_EXCL;
		else if (*mode == 'e')
			flags |= O_CLOEXEC;
	return flags;
}

static FILE *allocate(void)
{
	FILE *stream = calloc(1, sizeof(*stream));

	if (stream)
		stream->allocated = true;
	return stream;
}

static FILE *begin(FILE *stream, int fd, int flags)
{
	int access = flags & O_ACCMODE;

	stream->fd = fd;
	stream->next = stream->end;
	stream->flags = access == O_RDONLY ? PTXIO_STREAM_NO_WRITES :
			access == O_WRONLY ? PTXIO_STREAM_NO_READS :
					     0;
	if (access == O_WRONLY && flags & O_APPEND)
		ptxio_lseek(fd, 0, SEEK_END);
	return stream;
}

/* Takes over @fd, which may be a negated error. */
static FILE *adopt(int fd, int flags)
{
	FILE *stream;

	if (posix_result(fd) < 0)
		return NULL;
	stream = allocate();
	if (!stream)
		ptxio_close(fd);
	return stream ? begin(stream, fd, flags) : NULL;
}

static int open_as(const char *path, int flags)
{
	return flags < 0 ? flags : ptxio_open(path, flags, NEW_FILE_MODE);
}

FILE *fopen(const char *path, const char *mode)
{
	int flags = parse_mode(mode);

	return adopt(open_as(path, flags), flags);
}

/* Returns 0 if @fd can serve a stream with @flags, or a negated error. */
static int fit_descriptor(int fd, int flags)
{
	int has = flags < 0 ? flags : ptxio_fcntl(fd, F_GETFL, 0);

	if (has < 0)
		return has;
	if ((has & O_ACCMODE) != O_RDWR && (has ^ flags) & O_ACCMODE)
		return -EINVAL;
	return flags & ~has & O_APPEND ?
		       ptxio_fcntl(fd, F_SETFL, has | O_APPEND) :
		       0;
}

FILE *fdopen(int fd, const char *mode)
{
	int flags = parse_mode(mode);
	FILE *stream;

	if (posix_result(fit_descriptor(fd, flags)) < 0)
		return NULL;
	stream = allocate();
	return stream ? begin(stream, fd, flags) : NULL;
}

static int close_stream(FILE *stream)
{
	int drained = (int)ptxio_stream_buffer(stream, _IONBF, 0);
	int closed = ptxio_close(stream->fd);

	free(stream->buffer);
	*stream = (FILE){ .flags = UNUSABLE,
			  .allocated = stream->allocated,
			  .on_host = stream->on_host,
			  .fd = -1 };
	return drained < 0 ? drained : closed;
}

/* The descriptor keeps its number, so that printf follows stdout. */
FILE *freopen(const char *path, const char *mode, FILE *file)
{
	FILE *stream = ptxio_stream_of(file);
	int flags = parse_mode(mode), opened, fd;

	ptxio_stream_buffer(stream, _IONBF, 0);
	ptxio_stream_sync(stream);
	if (!path)
		return posix_result(fit_descriptor(stream->fd, flags)) < 0 ?
			       NULL :
			       begin(stream, stream->fd, flags);
	fd = opened = file ? open_as(path, flags) : -EBADF;
	if (opened >= 0 && stream->fd >= 0 && opened != stream->fd) {
		fd = ptxio_dup2(opened, stream->fd);
		ptxio_close(opened);
	}
	if (fd < 0)
		close_stream(stream);
	return posix_result(fd) < 0 ? NULL : begin(stream, fd, flags);
}

FILE *tmpfile(void)
{
	char path[] = "/tmp/ptxio-XXXXXX";
	int fd = mkstemp(path);

	if (fd < 0)
		return NULL;
	ptxio_unlink(path);
	return adopt(fd, O_RDWR);
}

int fclose(FILE *file)
{
	FILE *stream = ptxio_stream_of(file);
	int synced = ptxio_stream_sync(stream), closed = close_stream(stream);

	if (file == stream && stream->allocated)
		free(file);
	return posix_result(closed) < 0 ? EOF : synced;
}

#include "host/core/file.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

char *ptxio_fd_path(char path[PTXIO_FD_PATH_SIZE], int fd)
{
	(void)snprintf(path, PTXIO_FD_PATH_SIZE, "/proc/self/fd/%d", fd);
	return path;
}

int ptxio_file_adopt(int fd, struct ptxio_file **file)
{
	int flags = fcntl(fd, F_GETFL);
	struct stat status;

	if (flags < 0 || fstat(fd, &status) < 0 ||
	    !(*file = malloc(sizeof(**file)))) {
		int error = errno;

		close(fd);
		return error ? -error : -ENOMEM;
	}
	**file = (struct ptxio_file){
		.fd = fd,
		.write_fd = fd,
		.references = 1,
		.type = status.st_mode & S_IFMT,
		.device = status.st_dev,
		.inode = status.st_ino,
		.host_flags = flags,
	};
	return 0;
}

/*
 * O_NONBLOCK on an inherited descriptor would reach the shell and the rest of
 * the pipeline, but opening it again gives a description that is ours alone.
 */
static int reopen_for_writing(int fd)
{
	char path[PTXIO_FD_PATH_SIZE];
	unsigned int pty;
	int opened, moved;

	/* Opening a pseudo-terminal's master would create another terminal. */
	if (ioctl(fd, TIOCGPTN, &pty) == 0)
		return -1;
	opened = open(ptxio_fd_path(path, fd),
		      O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (opened < 0 || opened > STDERR_FILENO)
		return opened;
	/* It must not stand in for a standard stream that is closed. */
	moved = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(opened);
	return moved;
}

static void choose_write_method(struct ptxio_file *file)
{
	int own;

	if (S_ISSOCK(file->type))
		file->write_method = PTXIO_WRITE_SOCKET;
	if ((file->host_flags & O_ACCMODE) == O_RDONLY ||
	    !(S_ISFIFO(file->type) || isatty(file->fd)))
		return;
	own = reopen_for_writing(file->fd);
	if (own >= 0)
		file->write_fd = own;
	else
		file->write_method = PTXIO_WRITE_POLLED;
}

int ptxio_file_share(int fd, struct ptxio_file **file)
{
	int copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	int status = copy < 0 ? -errno : ptxio_file_adopt(copy, file);

	if (copy < 0 || status != 0)
		return status;
	(*file)->nonblocking = (*file)->host_flags & O_NONBLOCK;
	if (fd == STDOUT_FILENO || fd == STDERR_FILENO)
		(*file)->host_stream = fd == STDOUT_FILENO ? stdout : stderr;
	choose_write_method(*file);
	return 0;
}

struct ptxio_file *ptxio_file_hold(struct ptxio_file *file)
{
	file->references++;
	return file;
}

void ptxio_file_end_listing(struct ptxio_file *file)
{
	if (file->listing)
		closedir(file->listing);
	file->listing = NULL;
}

int ptxio_file_release(struct ptxio_file *file)
{
	int status;

	if (!file || --file->references)
		return 0;
	ptxio_file_end_listing(file);
	if (file->write_fd != file->fd)
		close(file->write_fd);
	status = (int)ptxio_result(close(file->fd));
	free(file);
	/* Linux has closed the descriptor even so. */
	return status == -EINTR ? 0 : status;
}

bool ptxio_file_is_stream(const struct ptxio_file *file)
{
	return S_ISFIFO(file->type) || S_ISSOCK(file->type) ||
	       S_ISCHR(file->type);
}

/* An error or a hang-up counts as ready: the transfer will report it. */
static bool is_ready(int fd, short events)
{
	struct pollfd request = { .fd = fd, .events = events };

	return poll(&request, 1, 0) > 0;
}

/* No lock is needed to look: what is printed meanwhile may come in any order.
 */
bool ptxio_file_catch_up(const struct ptxio_file *file)
{
	FILE *stream = file->host_stream;
	bool has_room;

	if (!stream || !__fpending(stream))
		return true;
	if (ftrylockfile(stream) != 0)
		return false;
	has_room =
		!ptxio_file_is_stream(file) ||
		(__fpending(stream) <= PIPE_BUF && is_ready(file->fd, POLLOUT));
	if (has_room)
		(void)fflush(stream);
	funlockfile(stream);
	return has_room;
}

/*
 * A FIFO that no writer has opened yet reads as empty but polls as not ready,
 * so a blocking read polls even if the host's descriptor would not block.
 */
static bool read_must_poll(const struct ptxio_file *file)
{
	return ptxio_file_is_stream(file) &&
	       (file->host_flags & O_ACCMODE) != O_WRONLY &&
	       !(file->nonblocking && (file->host_flags & O_NONBLOCK));
}

int64_t ptxio_file_read(const struct ptxio_file *file, void *bytes, size_t size)
{
	if (size && read_must_poll(file) && !is_ready(file->fd, POLLIN))
		return -EAGAIN;
	return ptxio_result(TEMP_FAILURE_RETRY(read(file->fd, bytes, size)));
}

int64_t ptxio_file_write(const struct ptxio_file *file, const void *bytes,
			 size_t size)
{
	if (file->write_method == PTXIO_WRITE_SOCKET)
		return ptxio_result(TEMP_FAILURE_RETRY(
			send(file->fd, bytes, size, MSG_DONTWAIT)));
	if (file->write_method == PTXIO_WRITE_POLLED && size) {
		if (!is_ready(file->fd, POLLOUT))
			return -EAGAIN;
		/* Being ready promises no more room than this. */
		size = size < PIPE_BUF ? size : PIPE_BUF;
	}
	return ptxio_result(
		TEMP_FAILURE_RETRY(write(file->write_fd, bytes, size)));
}

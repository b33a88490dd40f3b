/* Advisory locks. A call that would wait for one is put off instead. */
#include <fcntl.h>
#include <sys/file.h>

#include "host/core/calls/handlers.h"
#include "host/core/translate.h"

static int64_t test_lock(struct ptxio_call *call, int fd, struct flock *lock,
			 const struct ptxio_lock_range_args *args)
{
	struct ptxio_range_lock found = { PTXIO_F_UNLCK, args->whence, 0,
					  args->start, args->length };

	if (fcntl(fd, F_GETLK, lock) < 0)
		return -errno;
	if (lock->l_type != F_UNLCK)
		found = (struct ptxio_range_lock){
			lock->l_type == F_RDLCK ? PTXIO_F_RDLCK : PTXIO_F_WRLCK,
			PTXIO_SEEK_SET, lock->l_pid, lock->l_start, lock->l_len
		};
	return ptxio_call_return_record(call, &found, sizeof(found));
}

int64_t ptxio_serve_lock_range(struct ptxio_call *call,
			       const struct ptxio_lock_range_args *args)
{
#define HOST_LOCK_TYPE(name, value) [value] = (name),
	static const short types[] = { PTXIO_LOCK_TYPES(HOST_LOCK_TYPE) };
	const struct ptxio_file *file = ptxio_call_file(call, args->fd);
	int whence = ptxio_host_seek_origin(args->whence);
	struct flock lock = { .l_whence = (short)whence,
			      .l_start = args->start,
			      .l_len = args->length };

	if (!file)
		return -EBADF;
	if (whence < 0 || args->type >= sizeof(types) / sizeof(*types))
		return -EINVAL;
	lock.l_type = types[args->type];
	if (args->command == PTXIO_F_GETLK)
		return test_lock(call, file->fd, &lock, args);
	if (args->command != PTXIO_F_SETLK && args->command != PTXIO_F_SETLKW)
		return -EINVAL;
	if (fcntl(file->fd, F_SETLK, &lock) == 0)
		return 0;
	if (args->command == PTXIO_F_SETLKW &&
	    (errno == EAGAIN || errno == EACCES))
		return ptxio_call_not_yet(call);
	return -errno;
}

int64_t ptxio_serve_flock(struct ptxio_call *call,
			  const struct ptxio_flock_args *args)
{
	const struct ptxio_file *file = ptxio_call_file(call, args->fd);
	int operation = ptxio_host_flock_operation(args->operation);

	if (operation < 0 || !file)
		return operation < 0 ? operation : -EBADF;
	if (flock(file->fd, operation | LOCK_NB) == 0)
		return 0;
	return errno == EAGAIN && !(operation & LOCK_NB) ?
		       ptxio_call_not_yet(call) :
		       -errno;
}

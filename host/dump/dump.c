/*
 * A dump reaches the disk only once all of it has arrived, and gets its name
 * only once all of it is written. So whatever ends the run, and however many
 * threads use one name, that name holds one whole array or nothing.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "host/dump/encode.h"
#include "host/paths/place.h"
#include "host/server/server.h"

/* Renaming must not do what opening the file for writing would refuse. */
static int check_replaceable(const struct ptxio_place *place, struct stat *old)
{
	if (fstatat(place->dir, place->name, old, AT_SYMLINK_NOFOLLOW) < 0) {
		old->st_mode = 0;
		return errno == ENOENT ? 0 : -errno;
	}
	if (!S_ISREG(old->st_mode))
		return S_ISDIR(old->st_mode) ? -EISDIR : -ENOTSUP;
	return (int)ptxio_result(
		faccessat(place->dir, place->name, W_OK, place->no_follow));
}

/* Closes @fd. */
static int write_array(int fd, const struct ptxio_array *array,
		       locale_t c_locale)
{
	FILE *stream = fdopen(fd, "w");
	locale_t previous;
	int status = 0;

	if (!stream) {
		close(fd);
		return -ENOMEM;
	}
	previous = uselocale(c_locale);
	ptxio_array_encode(array, stream);
	if (ferror(stream))
		status = errno ? -errno : -EIO;
	uselocale(previous);
	return fclose(stream) != 0 ? -errno : status;
}

static int replace(const struct ptxio_place *place,
		   const struct ptxio_array *array, locale_t c_locale)
{
	char draft[sizeof(".ptxio-0123456789abcdef.part")];
	struct stat old;
	uint64_t tag;
	int fd, status = check_replaceable(place, &old);

	if (status < 0)
		return status;
	if (getrandom(&tag, sizeof(tag), 0) < 0)
		return -errno;
	(void)sprintf(draft, ".ptxio-%016" PRIx64 ".part", tag);
	fd = openat(place->dir, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
		    old.st_mode ? old.st_mode & ACCESSPERMS : DEFFILEMODE);
	if (fd < 0)
		return -errno;
	/* This only undoes the umask, so a failure exposes nothing. */
	if (old.st_mode)
		fchmod(fd, old.st_mode & ACCESSPERMS);
	status = write_array(fd, array, c_locale);
	if (status == 0)
		status = (int)ptxio_result(
			renameat(place->dir, draft, place->dir, place->name));
	if (status < 0)
		unlinkat(place->dir, draft, 0);
	return status;
}

static int save(struct ptxio_call *call, const struct ptxio_dump_args *args,
		const struct ptxio_parcel *parcel)
{
	struct ptxio_server *server = call->server;
	struct ptxio_array array = { .as = *args,
				     .rank = call->word_count,
				     .bytes = parcel->bytes,
				     .size = parcel->size };
	struct ptxio_place place;
	int status;

	if (call->word_count > PTXIO_DUMP_MAX_RANK)
		return -EINVAL;
	memcpy(array.shape, call->words, array.rank * sizeof(*array.shape));
	if (!ptxio_array_is_valid(&array))
		return -EINVAL;
	if (parcel->received != parcel->size)
		return -EIO;
	status = ptxio_place_find_to_replace(&server->folders, call->strings[0],
					     &place);
	if (status < 0)
		return status;
	status = replace(&place, &array, server->renderer.c_locale);
	ptxio_place_release(&place);
	return status;
}

int64_t ptxio_serve_dump(struct ptxio_call *call,
			 const struct ptxio_dump_args *args)
{
	struct ptxio_parcels *parcels = &call->server->parcels;
	const struct ptxio_parcel *parcel =
		ptxio_parcel_at(parcels, args->parcel);
	int status = parcel ? save(call, args, parcel) : -EINVAL;

	if (status == 0)
		ptxio_parcel_drop(parcels, args->parcel);
	return status;
}

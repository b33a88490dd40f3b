/* The parts of stdio that newlib leaves out at its default ELIX level. */
#include "glue.h"

/* Every program that has a stream has these. */
void __sinit(struct newlib_reent *reent);
void _free_r(struct newlib_reent *reent, void *block);

long _ftello_r(struct newlib_reent *reent, struct newlib_file *file)
{
	long unwritten = 0, unread = 0, offset;
	bool at_end;

	if (!file->flags)
		__sinit(reent);
	if (!file->seek)
		return ptxio_newlib_fail(-PTXIO_ESPIPE);
	if (file->flags & NEWLIB___SRD)
		unread =
			file->unread +
			(file->pushed_back.base ? file->unread_before_push : 0);
	else if (file->flags & NEWLIB___SWR && file->position)
		unwritten = file->position - file->buffer.base;
	at_end = unwritten && file->flags & NEWLIB___SAPP;
	offset = file->seek(reent, file->cookie, 0,
			    at_end ? PTXIO_SEEK_END : PTXIO_SEEK_CUR);
	return offset < 0 ? -1 : offset + unwritten - unread;
}

static void forget_input(struct newlib_reent *reent, struct newlib_file *file)
{
	if (file->pushed_back.base != file->small_push_buffer)
		_free_r(reent, file->pushed_back.base);
	file->pushed_back.base = NULL;
	file->position = file->buffer.base;
	file->unread = 0;
	file->flags &= ~NEWLIB___SEOF;
}

int _fseeko_r(struct newlib_reent *reent, struct newlib_file *file, long offset,
	      int whence)
{
	if (!file->flags)
		__sinit(reent);
	if (!file->seek)
		return ptxio_newlib_fail(-PTXIO_ESPIPE);
	if (whence == PTXIO_SEEK_CUR) {
		long here = _ftello_r(reent, file);

		if (here < 0)
			return -1;
		offset += here;
		whence = PTXIO_SEEK_SET;
	}
	if (file->flags & NEWLIB___SWR && _fflush_r(reent, file))
		return -1;
	if (file->seek(reent, file->cookie, offset, whence) < 0)
		return -1;
	forget_input(reent, file);
	return 0;
}

long ftello(struct newlib_file *file)
{
	return _ftello_r(_impure_ptr, file);
}

int fseeko(struct newlib_file *file, long offset, int whence)
{
	return _fseeko_r(_impure_ptr, file, offset, whence);
}

struct piece {
	const void *bytes;
	size_t size;
};

struct pieces {
	struct piece *first;
	int count;
	size_t size;
};

/* Linked with fprintf, which is what calls _fputwc_r(). */
int __sfvwrite_r(struct newlib_reent *reent, struct newlib_file *file,
		 struct pieces *pieces);

/* Such a newlib has only the C locale, where a character is a byte. */
int _fputwc_r(struct newlib_reent *reent, int character,
	      struct newlib_file *file)
{
	unsigned char byte = character;
	struct piece piece = { &byte, 1 };

	if (byte != character)
		return ptxio_newlib_fail(-PTXIO_EILSEQ);
	return __sfvwrite_r(reent, file, &(struct pieces){ &piece, 1, 1 }) ?
		       -1 :
		       character;
}

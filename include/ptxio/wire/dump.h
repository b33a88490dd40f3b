/* What an array dump can hold, and the files that it can become. */
#ifndef PTXIO_WIRE_DUMP_H
#define PTXIO_WIRE_DUMP_H

#include <ptxio/wire/types.h>

/* NumPy's own limit. Before version 2 it was 32. */
#define PTXIO_DUMP_MAX_RANK 64

/* The most bytes that the host gathers in memory, and saves at once. */
#define PTXIO_DUMP_SMALL (64 << 10)

#define PTXIO_DUMP_FORMATS(X) \
	X(NPY, 0)             \
	X(CSV, 1)             \
	X(PGM, 2)             \
	X(PPM, 3)             \
	X(NPY_FORTRAN, 4)

#define PTXIO_DUMP_FORMAT(name, value) PTXIO_DUMP_##name = (value),
enum ptxio_dump_format {
	PTXIO_DUMP_FORMATS(PTXIO_DUMP_FORMAT)
};
#undef PTXIO_DUMP_FORMAT

/* An element's type as NumPy spells it: a letter, and a size in bytes. */
struct ptxio_dump_type {
	ptxio_u8 letter, size;
};

PTXIO_INLINE bool ptxio_dump_type_is_valid(struct ptxio_dump_type type)
{
	if (!type.size || (type.size & (type.size - 1)))
		return false;
	switch (type.letter) {
	case 'b':
		return type.size == 1;
	case 'i':
	case 'u':
		return type.size <= 8;
	case 'f':
		return type.size >= 2 && type.size <= 8;
	case 'c':
		return type.size == 8 || type.size == 16;
	default:
		return false;
	}
}

/* An array's size in bytes, or -1 if NumPy would find its shape too large. */
PTXIO_INLINE ptxio_i64 ptxio_array_size(ptxio_u32 element_size, ptxio_u32 rank,
					const size_t *shape)
{
	ptxio_u64 size = element_size;
	bool empty = false;

	for (ptxio_u32 i = 0; i < rank; i++) {
		if (shape[i] > (~0ull >> 1) / size)
			return -1;
		empty |= !shape[i];
		size *= shape[i] ? shape[i] : 1;
	}
	return empty ? 0 : (ptxio_i64)size;
}

#endif

/* Writes an array in each format of a dump. */
#ifndef PTXIO_DUMP_ENCODE_H
#define PTXIO_DUMP_ENCODE_H

#include <stdio.h>

#include <ptxio/wire.h>

struct ptxio_array {
	struct ptxio_dump_args as; /* the format, the type and the range */
	unsigned int rank;
	size_t shape[PTXIO_DUMP_MAX_RANK];
	const unsigned char *bytes;
	size_t size;
};

/* Whether the array's format can hold it. */
bool ptxio_array_is_valid(const struct ptxio_array *array);

/* Needs the C locale. A failure shows in ferror(). */
void ptxio_array_encode(const struct ptxio_array *array, FILE *stream);

#endif

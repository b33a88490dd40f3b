/* The C prototype of a host function, with the lengths of its buffers. */
#ifndef PTXIO_FFI_PROTOTYPE_H
#define PTXIO_FFI_PROTOTYPE_H

#include <stdint.h>

#include <ptxio/wire.h>

#include "host/error.h"

#define PTXIO_MAX_FUNCTION_NAME 255
#define PTXIO_MAX_FACTORS 4

struct ptxio_parameter {
	enum ptxio_host_type type;
	unsigned int size; /* of the value, or of a buffer's element */
	bool is_signed;

	/* For a pointer: the marks of its plan, and whether it may be NULL. */
	uint64_t plan;
	bool nullable;
	/* A buffer has @elements times the values of these parameters. */
	uint64_t elements;
	unsigned int factors[PTXIO_MAX_FACTORS], factor_count;
};

struct ptxio_prototype {
	char name[PTXIO_MAX_FUNCTION_NAME + 1];
	struct ptxio_parameter result, parameters[PTXIO_HOST_MAX_ARGUMENTS];
	unsigned int count;
	uint64_t signature;
};

/* Return: 0 or -EINVAL. */
int ptxio_prototype_parse(struct ptxio_prototype *prototype, const char *text,
			  struct ptxio_error *error);

/* Writes "double (int, pointer)", and returns @buffer. */
#define PTXIO_SIGNATURE_TEXT_SIZE 256
char *ptxio_signature_text(char buffer[PTXIO_SIGNATURE_TEXT_SIZE],
			   uint64_t signature);

#endif

/*
 * Pass: has GCC's modules declare the library's functions as clang defined
 * them. GCC passes a double as .f64 and clang as .b64, and NVIDIA's linker
 * refuses to join the two.
 */
#ifndef PTXIO_LINKER_FLOAT_BITS_H
#define PTXIO_LINKER_FLOAT_BITS_H

#include "host/linker/program.h"

int ptxio_declare_floats_as_bits(struct ptxio_program *program,
				 struct ptxio_error *error);

#endif

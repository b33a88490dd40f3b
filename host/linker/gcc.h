/* What tells GCC's PTX from that of other compilers. */
#ifndef PTXIO_LINKER_GCC_H
#define PTXIO_LINKER_GCC_H

#include "host/linker/program.h"

/*
 * nvptx-none-ld reads no PTX. It finds symbols by comments that begin with
 * these words and end with the name, and only at the start of a line.
 */
#define PTXIO_DEFINES_FUNCTION "BEGIN GLOBAL FUNCTION DEF:"
#define PTXIO_DEFINES_VARIABLE "BEGIN GLOBAL VAR DEF:"
#define PTXIO_NEEDS_FUNCTION "BEGIN GLOBAL FUNCTION DECL:"
#define PTXIO_NEEDS_VARIABLE "BEGIN GLOBAL VAR DECL:"

/* Code compiled with -mgomp keeps its stack pointers and lane mask in these. */
#define PTXIO_SOFT_STACKS "__nvptx_stacks"
#define PTXIO_LANE_MASKS "__nvptx_uni"

/* Sets @program->newlib and @program->uniform. */
void ptxio_recognise_gcc(struct ptxio_program *program);

#endif

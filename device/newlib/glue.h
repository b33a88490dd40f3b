/* What the newlib units use of each other, of the program and of the driver. */
#ifndef PTXIO_NEWLIB_GLUE_H
#define PTXIO_NEWLIB_GLUE_H

#include <ptxio/device.h>

#include "abi.h"

/* These units define functions that newlib's headers declare. */
#pragma clang diagnostic ignored "-Wmissing-prototypes"

/* Sets errno from a negated wire error, and returns -1. */
long ptxio_newlib_fail(long result);

static inline long newlib_result(long result)
{
	return result < 0 ? ptxio_newlib_fail(result) : result;
}

int ptxio_newlib_main(int argc, char **argv);
__attribute__((noreturn)) void exit(int status);

/* The program's; absent.c stands in for those that it did not link. */
extern struct newlib_reent *_impure_ptr;
void ptxio_newlib_crt0(int *status, int argc, char **argv);
void __gbl_ctors(void);
int *__errno(void);
int _fflush_r(struct newlib_reent *reent, struct newlib_file *file);

/* The driver's. GCC gives the C functions other names. */
void *malloc(size_t size);
void free(void *block);

#endif

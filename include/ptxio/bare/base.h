/*
 * What any standard header gives a program with no C library. Names that are
 * common in programs, such as pipe and poll, come only with their own headers.
 */
#ifndef PTXIO_BARE_BASE_H
#define PTXIO_BARE_BASE_H

#include <ptxio/wire/flags.h>
#include <ptxio/wire/types.h>

#if defined(__nvptx__) || defined(PTXIO_HAVE_LIBC)
#include <sys/types.h>
#else
PTXIO_BEGIN_DECLARATIONS
#include <ptxio/bare/dirent.h>
#include <ptxio/bare/errno.h>
#include <ptxio/bare/io.h>
#include <ptxio/bare/stdio.h>
#include <ptxio/bare/stdlib.h>
#include <ptxio/bare/string.h>
PTXIO_END_DECLARATIONS
#endif

#endif

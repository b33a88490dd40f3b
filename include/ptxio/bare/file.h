/* <sys/file.h> for programs with no C library. */
#ifndef PTXIO_BARE_FILE_H
#define PTXIO_BARE_FILE_H

#include <ptxio/bare/base.h>

#define LOCK_SH PTXIO_LOCK_SH
#define LOCK_EX PTXIO_LOCK_EX
#define LOCK_NB PTXIO_LOCK_NB
#define LOCK_UN PTXIO_LOCK_UN

PTXIO_BEGIN_DECLARATIONS
#define PTXIO_DECLARE_FILE
#include <ptxio/bare/calls.h>
#undef PTXIO_DECLARE_FILE
PTXIO_END_DECLARATIONS

#endif

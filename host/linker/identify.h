/* Names the files that people give in place of PTX. */
#ifndef PTXIO_LINKER_IDENTIFY_H
#define PTXIO_LINKER_IDENTIFY_H

#include <stddef.h>

/* What a file that is not PTX seems to be, and what to do; or NULL. */
const char *ptxio_identify_file(const char *text, size_t size);

#endif

/* Pass: notes in an offload image how much stack its threads need. */
#ifndef PTXIO_OFFLOAD_STACK_NOTE_H
#define PTXIO_OFFLOAD_STACK_NOTE_H

#include "host/linker/output.h"

/* host/offload/hooks.c defines it: a struct ptxio_offload_streams. */
#define PTXIO_OFFLOAD_STREAMS "ptxio_standard_streams"

/* Return: 0 or -ENOMEM. */
int ptxio_note_stack(struct ptxio_image *image);

#endif

/*
 * Pass: undoes what nvptx-none-as does to an offload object. libgomp pairs the
 * host's variables with the device's by the order of the //:VAR_MAP comments,
 * and the assembler shuffles them if any is `declare target link`.
 */
#ifndef PTXIO_OFFLOAD_VARIABLE_ORDER_H
#define PTXIO_OFFLOAD_VARIABLE_ORDER_H

#include "host/linker/program.h"

/* @source is the text that the assembler made @object from. */
int ptxio_restore_variable_order(struct ptxio_program *object,
				 const char *source, size_t size,
				 struct ptxio_error *error);

#endif

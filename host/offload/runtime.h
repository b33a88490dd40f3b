/*
 * The server of a program that offloads, as hooks.c uses it. A program and the
 * shared libraries that it is linked with have one between them.
 */
#ifndef PTXIO_OFFLOAD_RUNTIME_H
#define PTXIO_OFFLOAD_RUNTIME_H

#include <stdbool.h>

#pragma GCC visibility push(default)

/* On which devices an offload image is attached. Starts out zeroed. */
struct ptxio_offload_image {
	unsigned int generation;
	unsigned long long devices;
};

bool ptxio_offload_is_attached(struct ptxio_offload_image *image, int device);

/* Takes two addresses on @device, whose context must be current. */
void ptxio_offload_attach(struct ptxio_offload_image *image, int device,
			  void *channel, void *streams);

/* Lets go of all devices, whether libgomp has destroyed their contexts or not.
 */
void ptxio_offload_detach(void);

/* Flushes what the host has printed, and follows its redirections. */
void ptxio_offload_catch_up(void);

/* Creates the server if need be. Ends the process if that fails. */
struct ptxio_server *ptxio_offload_server(void);

#pragma GCC visibility pop

#endif

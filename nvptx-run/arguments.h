/* The program's arguments and environment, in device memory. */
#ifndef NVPTX_RUN_ARGUMENTS_H
#define NVPTX_RUN_ARGUMENTS_H

#include <ptxio/host.h>

/*
 * Creates a buffer laid out as a process's start: the pointers of @argv, NULL,
 * those of @environment, NULL, and then the strings.
 */
int upload_arguments(struct ptxio_session *session, char *const *argv,
		     char *const *environment, struct ptxio_buffer **buffer);

#endif

/*
 * The server is linked into a program, which may define a write or an open of
 * its own. So its calls of such names go through a table: see bind-libc.
 */
#ifndef PTXIO_OFFLOAD_LIBC_H
#define PTXIO_OFFLOAD_LIBC_H

/* Points the table at the C library's functions. */
void ptxio_offload_bind_libc(void);

#endif

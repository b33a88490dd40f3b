/* A FILE outside newlib. For offloading, the host sets up the standard ones. */
#ifndef PTXIO_WIRE_STREAM_H
#define PTXIO_WIRE_STREAM_H

#include <ptxio/wire/types.h>

#define PTXIO_STANDARD_STREAMS 3

/* glibc's values: its inline feof_unlocked and ferror_unlocked test them. */
enum ptxio_stream_flag {
	PTXIO_STREAM_UNBUFFERED = 0x2,
	PTXIO_STREAM_NO_READS = 0x4,
	PTXIO_STREAM_NO_WRITES = 0x8,
	PTXIO_STREAM_AT_END = 0x10,
	PTXIO_STREAM_FAILED = 0x20,
};

/* Starts as glibc's does, for its inline getc_unlocked and putc_unlocked. */
struct ptxio_stream {
	int flags;
	bool allocated;	  /* as all but the standard streams are */
	char *next, *end; /* the input that has been read ahead */
	char *buffer;
	const void *on_host; /* the host's FILE for a standard stream */
	char *write_next, *write_end; /* NULL, for output is never buffered */
	int fd;
	ptxio_u32 lock; /* guards the input */
};

#endif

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
	/* setvbuf's buffer, and NULL: so the inline putc never finds room. */
	char *write_next, *write_end;
	int fd;
	ptxio_u32 lock; /* guards the input */
};

#define PTXIO_BACKLOG_ENTRIES 4096

/* A packed format of @size bytes follows, in the room of further entries. */
struct ptxio_backlog_entry {
	ptxio_u64 fd, size;
} __attribute__((aligned(16)));

#define PTXIO_BACKLOG_SPAN(size) (1 + (size) / 16 + ((size) % 16 != 0))

/* What an offload image printed while it had no server. */
struct ptxio_backlog {
	ptxio_u32 used, lost; /* entries, and calls */
	struct ptxio_backlog_entry entries[PTXIO_BACKLOG_ENTRIES];
};

/* In an image of release 0.1.0 there are only the streams, and they are zero.
 */
struct ptxio_offload_streams {
	struct ptxio_stream standard[PTXIO_STANDARD_STREAMS];
	ptxio_u64 backlog; /* its device address, or 0 */
	ptxio_u64 stack;   /* bytes that a thread needs; the linker raises it */
};

/* The driver's usual 1 KiB, and as much for the library. */
#define PTXIO_LEAST_OFFLOAD_STACK 2048

#define PTXIO_FIRST_STREAMS                    \
	{ { PTXIO_STREAM_NO_WRITES, .fd = 0 }, \
	  { PTXIO_STREAM_NO_READS, .fd = 1 },  \
	  { PTXIO_STREAM_NO_READS, .fd = 2 } }

#endif

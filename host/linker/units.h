/* The device library's PTX, which the build embeds. */
#ifndef PTXIO_LINKER_UNITS_H
#define PTXIO_LINKER_UNITS_H

/* The C library of a program, or the one that a unit is made for. */
enum ptxio_libc {
	PTXIO_LIBC_ANY,	 /* a program that needs no glue; a unit that needs none
			  */
	PTXIO_LIBC_BARE, /* none but <ptxio/posix.h> */
	PTXIO_LIBC_NEWLIB,
	PTXIO_LIBC_OFFLOAD, /* glibc's headers: see host/offload/link.c */
};

struct ptxio_unit {
	const char *name;
	enum ptxio_libc libc;
	const char *text;
};

/* Ends with a zeroed entry. */
extern const struct ptxio_unit ptxio_units[];

#endif

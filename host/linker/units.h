/* The device library's PTX, which the build embeds. */
#ifndef PTXIO_LINKER_UNITS_H
#define PTXIO_LINKER_UNITS_H

/* The C library of a program, or the one that a unit is made for. */
enum ptxio_libc {
	/* A program, or a unit, that needs no glue. */
	PTXIO_LIBC_ANY,
	PTXIO_LIBC_BARE, /* none but <ptxio/posix.h> */
	PTXIO_LIBC_NEWLIB,
	PTXIO_LIBC_OFFLOAD, /* glibc's headers: see glibc.h */
};

/* device/local.mk says which unit has which. */
enum ptxio_unit_mark {
	/* ptxio-cc can link a placeholder for whatever it defines. */
	PTXIO_UNIT_PUBLIC = 1 << 0,
	/* It has the bare library's FILE, which newlib's macros misread. */
	PTXIO_UNIT_OWN_FILE = 1 << 1,
	/* Code that was compiled against glibc's headers can call it. */
	PTXIO_UNIT_FITS_GLIBC = 1 << 2,
	/* NAME-sm70.ptx, and the NAME.ptx whose place it takes from sm_70 on.
	 */
	PTXIO_UNIT_FROM_SM70 = 1 << 3,
	PTXIO_UNIT_BELOW_SM70 = 1 << 4,
};

struct ptxio_unit {
	const char *name;
	enum ptxio_libc libc;
	unsigned int marks;
	const char *text;
};

/* Ends with a zeroed entry. */
extern const struct ptxio_unit ptxio_units[];

#endif

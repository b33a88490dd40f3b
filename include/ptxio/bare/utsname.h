/* <sys/utsname.h> for programs with no C library, and for newlib. */
#ifndef PTXIO_BARE_UTSNAME_H
#define PTXIO_BARE_UTSNAME_H

#include <ptxio/bare/base.h>

/* It has the layout of struct ptxio_utsname. */
struct utsname {
	char sysname[65], nodename[65], release[65], version[65], machine[65];
	char domainname[65];
};

PTXIO_BEGIN_DECLARATIONS
#define PTXIO_DECLARE_UTSNAME
#include <ptxio/bare/calls.h>
#undef PTXIO_DECLARE_UTSNAME
PTXIO_END_DECLARATIONS

#endif

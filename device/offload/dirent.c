/* readdir with glibc's struct dirent. The other calls on folders are bare's. */
#include <ptxio/device.h>
#include <ptxio/posix.h>

#include "../bare/result.h"

struct glibc_dirent {
	unsigned long ino;
	long offset;
	unsigned short size;
	unsigned char type;
	char name[PTXIO_NAME_MAX + 1];
};

struct glibc_dirent *glibc_readdir(DIR *directory) __asm__("readdir");

/* A DIR starts with room for an entry in either form. */
struct glibc_dirent *glibc_readdir(DIR *directory)
{
	union {
		struct ptxio_dirent wire;
		struct glibc_dirent glibc;
	} *entry = (void *)directory;
	unsigned char type;

	if (posix_result(ptxio_readdir(dirfd(directory), &entry->wire)) <= 0)
		return NULL;
	type = entry->wire.type;
	memmove(entry->glibc.name, entry->wire.name, sizeof(entry->wire.name));
	entry->glibc.offset = 0;
	entry->glibc.size = sizeof(entry->glibc);
	entry->glibc.type = type;
	return &entry->glibc;
}

/* <dirent.h> for programs with no C library, and for newlib, which has none. */
#ifndef PTXIO_BARE_DIRENT_H
#define PTXIO_BARE_DIRENT_H

/* newlib's <dirent.h> counts on getting ssize_t from here. */
#ifdef __nvptx__
#include <sys/types.h>
#endif

#include <ptxio/wire/flags.h>
#include <ptxio/wire/message.h>

#define PTXIO_CONSTANT(name, value) name = (value),
enum {
	PTXIO_ENTRY_TYPES(PTXIO_CONSTANT)
};
#undef PTXIO_CONSTANT

#define _DIRENT_HAVE_D_TYPE

/* It has the layout of struct ptxio_dirent. */
struct dirent {
	unsigned long d_ino;
	char d_name[PTXIO_NAME_MAX + 1];
	unsigned char d_type;
};

PTXIO_ASSERT_SIZE(struct dirent, sizeof(struct ptxio_dirent));

typedef struct ptxio_directory DIR;

#ifdef __cplusplus
extern "C" {
#endif
DIR *opendir(const char *path);
DIR *fdopendir(int fd);
struct dirent *readdir(DIR *directory);
void rewinddir(DIR *directory);
int dirfd(DIR *directory);
int closedir(DIR *directory);
#ifdef __cplusplus
}
#endif

#endif

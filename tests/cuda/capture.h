/* What the tests of applications share. Include it after <cmocka.h>. */
#ifndef PTXIO_TESTS_CAPTURE_H
#define PTXIO_TESTS_CAPTURE_H

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Long enough for any machine: only a hang takes that long. */
#define PATIENCE_MS 120000

/* What an output callback got for streams 1 and 2. */
struct capture {
	char text[3][4096];
};

static inline int capture_output(void *data, int stream, const void *bytes,
				 size_t size)
{
	struct capture *capture = data;
	char *text = capture->text[stream];

	if (strlen(text) + size >= sizeof(capture->text[0]))
		return -ENOSPC;
	strncat(text, bytes, size);
	return 0;
}

static inline const char *in_build_tree(char path[PATH_MAX], const char *name)
{
	const char *build = getenv("PTXIO_BUILD");

	(void)snprintf(path, PATH_MAX, "%s/%s", build ? build : ".", name);
	return path;
}

#endif

#include "host/linker/archive.h"

#include <ar.h>
#include <errno.h>
#include <stdlib.h>

#include "host/linker/gcc.h"
#include "src/ptx/walk.h"

static int index_member(const char *text, size_t size,
			struct ptx_table *defined)
{
	struct ptx_token comment, name;
	struct ptx_walk walk;

	ptx_walk_comments(&walk, text, size);
	while (ptx_next_comment(&walk, &comment)) {
		void **slot;

		if (!ptx_comment_says(&comment, PTXIO_DEFINES_FUNCTION,
				      &name) &&
		    !ptx_comment_says(&comment, PTXIO_DEFINES_VARIABLE, &name))
			continue;
		slot = ptx_table_slot(defined, name.text, name.length);
		if (!slot)
			return -ENOMEM;
		*slot = defined;
	}
	return 0;
}

static size_t member_size(const char *bytes)
{
	const struct ar_hdr *header = (const struct ar_hdr *)bytes;
	char digits[sizeof(header->ar_size) + 1] = "";

	memcpy(digits, header->ar_size, sizeof(header->ar_size));
	return strtoull(digits, NULL, 10);
}

int ptxio_archive_index(const char *bytes, size_t size,
			struct ptx_table *defined)
{
	size_t at = SARMAG;
	int status = 0;

	if (size < SARMAG || memcmp(bytes, ARMAG, SARMAG) != 0)
		return 0;
	while (status == 0 && at + sizeof(struct ar_hdr) <= size) {
		size_t length = member_size(bytes + at);

		at += sizeof(struct ar_hdr);
		if (length > size - at)
			break;
		status = index_member(bytes + at, length, defined);
		at += length + length % 2;
	}
	return status;
}

void ptxio_archive_begin(FILE *archive)
{
	(void)fputs(ARMAG, archive);
}

/* A blank line pads the text, so that the linker need not know of padding. */
void ptxio_archive_add(FILE *archive, const char *name, const char *text)
{
	size_t length = strlen(text);

	(void)fprintf(archive, "%s%-*s%-12d%-6d%-6d%-8d%-10zu" ARFMAG "%s%s",
		      name, 16 - (int)strlen(name), "/", 0, 0, 0, 644,
		      length + length % 2, text, length % 2 ? "\n" : "");
}

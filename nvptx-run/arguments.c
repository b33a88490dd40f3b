#include "nvptx-run/arguments.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "nvptx-run/options.h"

struct layout {
	uint64_t address;	  /* of the block, on the device */
	char *block;		  /* NULL while only measuring */
	size_t pointers, strings; /* where the next of each goes */
};

static void add_list(struct layout *layout, char *const *list)
{
	for (; *list; list++) {
		uint64_t pointer = layout->address + layout->strings;
		size_t size = strlen(*list) + 1;

		if (layout->block) {
			memcpy(layout->block + layout->pointers, &pointer,
			       sizeof(pointer));
			memcpy(layout->block + layout->strings, *list, size);
		}
		layout->pointers += sizeof(pointer);
		layout->strings += size;
	}
	layout->pointers += sizeof(uint64_t);
}

int upload_arguments(struct ptxio_session *session, char *const *argv,
		     char *const *environment, struct ptxio_buffer **buffer)
{
	struct layout layout = { 0 };
	size_t size;
	int status;

	add_list(&layout, argv);
	add_list(&layout, environment);
	size = layout.pointers + layout.strings;
	status = ptxio_buffer_new(session, NULL, size, buffer);
	if (status < 0)
		return status;
	layout = (struct layout){ ptxio_buffer_address(*buffer),
				  calloc(1, size), 0, layout.pointers };
	if (!layout.block)
		err(EXIT_ERROR, "cannot copy the arguments");
	add_list(&layout, argv);
	add_list(&layout, environment);
	status = ptxio_buffer_write(*buffer, 0, layout.block, size);
	free(layout.block);
	return status;
}

/* A server's counters, once it has finished what it is doing. */
#ifndef PTXIO_TESTS_COUNTERS_H
#define PTXIO_TESTS_COUNTERS_H

#include <string.h>

#include <ptxio/host.h>

struct wanted_counter {
	const char *name;
	uint64_t value;
};

static inline void note_wanted_counter(void *data, const char *name,
				       uint64_t value)
{
	struct wanted_counter *wanted = data;

	if (strcmp(name, wanted->name) == 0)
		wanted->value = value;
}

/* UINT64_MAX if there is none of that @name. */
static inline uint64_t server_counter(struct ptxio_server *server,
				      const char *name)
{
	struct wanted_counter wanted = { name, UINT64_MAX };

	ptxio_server_counters(server, note_wanted_counter, &wanted);
	return wanted.value;
}

#endif

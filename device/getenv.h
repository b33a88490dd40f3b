/* getenv's result must outlive the call, so each value is fetched once. */
#ifndef PTXIO_DEVICE_GETENV_H
#define PTXIO_DEVICE_GETENV_H

#include <ptxio/device.h>

struct variable {
	struct variable *next;
	char *value;
	char name[];
};

/* Only ever grows at its head, so threads need no lock to read it. */
static struct variable *volatile known_variables;

static inline bool same_name(const char *left, const char *right)
{
	for (; *left == *right; left++, right++)
		if (!*left)
			return true;
	return false;
}

static inline void remember(struct variable *variable)
{
	do {
		variable->next = known_variables;
		/* Device scope; pairs with the fence in lasting_getenv(). */
		__asm__ __volatile__("membar.gl;" ::: "memory");
	} while (!__sync_bool_compare_and_swap(&known_variables, variable->next,
					       variable));
}

static inline char *fetch_variable(const char *name, void *allocate(size_t))
{
	long length = ptxio_getenv(name, NULL, 0);
	struct variable *variable;
	size_t name_size = 1;

	if (length < 0)
		return NULL;
	while (name[name_size - 1])
		name_size++;
	variable = allocate(sizeof(*variable) + name_size + length + 1);
	if (!variable)
		return NULL;
	__builtin_memcpy(variable->name, name, name_size);
	variable->value = variable->name + name_size;
	variable->value[0] = '\0';
	ptxio_getenv(name, variable->value, length + 1);
	remember(variable);
	return variable->value;
}

static inline char *lasting_getenv(const char *name, void *allocate(size_t))
{
	struct variable *variable = known_variables;

	/* Device scope; pairs with the fence in remember(). */
	__asm__ __volatile__("membar.gl;" ::: "memory");
	for (; variable; variable = variable->next)
		if (same_name(variable->name, name))
			return variable->value;
	return fetch_variable(name, allocate);
}

#endif

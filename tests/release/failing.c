/*
 * Linked into a copy of the launcher, to make one call fail. FAIL_KIND is
 * "allocation", "system" or "driver", and FAIL_AT counts calls of that kind
 * from 1. The name of the call that failed goes in the file "failed".
 */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/driver.h"

/* Every wrapped function takes integers and pointers, eleven at most. */
#define PARAMETERS                                                      \
	long a, long b, long c, long d, long e, long f, long g, long h, \
		long i, long j, long k
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k
typedef long any_function(PARAMETERS);

static bool must_fail(const char *kind, const char *name)
{
	static atomic_long calls;
	const char *wanted = getenv("FAIL_KIND"), *at = getenv("FAIL_AT");

	return wanted && at && strcmp(kind, wanted) == 0 &&
	       ++calls == strtol(at, NULL, 10) && symlink(name, "failed") == 0;
}

#define WRAP(name, kind, result, error)                  \
	any_function __real_##name, __wrap_##name;       \
	long __wrap_##name(PARAMETERS)                   \
	{                                                \
		if (!must_fail(kind, #name))             \
			return __real_##name(ARGUMENTS); \
		errno = error;                           \
		return result;                           \
	}

/* The makefile derives the linker's options from these lines. */
WRAP(malloc, "allocation", 0, ENOMEM)
WRAP(calloc, "allocation", 0, ENOMEM)
WRAP(realloc, "allocation", 0, ENOMEM)
WRAP(reallocarray, "allocation", 0, ENOMEM)
WRAP(strdup, "allocation", 0, ENOMEM)
WRAP(strndup, "allocation", 0, ENOMEM)
WRAP(newlocale, "allocation", 0, ENOMEM)
WRAP(open_memstream, "allocation", 0, ENOMEM)
WRAP(asprintf, "allocation", -1, ENOMEM)
WRAP(vasprintf, "allocation", -1, ENOMEM)
WRAP(fopen64, "system", 0, EIO)
WRAP(open64, "system", -1, EIO)
WRAP(openat64, "system", -1, EIO)
WRAP(syscall, "system", -1, EIO)
WRAP(fcntl64, "system", -1, EIO)
WRAP(fstat64, "system", -1, EIO)
WRAP(fstatat64, "system", -1, EIO)
WRAP(read, "system", -1, EIO)
WRAP(write, "system", -1, EIO)
WRAP(pread64, "system", -1, EIO)
WRAP(pwrite64, "system", -1, EIO)
WRAP(lseek64, "system", -1, EIO)
WRAP(poll, "system", -1, EIO)
WRAP(unlinkat, "system", -1, EIO)
WRAP(renameat, "system", -1, EIO)
WRAP(pthread_create, "system", EAGAIN, EAGAIN)

/* A query fails because the context is dead, and then so does all else. */
static bool driver_call_fails(const char *name)
{
	static bool dead;

	if (dead)
		return strncmp(name, "cuGetError", strlen("cuGetError")) != 0;
	if (!must_fail("driver", name))
		return false;
	dead = strcmp(name, "cuStreamQuery") == 0;
	return true;
}

#define DRIVER_WRAPPER(name)                                              \
	static any_function *real_##name;                                 \
	static long failing_##name(PARAMETERS)                            \
	{                                                                 \
		return driver_call_fails(#name) ? CUDA_ERROR_UNKNOWN :    \
						  real_##name(ARGUMENTS); \
	}
PTXIO_DRIVER_FUNCTIONS(DRIVER_WRAPPER)

void *__real_dlsym(void *library, const char *symbol);
void *__wrap_dlsym(void *library, const char *symbol);

void *__wrap_dlsym(void *library, const char *symbol)
{
	void *address = __real_dlsym(library, symbol);

#define SUBSTITUTE(name)                             \
	if (address && strcmp(symbol, #name) == 0) { \
		real_##name = address;               \
		return failing_##name;               \
	}
	PTXIO_DRIVER_FUNCTIONS(SUBSTITUTE)
	return address;
}

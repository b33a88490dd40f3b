/*
 * Linked into a program, to make one call fail: that of the function FAIL_NAME
 * whose number, from 1, is FAIL_AT. The link "failed" then appears in the
 * working folder. Each function that is called leaves a link "KIND.NAME".
 */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/cuda/driver.h"

/* Every wrapped function takes integers and pointers, sixteen at most. */
#define PARAMETERS                                                      \
	long a, long b, long c, long d, long e, long f, long g, long h, \
		long i, long j, long k, long l, long m, long n, long o, long p
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p
typedef long any_function(PARAMETERS);

static bool must_fail(const char *mark)
{
	static atomic_long calls;
	const char *wanted = getenv("FAIL_NAME"), *at = getenv("FAIL_AT");
	int error = errno;

	if (!wanted && symlink(".", mark) != 0)
		errno = error;
	return wanted && at && strcmp(strchr(mark, '.') + 1, wanted) == 0 &&
	       ++calls == strtol(at, NULL, 10) && symlink(".", "failed") == 0;
}

/* A close that fails has still closed. */
#define WRAP(name, kind, result, error)                  \
	any_function __real_##name, __wrap_##name;       \
	long __wrap_##name(PARAMETERS)                   \
	{                                                \
		if (!must_fail(#kind "." #name))         \
			return __real_##name(ARGUMENTS); \
		if (strstr(#name, "close"))              \
			__real_##name(ARGUMENTS);        \
		errno = error;                           \
		return result;                           \
	}

/* The makefile derives the linker's options from these lines. */
WRAP(asprintf, allocation, -1, ENOMEM)
WRAP(vasprintf, allocation, -1, ENOMEM)
WRAP(calloc, allocation, 0, ENOMEM)
WRAP(fdopen, allocation, 0, ENOMEM)
WRAP(fdopendir, allocation, 0, ENOMEM)
WRAP(fmemopen, allocation, 0, ENOMEM)
WRAP(malloc, allocation, 0, ENOMEM)
WRAP(newlocale, allocation, 0, ENOMEM)
WRAP(open_memstream, allocation, 0, ENOMEM)
WRAP(realloc, allocation, 0, ENOMEM)
WRAP(reallocarray, allocation, 0, ENOMEM)
WRAP(strdup, allocation, 0, ENOMEM)
WRAP(strndup, allocation, 0, ENOMEM)
WRAP(tsearch, allocation, 0, ENOMEM)
WRAP(fopen64, system, 0, EIO)
WRAP(mmap64, allocation, -1, ENOMEM)
WRAP(getcwd, system, 0, EIO)
WRAP(isatty, system, 0, EIO)
WRAP(readdir64, system, 0, EIO)
WRAP(close, system, -1, EIO)
WRAP(faccessat, system, -1, EIO)
WRAP(fchown, system, -1, EIO)
WRAP(fchownat, system, -1, EIO)
WRAP(fdatasync, system, -1, EIO)
WRAP(flock, system, -1, EIO)
WRAP(fstatvfs64, system, -1, EIO)
WRAP(futimens, system, -1, EIO)
WRAP(mkfifoat, system, -1, EIO)
WRAP(pipe2, system, -1, EIO)
WRAP(truncate64, system, -1, EIO)
WRAP(uname, system, -1, EIO)
WRAP(utimensat, system, -1, EIO)
WRAP(fchmod, system, -1, EIO)
WRAP(fchmodat, system, -1, EIO)
WRAP(fclose, system, -1, EIO)
WRAP(fcntl64, system, -1, EIO)
WRAP(fstat64, system, -1, EIO)
WRAP(fstatat64, system, -1, EIO)
WRAP(fstatfs64, system, -1, EIO)
WRAP(fsync, system, -1, EIO)
WRAP(ftruncate64, system, -1, EIO)
WRAP(getrandom, system, -1, EIO)
WRAP(getrlimit64, system, -1, EIO)
WRAP(ioctl, system, -1, EIO)
WRAP(linkat, system, -1, EIO)
WRAP(lseek64, system, -1, EIO)
WRAP(lstat64, system, -1, EIO)
WRAP(mkdirat, system, -1, EIO)
WRAP(open64, system, -1, EIO)
WRAP(openat64, system, -1, EIO)
WRAP(poll, system, -1, EIO)
WRAP(pread64, system, -1, EIO)
WRAP(pwrite64, system, -1, EIO)
WRAP(read, system, -1, EIO)
WRAP(readlink, system, -1, EIO)
WRAP(readlinkat, system, -1, EIO)
WRAP(renameat, system, -1, EIO)
WRAP(send, system, -1, EIO)
WRAP(stat64, system, -1, EIO)
WRAP(symlinkat, system, -1, EIO)
WRAP(syscall, system, -1, EIO)
WRAP(unlinkat, system, -1, EIO)
WRAP(write, system, -1, EIO)
WRAP(pthread_create, system, EAGAIN, EAGAIN)

/* A query fails because the context is dead, and then so does all else. */
static bool driver_call_fails(const char *mark)
{
	static bool dead;

	if (dead)
		return !strstr(mark, "cuGetError");
	if (!must_fail(mark))
		return false;
	dead = strstr(mark, "cuStreamQuery");
	return true;
}

#define DRIVER_WRAPPER(name)                                \
	static any_function *real_##name;                   \
	static long failing_##name(PARAMETERS)              \
	{                                                   \
		return driver_call_fails("driver." #name) ? \
			       CUDA_ERROR_UNKNOWN :         \
			       real_##name(ARGUMENTS);      \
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

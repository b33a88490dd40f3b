/* The process's identity, and the ways to end at once. */
#include "glue.h"

/* What a shell reports for a process that a signal ended. */
#define SIGNAL_STATUS(signal) (128 + (signal))

int getpid(void)
{
	return newlib_result(ptxio_getid(PTXIO_ID_PROCESS));
}

void _exit(int status)
{
	ptxio_exit(status);
}

void abort(void)
{
	ptxio_abort("abort() was called.");
}

void __assert_func(const char *file, int line, const char *function,
		   const char *condition)
{
	ptxio_assert_fail(condition, file, line, function ? function : "?");
}

void __assert(const char *file, int line, const char *condition)
{
	__assert_func(file, line, NULL, condition);
}

/* raise() calls this for a signal that has no handler. */
int kill(int pid, int signal)
{
	if (signal < 0 || signal >= NEWLIB_NSIG)
		return ptxio_newlib_fail(-PTXIO_EINVAL);
	if (pid != ptxio_getid(PTXIO_ID_PROCESS))
		return ptxio_newlib_fail(-PTXIO_EPERM);
	switch (signal) {
	case 0:
	case NEWLIB_SIGCHLD:
	case NEWLIB_SIGCONT:
	case NEWLIB_SIGURG:
	case NEWLIB_SIGWINCH:
		return 0;
	case NEWLIB_SIGABRT:
		ptxio_abort("SIGABRT was raised.");
	default:
		ptxio_exit(SIGNAL_STATUS(signal));
	}
}

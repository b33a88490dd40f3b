/*
 * The ways in which libgfortran and libgomp report errors and stop. On nvptx
 * their own send messages to stdout or in pieces, and abort in place of
 * exiting. These have the host's words and statuses, and write each message at
 * once.
 */
#include <stdarg.h>

#include "../bare/streams/stream.h"

#define LONGEST_MESSAGE 512

enum status {
	NORMAL_END,
	GENERAL_ERROR,
	RUNTIME_ERROR,
	INTERNAL_ERROR,
};

/* The first thread to fail speaks for all, and ends the process. */
static void be_the_first(void)
{
	static int failed;

	if (!__sync_bool_compare_and_swap(&failed, 0, 1))
		ptxio_end_thread();
}

static __attribute__((noinline)) void report(const char *where,
					     const char *kind,
					     const char *format, va_list list,
					     const char *cause)
{
	char message[LONGEST_MESSAGE] = "";

	ptxio_vsnprintf(message, sizeof(message), format, list);
	dprintf(STDERR_FILENO, "%s%s%s%s\n", where, kind, message, cause);
}

#define REPORT(where, kind, format, cause)        \
	va_list list;                             \
                                                  \
	va_start(list, format);                   \
	report(where, kind, format, list, cause); \
	va_end(list)

static _Noreturn void stop_with_code(const char *how, int code, bool quiet)
{
	be_the_first();
	if (!quiet)
		dprintf(STDERR_FILENO, "%s %d\n", how, code);
	exit(code);
}

void _gfortran_stop_numeric(int code, bool quiet)
{
	stop_with_code("STOP", code, quiet);
}

void _gfortran_error_stop_numeric(int code, bool quiet)
{
	stop_with_code("ERROR STOP", code, quiet);
}

void _gfortran_stop_string(const char *text, size_t length, bool quiet)
{
	be_the_first();
	if (text && !quiet)
		dprintf(STDERR_FILENO, "STOP %.*s\n", (int)length, text);
	exit(NORMAL_END);
}

void _gfortran_error_stop_string(const char *text, size_t length, bool quiet)
{
	be_the_first();
	if (!quiet)
		dprintf(STDERR_FILENO, "ERROR STOP %.*s\n", (int)length,
			text ? text : "");
	exit(GENERAL_ERROR);
}

void _gfortran_runtime_error(const char *format, ...)
{
	be_the_first();
	REPORT("", "Fortran runtime error: ", format, "");
	exit(RUNTIME_ERROR);
}

void _gfortran_runtime_error_at(const char *where, const char *format, ...)
{
	be_the_first();
	REPORT(where, "\nFortran runtime error: ", format, "");
	exit(RUNTIME_ERROR);
}

void _gfortran_runtime_warning_at(const char *where, const char *format, ...)
{
	REPORT(where, "\nFortran runtime warning: ", format, "");
}

void _gfortran_os_error(const char *message)
{
	be_the_first();
	dprintf(STDERR_FILENO, "Operating system error: %s\n", message);
	exit(GENERAL_ERROR);
}

/* Only failed allocations come here, and the device's malloc sets no errno. */
void _gfortran_os_error_at(const char *where, const char *format, ...)
{
	be_the_first();
	REPORT(where, ": ", format, ": Cannot allocate memory");
	exit(GENERAL_ERROR);
}

void _gfortrani_internal_error(const void *statement, const char *message)
{
	(void)statement;
	be_the_first();
	dprintf(STDERR_FILENO, "Internal Error: %s\n", message);
	exit(INTERNAL_ERROR);
}

void gomp_verror(const char *format, va_list list)
{
	report("", "\nlibgomp: ", format, list, "");
}

void gomp_error(const char *format, ...)
{
	REPORT("", "\nlibgomp: ", format, "");
}

void gomp_vfatal(const char *format, va_list list)
{
	be_the_first();
	gomp_verror(format, list);
	exit(GENERAL_ERROR);
}

void gomp_fatal(const char *format, ...)
{
	va_list list;

	va_start(list, format);
	gomp_vfatal(format, list);
	va_end(list);
}

/* A length of -1, which makes no precision, says that the text has a NUL. */
static void report_directive(const char *severity, const char *text,
			     size_t length)
{
	dprintf(STDERR_FILENO,
		"\nlibgomp: %serror directive encountered%s%.*s\n", severity,
		text ? ": " : "", (int)length, text ? text : "");
}

void GOMP_warning(const char *text, size_t length)
{
	report_directive("", text, length);
}

void GOMP_error(const char *text, size_t length)
{
	be_the_first();
	report_directive("fatal error: ", text, length);
	exit(GENERAL_ERROR);
}

/* For omp_display_affinity, which on nvptx names descriptor 1. */
ssize_t ptxio_write_to_stderr(int fd, const void *bytes, size_t size)
{
	(void)fd;
	return write(STDERR_FILENO, bytes, size);
}

/* The same, as an older newlib declares write. */
int ptxio_write_int_to_stderr(int fd, const void *bytes, size_t size)
{
	return (int)ptxio_write_to_stderr(fd, bytes, size);
}

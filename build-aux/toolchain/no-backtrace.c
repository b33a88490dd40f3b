/* Replaces libgfortran's runtime/backtrace.c, which needs libbacktrace. */
#include "libgfortran.h"

void show_backtrace(bool in_signal_handler __attribute__((unused)))
{
	estr_write("No backtrace is available on this target.\n");
}

extern void backtrace(void);
export_proto(backtrace);

void backtrace(void)
{
	show_backtrace(false);
}

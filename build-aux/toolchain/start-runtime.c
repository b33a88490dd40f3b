
/*
 * Appended to libgfortran's runtime/main.c, in place of its constructor and
 * destructor. A Fortran main program calls this first; under a C main, the
 * first I/O statement does.
 */
void gfor_start_runtime(void);

void gfor_start_runtime(void)
{
	static bool started;

	if (started)
		return;
	started = true;
	init();
	atexit(cleanup);
}

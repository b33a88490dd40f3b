/* Stand-ins for the parts of newlib that a program did not link. */
#include "glue.h"

struct newlib_reent *_impure_ptr;
char **environ;
int errno;

int *__errno(void)
{
	return _impure_ptr ? &_impure_ptr->error : &errno;
}

/* No stream can hold anything. */
int _fflush_r(struct newlib_reent *reent, struct newlib_file *file)
{
	(void)reent;
	(void)file;
	return 0;
}

/* From GCC 15 on, libgcc has this, for a program with constructors. */
void __gbl_ctors(void)
{
}

/* For a program linked without -mmainkernel, or not linked at all. */
void ptxio_newlib_crt0(int *status, int argc, char **argv)
{
	(void)status;
	exit(ptxio_newlib_main(argc, argv));
}

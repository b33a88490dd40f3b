/*
 * Flushes libgfortran's own buffers. A WRITE statement holds its unit's lock
 * while it calls the functions in its list, and those may offload. So ptxio-cc
 * has the linker send the statements through here, to be counted.
 */
#include <stdatomic.h>
#include <stddef.h>

#include "host/offload/fortran-units.h"

#define OUTPUT_UNIT 6

void _gfortran_flush_i4(const int *unit);
void __real__gfortran_st_write(void *statement);
void __real__gfortran_st_write_done(void *statement);
void __wrap__gfortran_st_write(void *statement);
void __wrap__gfortran_st_write_done(void *statement);

static _Thread_local int writes_in_thread;
static atomic_int writes_in_process;

void __wrap__gfortran_st_write(void *statement)
{
	writes_in_thread++;
	writes_in_process++;
	__real__gfortran_st_write(statement);
}

void __wrap__gfortran_st_write_done(void *statement)
{
	__real__gfortran_st_write_done(statement);
	writes_in_process--;
	writes_in_thread--;
}

void ptxio_offload_flush_fortran(bool all)
{
	if (all ? !writes_in_process : !writes_in_thread)
		_gfortran_flush_i4(all ? NULL : &(int){ OUTPUT_UNIT });
}

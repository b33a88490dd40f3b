/* The host's Fortran units, whose output must come before a region's. */
#ifndef PTXIO_OFFLOAD_FORTRAN_UNITS_H
#define PTXIO_OFFLOAD_FORTRAN_UNITS_H

#include <stdbool.h>

/* Linked only into Fortran programs. Flushes standard output, or all units. */
__attribute__((weak)) void ptxio_offload_flush_fortran(bool all);

#endif

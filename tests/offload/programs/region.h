/* Lets one source be OpenMP or OpenACC. */
#include <stdio.h>
#include <stdlib.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

#ifdef _OPENMP
#include <omp.h>
#define ROUTINE static
#define REGION PRAGMA(omp target)
#define ON_HOST() omp_is_initial_device()
#else
#include <openacc.h>
#define ROUTINE PRAGMA(acc routine seq) static
#define REGION PRAGMA(acc parallel num_gangs(1))
#define ON_HOST() acc_on_device(acc_device_host)
#endif

/* Tests look for this line, so that they never pass on the host by mistake. */
#define SAY_WHERE() fputs(ON_HOST() ? "host\n" : "device\n", stderr)

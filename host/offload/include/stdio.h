/* OpenACC lets a routine use a global variable only if that is declared. */
#if defined(_OPENACC) && !defined(PTXIO_OFFLOAD_STDIO_H) && \
	!defined(__ASSEMBLER__)
#define PTXIO_OFFLOAD_STDIO_H

#ifdef __cplusplus
extern "C" {
#endif
extern struct _IO_FILE *stdin, *stdout, *stderr;
#pragma acc declare create(stdin, stdout, stderr)
#ifdef __cplusplus
}
#endif

#endif

#include_next <stdio.h>

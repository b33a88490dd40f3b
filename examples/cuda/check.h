/* The error handling that the Driver API examples share. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <err.h>
#include <stdlib.h>

#include <cuda.h>

#define CHECK(call) check(call, #call)

static void check(CUresult result, const char *call)
{
	const char *text = "unknown error";

	if (result != CUDA_SUCCESS) {
		cuGetErrorString(result, &text);
		errx(EXIT_FAILURE, "%s: %s", call, text);
	}
}

#endif

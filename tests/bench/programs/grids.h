/* What grids.c needs of CUDA or OpenCL. Each function returns its success. */
#ifndef GRIDS_H
#define GRIDS_H

#include <stdbool.h>
#include <stddef.h>

/* X(name, the width of its blocks, whether it reads floats) */
/* clang-format off */
#define KERNELS(X) \
	X(product, 16, true) X(stencil, 16, true) X(reduction, 256, true) \
	X(histogram, 256, false) X(collatz, 256, false)
/* clang-format on */

struct job {
	const char *name;
	int kernel, n;
	size_t threads[2], block[2];
	size_t size; /* of each buffer */
	void *in, *out;
};

#ifdef __cplusplus
extern "C" {
#endif

bool upload(const struct job *job);
bool clear(const struct job *job);
bool run(const struct job *job);
bool download(const struct job *job);

#ifdef __cplusplus
}
#endif

#endif

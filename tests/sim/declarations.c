/* Compiles only if our lists agree with NVIDIA's header. */

/* This declares the older versions of functions too. */
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#include <stddef.h>

#include "src/cuda/lists.h"

#define SAME_VALUE(name, value, ...) _Static_assert((name) == (value), #name);
CUDA_RESULTS(SAME_VALUE)
CUDA_DEVICE_ATTRIBUTES(SAME_VALUE)
CUDA_FUNCTION_ATTRIBUTES(SAME_VALUE)
CUDA_POINTER_ATTRIBUTES(SAME_VALUE)
CUDA_MEMORY_TYPES(SAME_VALUE)
CUDA_LIMITS(SAME_VALUE)
CUDA_JIT_OPTIONS(SAME_VALUE)
CUDA_JIT_INPUTS(SAME_VALUE)
CUDA_LIBRARY_OPTIONS(SAME_VALUE)
CUDA_SEARCH_RESULTS(SAME_VALUE)
CUDA_FLAGS(SAME_VALUE)

#define FIELD(type, name) type name;
#define SAME_PLACE(ours, theirs, name) \
	_Static_assert(offsetof(ours, name) == offsetof(theirs, name), #name);
#define SAME_PLACE_2D(type, name) \
	SAME_PLACE(struct copy_2d, CUDA_MEMCPY2D, name)
#define SAME_PLACE_3D(type, name) \
	SAME_PLACE(struct copy_3d, CUDA_MEMCPY3D, name)
#define SAME_PLACE_LAUNCH(type, name) \
	SAME_PLACE(struct launch, CUlaunchConfig, name)

struct launch {
	CUDA_LAUNCH_CONFIG(FIELD)
};

struct copy_2d {
	CUDA_COPY_2D(FIELD)
};

struct copy_3d {
	CUDA_COPY_3D(FIELD)
};

CUDA_COPY_2D(SAME_PLACE_2D)
CUDA_COPY_3D(SAME_PLACE_3D)
CUDA_LAUNCH_CONFIG(SAME_PLACE_LAUNCH)

#define SAME_TYPE(name, since, ...)                                         \
	_Static_assert(__builtin_types_compatible_p(__typeof__(name),       \
						    CUresult(__VA_ARGS__)), \
		       #name);
CUDA_FUNCTIONS(SAME_TYPE)

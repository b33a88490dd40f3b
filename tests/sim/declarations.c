/* Compiles only if our lists agree with NVIDIA's header. */
#include <cuda.h>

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
CUDA_FLAGS(SAME_VALUE)

/* The header keeps the prototype of this old export for the driver's own use.
 */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned int flags,
			CUdevice device);

#define SAME_TYPE(name, ...)                                                \
	_Static_assert(__builtin_types_compatible_p(__typeof__(name),       \
						    CUresult(__VA_ARGS__)), \
		       #name);
CUDA_FUNCTIONS(SAME_TYPE)

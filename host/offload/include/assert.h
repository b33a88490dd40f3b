#include_next <assert.h>

/*
 * OpenACC would copy __PRETTY_FUNCTION__ to the device and back, into read-only
 * memory. This gives a string literal instead.
 */
#if defined(_OPENACC) && defined(__ASSERT_FUNCTION)
#undef __ASSERT_FUNCTION
#define __ASSERT_FUNCTION __builtin_FUNCTION()
#endif

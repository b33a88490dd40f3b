/* What libFuzzer calls. */
#ifndef PTXIO_TESTS_FUZZ_H
#define PTXIO_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert, never compiled out. */
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

#endif

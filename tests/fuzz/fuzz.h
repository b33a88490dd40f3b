/* What libFuzzer calls. */
#ifndef PTXIO_TESTS_FUZZ_H
#define PTXIO_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Fields of the real limit's size would take all the time to pad. */
#define MOST_TEXT 20000

/* Unlike assert, never compiled out. */
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

#endif

/* Runs PTX through the simulator's Driver API, for the cmocka programs. */
#ifndef TESTS_SIM_HARNESS_H
#define TESTS_SIM_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "src/cuda/api.h"

/* The parameter of a test, which none of these uses. */
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define STATE void **state __attribute__((unused))

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define CHECK(call) assert_int_equal(call, CUDA_SUCCESS)

/* Both take three lines. Warps of old targets run in lockstep. */
#define OLD_HEADER ".version 6.3\n.target sm_30\n.address_size 64\n"
#define HEADER ".version 8.3\n.target sm_90\n.address_size 64\n"

/*
 * The kernel k, on one line. `data` points to the words of run(), `host` to the
 * mapped ones, and `mine` to the word of `data` for the thread `id`.
 */
#define KERNEL(body)                                                         \
	".visible .entry k(.param .u64 p0, .param .u64 p1) {"                \
	".reg .b64 data, host, mine, x, y, z; .reg .b32 id, a, b, c;"        \
	".reg .pred p, q; ld.param.u64 data, [p0]; ld.param.u64 host, [p1];" \
	"mov.u32 id, %tid.x; mad.wide.u32 mine, id, 8, data;" body "}\n"

#define WORDS 256

struct device {
	CUcontext context;
	CUdeviceptr data;
	uint64_t words[WORDS]; /* a copy of the data, before and after run() */
	volatile uint32_t *mapped;
	CUlogIterator log_start;
	char log[8192]; /* from the last link or run */
};

extern struct device device;

/* Replaces the context. @settings are "NAME=VALUE" without PTXIO_SIM_. */
#define restart(...) restart_with((const char *[]){ __VA_ARGS__, NULL })
void restart_with(const char *const *settings);
void apply_settings(const char *const *settings);
int open_device(void **state);
int close_device(void **state);
#define DEVICE_TEST(test) \
	cmocka_unit_test_setup_teardown(test, open_device, close_device)

/* Links the modules, which are named a, b, c... */
#define link_modules(module, ...) \
	link_list(module, (const char *[]){ __VA_ARGS__, NULL })
CUresult link_list(CUmodule *module, const char *const *texts);
CUfunction load_kernel(const char *text);
void launch(CUfunction kernel, unsigned int blocks, unsigned int threads,
	    CUstream stream);
CUresult finish(void);
CUresult run(const char *text, unsigned int blocks, unsigned int threads);

void fetch_log(void);
void expect_log(const char *part);

#endif

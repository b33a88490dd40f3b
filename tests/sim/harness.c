#include "tests/sim/harness.h"

#include <stdlib.h>
#include <string.h>

#define PREFIX "PTXIO_SIM_"
#define DYNAMIC_SHARED 64

struct device device;

static void clear_settings(void)
{
	static const char *const names[] = {
		PREFIX "MEMORY",       PREFIX "DEVICES",
		PREFIX "ARCH",	       PREFIX "SEED",
		PREFIX "MEMORY_MODEL", PREFIX "SCHEDULE",
		PREFIX "STATS",	       PREFIX "PATIENCE",
		PREFIX "PTXAS",	       PREFIX "CACHE",
		PREFIX "CARD",	       PREFIX "CUDA",
		PREFIX "WORKERS",      PREFIX "INTERPRETER",
		"CUDA_LOG_FILE",       "CUDA_LAUNCH_BLOCKING",
	};

	for (size_t i = 0; i < COUNT(names); i++)
		unsetenv(names[i]);
}

void apply_settings(const char *const *settings)
{
	close_device(NULL);
	clear_settings();
	for (; *settings; settings++) {
		const char *value = strchr(*settings, '=') + 1;
		char name[64] = PREFIX;

		if (!strncmp(*settings, "CUDA_", strlen("CUDA_")))
			*name = '\0';
		strncat(name, *settings, value - 1 - *settings);
		assert_int_equal(setenv(name, value, 1), 0);
	}
	CHECK(cuLogsCurrent(&device.log_start, 0));
}

void restart_with(const char *const *settings)
{
	apply_settings(settings);
	CHECK(cuInit(0));
	CHECK(cuCtxCreate_v2(&device.context, 0, 0));
	CHECK(cuMemAlloc_v2(&device.data, sizeof(device.words)));
	CHECK(cuMemHostAlloc((void **)&device.mapped, 4096,
			     CU_MEMHOSTALLOC_DEVICEMAP));
}

int open_device(STATE)
{
	restart(NULL);
	return 0;
}

int close_device(STATE)
{
	if (device.context)
		CHECK(cuCtxDestroy_v2(device.context));
	memset(&device, 0, sizeof(device));
	return 0;
}

CUresult link_list(CUmodule *module, const char *const *texts)
{
	CUjit_option options[] = { CU_JIT_ERROR_LOG_BUFFER,
				   CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES };
	void *values[] = { device.log, (void *)sizeof(device.log) }, *image;
	CUlinkState link;
	CUresult status;

	CHECK(cuLinkCreate_v2(COUNT(options), options, values, &link));
	for (char name[] = "a"; *texts; texts++, name[0]++)
		CHECK(cuLinkAddData_v2(link, CU_JIT_INPUT_PTX, (void *)*texts,
				       strlen(*texts), name, 0, NULL, NULL));
	status = cuLinkComplete(link, &image, NULL);
	if (!status && module)
		CHECK(cuModuleLoadData(module, image));
	CHECK(cuLinkDestroy(link));
	return status;
}

CUfunction load_kernel(const char *text)
{
	CUmodule module = NULL;
	CUfunction kernel;

	if (link_modules(&module, text))
		fail_msg("%s", device.log);
	CHECK(cuModuleGetFunction(&kernel, module, "k"));
	return kernel;
}

void launch(CUfunction kernel, unsigned int blocks, unsigned int threads,
	    CUstream stream)
{
	void *params[] = { &device.data, (void *)&device.mapped };

	CHECK(cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1,
			     DYNAMIC_SHARED, stream, params, NULL));
}

void fetch_log(void)
{
	size_t size = sizeof(device.log);

	CHECK(cuLogsDumpToMemory(&device.log_start, device.log, &size, 0));
}

CUresult finish(void)
{
	CUresult status = cuMemcpyDtoH_v2(device.words, device.data,
					  sizeof(device.words));

	fetch_log();
	return status;
}

CUresult run(const char *text, unsigned int blocks, unsigned int threads)
{
	CUfunction kernel = load_kernel(text);

	CHECK(cuMemcpyHtoD_v2(device.data, device.words, sizeof(device.words)));
	launch(kernel, blocks, threads, NULL);
	return finish();
}

void expect_log(const char *part)
{
	if (!strstr(device.log, part))
		fail_msg("'%s' is not in: %s", part, device.log);
}

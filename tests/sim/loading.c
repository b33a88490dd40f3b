/* The Driver API: finding functions, JIT options, modules and libraries. */
#include <string.h>

#include "tests/sim/harness.h"

static const char counting[] = HEADER ".global .u32 count;" KERNEL(
	"atom.add.u32 a, [count], 1; st.u32 [data], a;");

static void *look_up(const char *name, int version,
		     CUdriverProcAddressQueryResult expected)
{
	CUdriverProcAddressQueryResult outcome;
	void *function = &function;

	CHECK(cuGetProcAddress_v2(name, &function, version, 0, &outcome));
	assert_int_equal(outcome, expected);
	return function;
}

#define FOUND(name, version) look_up(name, version, CU_GET_PROC_ADDRESS_SUCCESS)

static void functions_are_found_by_base_name_and_version(STATE)
{
	void *function;

	assert_ptr_equal(FOUND("cuMemcpy", 13000), cuMemcpy);
	assert_ptr_equal(FOUND("cuCtxCreate", 11030), cuCtxCreate_v2);
	assert_ptr_equal(FOUND("cuCtxCreate", 11040), cuCtxCreate_v3);
	assert_ptr_equal(FOUND("cuCtxCreate", 13000), cuCtxCreate_v4);
	assert_null(look_up("cuMemAllocManaged", 2000,
			    CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT));
	assert_null(look_up("cuMemAlloc_v2", 13000,
			    CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND));
	assert_null(
		look_up("cuMem", 13000, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND));
	assert_int_equal(cuGetProcAddress("cuMem", &function, 13000, 0),
			 CUDA_ERROR_NOT_FOUND);
	assert_int_equal(cuGetProcAddress("cuInit", &function, 13010, 0),
			 CUDA_ERROR_INVALID_VALUE);
}

static void a_function_that_is_not_simulated_refuses_by_name(STATE)
{
	CUresult (*destroy)(void) = FOUND("cuGraphDestroy", 13000);

	assert_int_equal(destroy(), CUDA_ERROR_NOT_SUPPORTED);
	fetch_log();
	expect_log("lacks cuGraphDestroy");
}

static void the_jit_writes_its_results_over_the_values(STATE)
{
	CUjit_option options[] = { CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
				   CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
				   CU_JIT_WALL_TIME, CU_JIT_ERROR_LOG_BUFFER,
				   CU_JIT_INFO_LOG_BUFFER };
	char errors[8], info[8];
	void *values[] = { (void *)sizeof(errors), (void *)sizeof(info),
			   (void *)UINTPTR_MAX, errors, info };
	CUmodule module;
	float time;

	assert_int_equal(cuModuleLoadDataEx(&module, HEADER "junk",
					    COUNT(options), options, values),
			 CUDA_ERROR_INVALID_PTX);
	assert_int_equal(strlen(errors), sizeof(errors) - 1);
	assert_int_equal((uintptr_t)values[0], sizeof(errors) - 1);
	assert_int_equal((uintptr_t)values[1], 0);
	memcpy(&time, (void *)&values[2], sizeof(time));
	assert_true(time >= 0);
}

static CUresult load_at(const char *text, uintptr_t level, uintptr_t debug)
{
	CUjit_option options[] = { CU_JIT_OPTIMIZATION_LEVEL,
				   CU_JIT_GENERATE_DEBUG_INFO };
	void *values[] = { (void *)level, (void *)debug };
	CUmodule module;
	CUresult status = cuModuleLoadDataEx(&module, text, COUNT(options),
					     options, values);

	fetch_log();
	return status;
}

static void what_is_to_be_debugged_cannot_be_optimised(STATE)
{
	static const char debug[] =
		".version 8.0\n.target sm_90, debug\n.address_size 64\n";

	CHECK(load_at(HEADER, 4, false));
	CHECK(load_at(debug, 0, true));
	assert_int_equal(load_at(HEADER, 5, false), CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(load_at(HEADER, 1, true), CUDA_ERROR_INVALID_PTX);
	assert_int_equal(load_at(debug, 4, false), CUDA_ERROR_INVALID_PTX);
	expect_log("optimized debugging");
}

static void an_input_ends_in_a_nul_and_has_no_log_of_its_own(STATE)
{
	CUjit_option option = CU_JIT_ERROR_LOG_BUFFER;
	void *value = device.log;
	char text[] = HEADER;
	CUlinkState link;

	CHECK(cuLinkCreate_v2(0, NULL, NULL, &link));
	assert_int_equal(cuLinkAddData_v2(link, CU_JIT_INPUT_PTX, text,
					  sizeof(text), NULL, 1, &option,
					  &value),
			 CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(cuLinkAddData_v2(link, CU_JIT_INPUT_PTX, text,
					  strlen(text) - 1, NULL, 0, NULL,
					  NULL),
			 CUDA_ERROR_INVALID_PTX);
	CHECK(cuLinkDestroy(link));
	fetch_log();
}

static void a_line_of_the_log_waits_for_a_buffer_that_holds_it(STATE)
{
	CUmodule module;
	size_t size = 2;

	cuModuleLoadData(&module, "\177ELF");
	assert_int_equal(
		cuLogsDumpToMemory(&device.log_start, device.log, &size, 0),
		CUDA_ERROR_INVALID_VALUE);
	assert_int_equal(size, 0);
	fetch_log();
	expect_log("not cubins");
}

static void a_module_is_searched_only_from_its_own_context(STATE)
{
	CUfunction kernel;
	CUmodule module;
	CUcontext other;
	size_t size;

	CHECK(cuModuleLoadData(&module, counting));
	CHECK(cuCtxCreate_v2(&other, 0, 0));
	assert_int_equal(cuModuleGetFunction(&kernel, module, "k"),
			 CUDA_ERROR_INVALID_CONTEXT);
	assert_int_equal(cuModuleGetGlobal_v2(NULL, &size, module, "count"),
			 CUDA_ERROR_INVALID_CONTEXT);
	CHECK(cuCtxDestroy_v2(other));
	CHECK(cuModuleGetGlobal_v2(NULL, &size, module, "count"));
	assert_int_equal(cuModuleGetGlobal_v2(NULL, NULL, module, "count"),
			 CUDA_ERROR_INVALID_VALUE);
}

static CUlibrary load_library(const void *image)
{
	CUlibrary library;

	CHECK(cuLibraryLoadData(&library, image, NULL, NULL, 0, NULL, NULL, 0));
	return library;
}

static void a_library_has_one_module_in_each_context(STATE)
{
	CUlibrary library = load_library(counting);
	CUmodule first, second;
	CUfunction function;
	CUcontext other;
	CUkernel kernel;

	assert_int_equal(cuLibraryGetKernel(&kernel, library, "count"),
			 CUDA_ERROR_NOT_FOUND);
	CHECK(cuLibraryGetKernel(&kernel, library, "k"));
	CHECK(cuKernelGetFunction(&function, kernel));
	launch((CUfunction)kernel, 1, 1, NULL);
	launch(function, 1, 1, NULL);
	CHECK(finish());
	assert_int_equal(device.words[0], 1);

	CHECK(cuLibraryGetModule(&first, library));
	assert_int_equal(cuModuleUnload(first), CUDA_ERROR_NOT_PERMITTED);
	CHECK(cuCtxCreate_v2(&other, 0, 0));
	CHECK(cuLibraryGetModule(&second, library));
	assert_ptr_not_equal(first, second);
	CHECK(cuCtxDestroy_v2(other));

	CHECK(cuLibraryUnload(library));
	assert_int_equal(cuModuleUnload(first), CUDA_ERROR_INVALID_HANDLE);
	assert_int_equal(cuKernelGetFunction(&function, kernel),
			 CUDA_ERROR_INVALID_HANDLE);
}

static void a_library_outlasts_the_link_that_made_its_image(STATE)
{
	CUlibrary library;
	CUlinkState link;
	CUkernel kernel;
	void *image;
	int target;

	CHECK(cuLinkCreate_v2(0, NULL, NULL, &link));
	CHECK(cuLinkAddData_v2(link, CU_JIT_INPUT_PTX, (void *)counting,
			       sizeof(counting), NULL, 0, NULL, NULL));
	CHECK(cuLinkComplete(link, &image, NULL));
	library = load_library(image);
	CHECK(cuLinkDestroy(link));
	CHECK(cuLibraryGetKernel(&kernel, library, "k"));
	CHECK(cuKernelGetAttribute(&target, CU_FUNC_ATTRIBUTE_PTX_VERSION,
				   kernel, 0));
	assert_int_equal(target, 90);
	CHECK(cuLibraryUnload(library));
}

static void a_kernels_device_must_exist(STATE)
{
	const CUfunction_attribute carveout =
		CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;
	CUlibrary library = load_library(counting);
	CUkernel kernel;
	int value;

	CHECK(cuLibraryGetKernel(&kernel, library, "k"));
	assert_int_equal(cuKernelGetAttribute(&value, carveout, kernel, 1),
			 CUDA_ERROR_INVALID_DEVICE);
	assert_int_equal(cuKernelSetAttribute(carveout, 0, kernel, 1),
			 CUDA_ERROR_INVALID_DEVICE);
	assert_int_equal(
		cuKernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_NONE, 1),
		CUDA_ERROR_INVALID_DEVICE);
	CHECK(cuKernelSetAttribute(carveout, 0, kernel, 0));
	CHECK(cuKernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_NONE, 0));
	CHECK(cuLibraryUnload(library));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(functions_are_found_by_base_name_and_version),
		DEVICE_TEST(a_function_that_is_not_simulated_refuses_by_name),
		DEVICE_TEST(the_jit_writes_its_results_over_the_values),
		DEVICE_TEST(what_is_to_be_debugged_cannot_be_optimised),
		DEVICE_TEST(an_input_ends_in_a_nul_and_has_no_log_of_its_own),
		DEVICE_TEST(a_line_of_the_log_waits_for_a_buffer_that_holds_it),
		DEVICE_TEST(a_module_is_searched_only_from_its_own_context),
		DEVICE_TEST(a_library_has_one_module_in_each_context),
		DEVICE_TEST(a_library_outlasts_the_link_that_made_its_image),
		DEVICE_TEST(a_kernels_device_must_exist),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "src/sim/driver/options.h"

#include <stdio.h>
#include <string.h>

#include "src/sim/log.h"

#define HIGHEST_LEVEL 4

static void read_option(struct sim_jit *jit, CUjit_option option, void **value)
{
	struct sim_jit_log *log =
		option >= CU_JIT_ERROR_LOG_BUFFER ? &jit->errors : &jit->info;
	unsigned int number = (uintptr_t)*value;

	switch (option) {
	case CU_JIT_INFO_LOG_BUFFER:
	case CU_JIT_ERROR_LOG_BUFFER:
		log->text = *value;
		break;
	case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
	case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
		log->size = number;
		log->filled = value;
		break;
	case CU_JIT_WALL_TIME:
		jit->wall_time = value;
		break;
	case CU_JIT_OPTIMIZATION_LEVEL:
		jit->stated_level = number;
		break;
	case CU_JIT_GENERATE_DEBUG_INFO:
		jit->debug = number;
		break;
	default:
		break;
	}
}

/* Returns whether the client has a buffer for @text. */
static bool fill(const struct sim_jit_log *log, const char *text)
{
	bool has_buffer = log->text && log->size;

	if (has_buffer)
		snprintf(log->text, log->size, "%s", text);
	if (log->filled)
		*log->filled = (void *)(has_buffer ? strlen(log->text) : 0);
	return has_buffer;
}

CUresult sim_read_jit_options(struct sim_jit *jit, unsigned int count,
			      const CUjit_option *options, void **values)
{
	*jit = (struct sim_jit){ 0 };
	if (count && (!options || !values))
		return CUDA_ERROR_INVALID_VALUE;
	for (unsigned int i = 0; i < count; i++)
		read_option(jit, options[i], &values[i]);
	if (jit->stated_level > HIGHEST_LEVEL)
		return CUDA_ERROR_INVALID_VALUE;
	fill(&jit->errors, "");
	fill(&jit->info, "");
	sim_jit_report_time(jit, 0);
	return CUDA_SUCCESS;
}

/* A client that asked for no log finds the errors in the driver's. */
CUresult sim_jit_report(const struct sim_jit *jit, CUresult status,
			const char *lines)
{
	if (fill(&jit->errors, lines))
		return status;
	for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
		sim_log("%.*s", (int)(end - lines), lines);
	return status;
}

/* The float takes the place of the value; it is not stored through it. */
void sim_jit_report_time(const struct sim_jit *jit, uint64_t nanoseconds)
{
	float milliseconds = (float)nanoseconds / 1e6F;

	if (jit->wall_time)
		memcpy((void *)jit->wall_time, &milliseconds,
		       sizeof(milliseconds));
}

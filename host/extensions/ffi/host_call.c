/*
 * Calls of listed host functions. The prototype alone decides what is a
 * pointer and how much it points to, and such a pointer is always to a
 * staging buffer.
 */
#include "host/extensions/ffi/host_call.h"

#include <ffi.h>
#include <stdarg.h>
#include <string.h>

#include "host/core/ending.h"
#include "host/extensions/staging.h"

struct host_calls {
	struct ptxio_functions functions;
	struct ptxio_stagings *stagings;
};

/* A request, matched with its function. */
struct invocation {
	struct ptxio_call *call;
	struct ptxio_stagings *stagings;
	const struct ptxio_function *function;
	uint64_t words[PTXIO_HOST_MAX_ARGUMENTS];
};

/* The device cannot tell its caller, so this ends the run. Returns @status. */
__attribute__((format(printf, 3, 4))) static int
refuse(struct ptxio_call *call, int status, const char *format, ...)
{
	char text[1024];
	int length = snprintf(text, sizeof(text),
			      "host call %.255s: ", call->strings[0]);
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(text + length, sizeof(text) - length, format,
			arguments);
	va_end(arguments);
	ptxio_call_abort(call, text);
	return status;
}

static int match(struct invocation *invocation, const struct host_calls *state,
		 struct ptxio_call *call)
{
	uint64_t signature = call->request.as.host_call.signature;
	char used[PTXIO_SIGNATURE_TEXT_SIZE], listed[PTXIO_SIGNATURE_TEXT_SIZE];
	const struct ptxio_function *function =
		ptxio_function_named(&state->functions, call->strings[0]);

	*invocation = (struct invocation){ .call = call,
					   .stagings = state->stagings,
					   .function = function };
	if (!function) {
		refuse(call, 0, "no such function is listed");
		return -ENOSYS;
	}
	if (signature != function->prototype.signature ||
	    call->rest_size / sizeof(uint64_t) != function->prototype.count)
		return refuse(call, -EINVAL, "called as %s, but listed as %s",
			      ptxio_signature_text(used, signature),
			      ptxio_signature_text(
				      listed, function->prototype.signature));
	memcpy(invocation->words, call->rest,
	       function->prototype.count * sizeof(uint64_t));
	return 0;
}

/* The size of buffer @index, or -1 for a length that is negative or huge. */
static int64_t buffer_size(const struct invocation *invocation,
			   unsigned int index)
{
	const struct ptxio_parameter *all =
		invocation->function->prototype.parameters;
	uint64_t size;

	if (__builtin_mul_overflow(all[index].elements, all[index].size, &size))
		return -1;
	for (unsigned int i = 0; i < all[index].factor_count; i++) {
		unsigned int at = all[index].factors[i],
			     bits = 8 * all[at].size;
		uint64_t value =
			invocation->words[at] & (UINT64_MAX >> (64 - bits));

		if ((all[at].is_signed && value >> (bits - 1)) ||
		    __builtin_mul_overflow(size, value, &size))
			return -1;
	}
	return size > PTXIO_PLAN_SIZE ? -1 : (int64_t)size;
}

static int plan_pointer(const struct invocation *invocation, unsigned int index,
			uint64_t *plan)
{
	const struct ptxio_parameter *parameter =
		&invocation->function->prototype.parameters[index];
	int64_t size = buffer_size(invocation, index);

	*plan = 0;
	if (size < 0)
		return refuse(
			invocation->call, -EINVAL,
			"the length of argument %u is negative or too large",
			index + 1);
	if (invocation->words[index])
		*plan = parameter->plan | size;
	else if (size && !parameter->nullable)
		return refuse(invocation->call, -EFAULT, "argument %u is NULL",
			      index + 1);
	return 0;
}

static int64_t serve_plan(void *state, struct ptxio_call *call)
{
	size_t count = call->rest_size / sizeof(uint64_t);
	uint64_t plan[PTXIO_HOST_MAX_ARGUMENTS] = { 0 };
	struct invocation invocation;
	int status = match(&invocation, state, call);

	for (unsigned int i = 0; status == 0 && i < count; i++)
		if (invocation.function->prototype.parameters[i].plan)
			status = plan_pointer(&invocation, i, &plan[i]);
	if (status < 0)
		return status;
	return ptxio_call_return_record(call, plan, count * sizeof(*plan));
}

static bool fits_plan(const struct ptxio_staging *staging, uint64_t plan)
{
	if (plan & PTXIO_PLAN_STRING)
		return staging->size && !staging->bytes[staging->size - 1];
	return staging->size == (plan & PTXIO_PLAN_SIZE);
}

/* Replaces a staging buffer's number by its address. */
static int resolve_pointer(struct invocation *invocation, unsigned int index)
{
	uint64_t plan, *word = &invocation->words[index];
	int status = plan_pointer(invocation, index, &plan);
	struct ptxio_staging *staging;

	if (status < 0 || !plan)
		return status;
	staging = ptxio_stagings_at(invocation->stagings, *word);
	if (staging && !ptxio_stagings_memory(invocation->stagings, staging))
		return refuse(invocation->call, -ENOMEM,
			      "no memory for argument %u", index + 1);
	if (!staging || !fits_plan(staging, plan))
		return refuse(invocation->call, -EINVAL,
			      "argument %u is not what the prototype says",
			      index + 1);
	*word = (uintptr_t)staging->bytes;
	return 0;
}

static ffi_type *ffi_type_of(const struct ptxio_parameter *parameter)
{
	bool sign = parameter->is_signed;

	switch (parameter->type) {
	case PTXIO_HOST_VOID:
		return &ffi_type_void;
	case PTXIO_HOST_FLOAT:
		return &ffi_type_float;
	case PTXIO_HOST_DOUBLE:
		return &ffi_type_double;
	case PTXIO_HOST_POINTER:
		return &ffi_type_pointer;
	case PTXIO_HOST_LONG:
		return &ffi_type_uint64;
	default:
		if (parameter->size == 1)
			return sign ? &ffi_type_sint8 : &ffi_type_uint8;
		if (parameter->size == 2)
			return sign ? &ffi_type_sint16 : &ffi_type_uint16;
		return sign ? &ffi_type_sint32 : &ffi_type_uint32;
	}
}

/* Both ends are little-endian, so a narrow value starts its word. */
static int invoke(struct invocation *invocation, ptxio_u64 *result)
{
	const struct ptxio_prototype *prototype =
		&invocation->function->prototype;
	ffi_type *types[PTXIO_HOST_MAX_ARGUMENTS];
	void *values[PTXIO_HOST_MAX_ARGUMENTS];
	ffi_cif interface;

	for (unsigned int i = 0; i < prototype->count; i++) {
		int status = prototype->parameters[i].plan ?
				     resolve_pointer(invocation, i) :
				     0;

		if (status < 0)
			return status;
		types[i] = ffi_type_of(&prototype->parameters[i]);
		values[i] = &invocation->words[i];
	}
	if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, prototype->count,
			 ffi_type_of(&prototype->result), types) != FFI_OK)
		return refuse(invocation->call, -ENOTSUP, "libffi refuses it");
	ffi_call(&interface, invocation->function->address, result, values);
	return 0;
}

/* Replaces a string's address by the number of a staged copy. */
static int return_string(const struct invocation *invocation,
			 struct ptxio_host_result *result)
{
	struct ptxio_stagings *stagings = invocation->stagings;
	const char *text = (const char *)(uintptr_t)result->value;
	unsigned char *copy = NULL;

	result->size = strlen(text) + 1;
	result->value = ptxio_stagings_add(stagings, result->size);
	if (result->value)
		copy = ptxio_stagings_memory(
			stagings, ptxio_stagings_at(stagings, result->value));
	if (!copy)
		return refuse(invocation->call, -ENOMEM,
			      "no memory for its result");
	memcpy(copy, text, result->size);
	return 0;
}

static int64_t serve_call(void *state, struct ptxio_call *call)
{
	struct ptxio_host_result result = { 0 };
	struct invocation invocation;
	int status = match(&invocation, state, call);

	if (status == 0)
		status = invoke(&invocation, &result.value);
	if (status == 0 && result.value &&
	    ptxio_host_type_at(call->request.as.host_call.signature, 0) ==
		    PTXIO_HOST_POINTER)
		status = return_string(&invocation, &result);
	if (status < 0)
		return status;
	return ptxio_call_return_record(call, &result, sizeof(result));
}

static int init(void *state, struct ptxio_server *server,
		struct ptxio_core *core)
{
	struct host_calls *host_calls = state;

	host_calls->stagings =
		ptxio_server_extend(server, &ptxio_staging_extension);
	if (!host_calls->stagings)
		return -ENOMEM;
	core->routes[PTXIO_OP_host_plan] =
		(struct ptxio_route){ serve_plan, state };
	core->routes[PTXIO_OP_host_call] =
		(struct ptxio_route){ serve_call, state };
	return 0;
}

static void release(void *state)
{
	ptxio_functions_release(&((struct host_calls *)state)->functions);
}

struct ptxio_functions *ptxio_server_functions(struct ptxio_server *server)
{
	static const struct ptxio_extension extension = {
		.size = sizeof(struct host_calls),
		.init = init,
		.release = release
	};
	struct host_calls *state = ptxio_server_extend(server, &extension);

	return state ? &state->functions : NULL;
}

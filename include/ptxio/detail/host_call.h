/* Calls a host function that the user has listed. */
#ifndef PTXIO_DETAIL_HOST_CALL_H
#define PTXIO_DETAIL_HOST_CALL_H

#include <ptxio/detail/print.h>
#include <ptxio/detail/staging.h>
#include <ptxio/wire/host_call.h>

#ifdef __CUDACC__
#define PTXIO_MALLOC malloc
#else
#define PTXIO_MALLOC __builtin_malloc
#endif

struct ptxio_host_call {
	const char *name;
	ptxio_u64 signature;
	ptxio_u32 count;
	ptxio_u64 words[PTXIO_HOST_MAX_ARGUMENTS];
	ptxio_u64 plan[PTXIO_HOST_MAX_ARGUMENTS];
};

/*
 * The function's own prototype leaves no way to report a failure. The host has
 * a better cause than this one if the failure was its own.
 */
PTXIO_OUT_OF_LINE long ptxio_host_need(const struct ptxio_host_call *call,
				       long result)
{
	ptxio_u64 arguments[] = { (size_t)call->name, (ptxio_u64)-result };

	if (result < 0)
		ptxio_vabort("host call %s failed with errno %ld", arguments);
	return result;
}

PTXIO_OUT_OF_LINE long ptxio_host_send(const struct ptxio_host_call *call,
				       ptxio_u16 op, void *output,
				       ptxio_u32 size)
{
	struct ptxio_inputs inputs = { call->name, NULL, call->words,
				       8 * call->count };
	struct ptxio_request request;

	ptxio_begin(&request, op)->as.host_call.signature = call->signature;
	ptxio_expect_output(&request, output, size);
	return ptxio_call_with(&request, &inputs);
}

/* Copies what argument @index points to, and passes that copy instead. */
PTXIO_INLINE void ptxio_host_pass(struct ptxio_host_call *call, ptxio_u32 index)
{
	const void *bytes = (const void *)(size_t)call->words[index];
	ptxio_u64 plan = call->plan[index];
	size_t size = plan & PTXIO_PLAN_STRING ?
			      ptxio_string_length(bytes, false, -1) + 1 :
			      plan & PTXIO_PLAN_SIZE;
	long staging = ptxio_host_need(call, ptxio_staging_new(size));

	if (plan & PTXIO_PLAN_IN)
		ptxio_host_need(call,
				ptxio_staging_move(PTXIO_OP_parcel_put, staging,
						   0, bytes, size));
	call->words[index] = (ptxio_u64)staging;
}

/* Copies @size bytes of a staging buffer to the device, and frees it. */
PTXIO_INLINE void ptxio_host_take(const struct ptxio_host_call *call,
				  ptxio_u64 staging, void *bytes, size_t size)
{
	ptxio_host_need(call,
			ptxio_staging_move(PTXIO_OP_parcel_get, (long)staging,
					   0, bytes, size));
	ptxio_staging_free((long)staging);
}

PTXIO_INLINE ptxio_u64 ptxio_host_string(const struct ptxio_host_call *call,
					 struct ptxio_host_result result)
{
	void *copy = PTXIO_MALLOC(result.size);

	ptxio_host_need(call, copy ? 0 : -PTXIO_ENOMEM);
	ptxio_host_take(call, result.value, copy, result.size);
	return (size_t)copy;
}

PTXIO_API ptxio_u64 ptxio_call_host(const char *name, ptxio_u64 signature,
				    const ptxio_u64 *arguments)
{
	struct ptxio_host_result result = { 0, 0 };
	struct ptxio_host_call call;
	bool has_pointers = false;
	ptxio_u32 count = 0;

	call.name = name;
	call.signature = signature;
	for (ptxio_u64 types = signature >> 4; types; types >>= 4) {
		has_pointers |= (types & 15) == PTXIO_HOST_POINTER;
		call.words[count] = arguments[count];
		call.plan[count++] = 0;
	}
	call.count = count;
	if (has_pointers)
		ptxio_host_need(&call,
				ptxio_host_send(&call, PTXIO_OP_host_plan,
						call.plan, 8 * count));
	for (ptxio_u32 i = 0; i < count; i++)
		if (call.plan[i])
			ptxio_host_pass(&call, i);
	ptxio_host_need(&call, ptxio_host_send(&call, PTXIO_OP_host_call,
					       &result, sizeof(result)));
	for (ptxio_u32 i = 0; i < count; i++)
		if (call.plan[i])
			ptxio_host_take(&call, call.words[i],
					(void *)(size_t)arguments[i],
					call.plan[i] & PTXIO_PLAN_OUT ?
						call.plan[i] & PTXIO_PLAN_SIZE :
						0);
	return result.size ? ptxio_host_string(&call, result) : result.value;
}

#ifdef __CUDACC__
template <typename T> struct ptxio_host_traits {
	static_assert(sizeof(T) <= 8 && !__is_class(T),
		      "host calls take numbers and pointers");
	enum {
		type = sizeof(T) == 8 ? PTXIO_HOST_LONG : PTXIO_HOST_INT
	};
};
template <typename T> struct ptxio_host_traits<T *> {
	enum {
		type = PTXIO_HOST_POINTER
	};
};
template <> struct ptxio_host_traits<decltype(nullptr)> {
	enum {
		type = PTXIO_HOST_POINTER
	};
};
template <> struct ptxio_host_traits<float> {
	enum {
		type = PTXIO_HOST_FLOAT
	};
};
template <> struct ptxio_host_traits<double> {
	enum {
		type = PTXIO_HOST_DOUBLE
	};
};
template <> struct ptxio_host_traits<void> {
	enum {
		type = PTXIO_HOST_VOID
	};
};

template <typename T> PTXIO_INLINE ptxio_u64 ptxio_host_word(T value)
{
	ptxio_u64 word = 0;

	memcpy(&word, &value, sizeof(T));
	return word;
}
PTXIO_INLINE ptxio_u64 ptxio_host_word(decltype(nullptr))
{
	return 0;
}

template <typename T> __device__ inline T ptxio_host_value(ptxio_u64 word)
{
	T value;

	memcpy(&value, &word, sizeof(T));
	return value;
}
template <> __device__ inline void ptxio_host_value<void>(ptxio_u64)
{
}

/* For modules that no session loads: ptxio_host<double>("cbrt", 27.0). */
template <typename Result, typename... Ts>
PTXIO_INLINE Result ptxio_host(const char *name, Ts... values)
{
	static_assert(sizeof...(Ts) <= PTXIO_HOST_MAX_ARGUMENTS,
		      "too many arguments for a host call");
	ptxio_u64 types[] = { ptxio_host_traits<Result>::type,
			      ptxio_host_traits<Ts>::type... };
	ptxio_u64 words[] = { ptxio_host_word(values)..., 0 }, signature = 0;

	for (size_t i = 0; i < sizeof...(Ts) + 1; i++)
		signature |= types[i] << 4 * i;
	return ptxio_host_value<Result>(
		ptxio_call_host(name, signature, words));
}
#endif

#endif

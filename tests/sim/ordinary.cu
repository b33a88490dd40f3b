/*
 * What ordinary CUDA C++ asks of the simulator. The kernel checks its own
 * results, and its status is the line of the first check that failed.
 */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>

namespace cg = cooperative_groups;

#define THREADS 96
#define ALL 0xffffffff
#define CHECK(condition) ((condition) ? 0 : atomicCAS(&failed, 0, __LINE__))

__device__ int failed;
/* The compiler cannot know these, so the work is left to the simulator. */
__device__ int one = 1;
__device__ float unit = 1;
__constant__ short table[2][3] = { { 1, -2 }, { 3, 4, -5 } };
__device__ const char *names[] = { "zero", "one" };

struct record {
	char tag;
	double weight;
	short parts[5];
};

struct shape {
	__device__ virtual int sides() const = 0;
};

template <int count> struct polygon : shape {
	__device__ int sides() const override
	{
		return count;
	}
};

static __device__ __noinline__ record bump(record value, int index)
{
	value.parts[index] += value.tag;
	value.weight *= 2;
	return value;
}

static __device__ __noinline__ int fibonacci(int n)
{
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static __device__ __noinline__ int choose(int key)
{
	switch (key) {
	case 0:
		return one + 10;
	case 1:
		return one * 20;
	case 2:
		return fibonacci(one + 6);
	case 3:
		return names[one][1];
	case 4:
		return table[one][2];
	case 5:
		return -one;
	default:
		return 0;
	}
}

static __device__ void check_calls(int id)
{
	const int choices[] = { 11, 20, 13, 'n', -5, -1, 0 };
	record result = bump({ 3, 1.5, { 1, 2, 3, 4, 5 } }, id % 5);
	shape *figure = id & one ? (shape *)new polygon<3> : new polygon<4>;

	CHECK(result.weight == 3 && result.parts[id % 5] == id % 5 + 4);
	CHECK(choose(id % 7) == choices[id % 7]);
	CHECK(figure->sides() == 4 - (id & 1));
	free(figure);
}

static __device__ bool near(double value, double wanted, double tolerance)
{
	return fabs(value - wanted) <= tolerance * fabs(wanted);
}

static __device__ void check_mathematics(void)
{
	double x = unit;
	unsigned __int128 wide = ((unsigned __int128)one << 100) + 12345;

	CHECK(near(sin(1e22 * x), -0.8522008497671888, 1e-15));
	CHECK(near(pow(2.5 * x, 3.5), 24.705294220065465, 1e-15));
	CHECK(near(erf(x), 0.8427007929497149, 1e-15));
	CHECK(near(cbrt(27 * x) + log(10 * x), 5.302585092994046, 1e-15));
	CHECK(near(tgammaf(5 * unit) + atan2f(unit, 1), 24.785398, 1e-6));
	CHECK(near(__expf(unit) + rsqrtf(4 * unit), 3.2182818, 1e-6));
	CHECK(fmodf(7.5f * unit, 2) == 1.5f && llround(-2.5 * x) == -3);
	CHECK(__fdiv_rd(unit, 3) < __fdiv_ru(unit, 3));
	CHECK(wide * 7 / (wide >> 3) == 56 && (double)wide == 0x1p100);
	CHECK(__brev(one) == 1U << 31 && __ffsll((long long)one << 40) == 41);
	CHECK(__vaddus4(0x80ff0102 * one, 0x90010304) == 0xffff0406);
	CHECK(__vabsdiffu4(0x0a01ff00 * one, 0x010a00ff) == 0x0909ffff);
	CHECK(__dp4a(0x01020304 * one, 0x01010101, 5) == 15);
}

static __device__ void check_halves(void)
{
	__half third = __float2half(unit / 3);
	__half2 pair = __floats2half2_rn(1.5f * unit, -2);

	CHECK(__half_as_ushort(third) == 0x3555 && third < __half(unit));
	CHECK(__high2float(__hfma2(pair, pair, pair)) == 2);
	CHECK(__hbgt2(__habs2(pair), __float2half2_rn(unit)));
	CHECK(__heq2_mask(pair, __habs2(pair)) == 0xffff);
	CHECK(__half2int_rn(hexp(__half(unit))) == 3);
	CHECK(float(__half(unit) / __half(4)) == 0.25f);
	CHECK(float(__nv_bfloat16(3 * unit) * __nv_bfloat16(0.5f)) == 1.5f);
}

static __device__ void check_warps(int id)
{
	auto tile = cg::tiled_partition<8>(cg::this_thread_block());
	double sum = id;

	for (int step = 16; step; step /= 2)
		sum += __shfl_xor_sync(ALL, sum, step);
	CHECK(sum == 32 * (id & ~31) + 496);
	CHECK(__ballot_sync(ALL, id % 4 == 0) == 0x11111111);
	CHECK(__match_any_sync(ALL, id & 1) == 0x55555555U << (id & 1));
	CHECK(cg::reduce(tile, id, cg::greater<int>()) == (id | 7));
	if (id & 1)
		CHECK(__shfl_sync(0xaaaaaaaa, id, 1) == (id & ~31) + 1);
}

static __device__ void check_block(int id)
{
	extern __shared__ float4 dynamic[];
	__shared__ double total;
	__shared__ int lock, count;
	cuda::atomic_ref<int, cuda::thread_scope_block> held(lock);

	if (!id)
		total = lock = count = 0;
	if (id < 64)
		dynamic[id] = make_float4(id, 1, 2, 3);
	__syncthreads();
	atomicAdd(&total, dynamic[63 - id % 64].w);
	while (held.exchange(1, cuda::memory_order_acquire))
		continue;
	count++;
	held.store(0, cuda::memory_order_release);
	CHECK(__syncthreads_count(id < 40) == 40);
	CHECK(total == 3 * THREADS && count == THREADS);
}

extern "C" __global__ void ordinary(int *status)
{
	int id = threadIdx.x;

	check_calls(id);
	check_mathematics();
	check_halves();
	check_warps(id);
	check_block(id);
	__syncthreads();
	*status = failed;
}

/*
 * What CUB, cooperative groups and libcu++ ask of the simulator. The kernel
 * checks its own results, and its status is the line of the first failure.
 */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

#define THREADS 96
#define CHECK(condition) ((condition) ? 0 : atomicCAS(&failed, 0, __LINE__))

__device__ int failed, one = 1, count;
__device__ __align__(16) int numbers[THREADS];
__device__ cuda::binary_semaphore<cuda::thread_scope_device> turn(1);
__device__ cuda::latch<cuda::thread_scope_device> counted(THREADS);

static __device__ void check_cub(int id)
{
	using sort = cub::BlockRadixSort<int, THREADS, 2>;
	using reduce = cub::BlockReduce<float, THREADS>;
	__shared__ sort::TempStorage sorting;
	__shared__ reduce::TempStorage reducing;
	int keys[] = { 2 * THREADS - 1 - id, id * one };
	float sum = reduce(reducing).Sum(float(id));

	sort(sorting).Sort(keys, 0, 8);
	CHECK(keys[0] == 2 * id && keys[1] == 2 * id + 1);
	CHECK(id || sum == THREADS * (THREADS - 1) / 2);
}

static __device__ void check_groups(const cg::thread_block &block, int id)
{
	__shared__ __align__(16) int copy[THREADS];
	auto warp = cg::tiled_partition<32>(block);

	CHECK(cg::this_grid().thread_rank() == id);
	CHECK(!cg::this_grid().is_valid());
	CHECK(cg::inclusive_scan(warp, one) == id % 32 + 1);
	CHECK(cg::labeled_partition(warp, id % 4).size() == 8);
	cg::memcpy_async(block, copy, numbers, sizeof(copy));
	cg::wait(block);
	CHECK(copy[id ^ 31] == (id ^ 31));
}

static __device__ void check_barrier(const cg::thread_block &block, int id)
{
	__shared__ cuda::barrier<cuda::thread_scope_block> barrier;
	__shared__ __align__(16) int copy[THREADS];

	if (!id)
		init(&barrier, THREADS);
	block.sync();
	cuda::memcpy_async(block, copy, numbers,
			   cuda::aligned_size_t<16>(sizeof(copy)), barrier);
	barrier.arrive_and_wait();
	CHECK(copy[THREADS - 1 - id] == THREADS - 1 - id);
	if (id & 1) {
		barrier.arrive_and_drop();
	} else {
		barrier.wait(barrier.arrive());
		barrier.arrive_and_wait();
	}
}

static __device__ void check_pipeline(const cg::thread_block &block, int id)
{
	__shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2>
		state;
	__shared__ int copy[THREADS];
	auto pipeline = cuda::make_pipeline(block, &state);

	pipeline.producer_acquire();
	cuda::memcpy_async(block, copy, numbers, sizeof(copy), pipeline);
	pipeline.producer_commit();
	pipeline.consumer_wait();
	CHECK(copy[THREADS - 1 - id] == THREADS - 1 - id);
	pipeline.consumer_release();
}

static __device__ void check_semaphore(void)
{
	turn.acquire();
	count++;
	turn.release();
	counted.arrive_and_wait();
	CHECK(count == THREADS);
}

extern "C" __global__ void libraries(int *status)
{
	auto block = cg::this_thread_block();
	int id = threadIdx.x;

	numbers[id] = id;
	block.sync();
	check_cub(id);
	check_groups(block, id);
	check_barrier(block, id);
	check_pipeline(block, id);
	check_semaphore();
	block.sync();
	*status = failed;
}

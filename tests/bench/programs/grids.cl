/*
 * Kernels for the simulator, PoCL and Oclgrind; grids.cu makes CUDA of them.
 * Blocks have 256 threads, and a grid has n by n.
 */
#define TILE 16
#define BLOCK 256
#define BINS 256
#define MOST_STEPS 200

__kernel void product(__global const float *in, __global float *out, int n)
{
	__local float rows[TILE][TILE], columns[TILE][TILE];
	int x = get_local_id(0), y = get_local_id(1);
	int column = get_global_id(0), row = get_global_id(1);
	float sum = 0;

	for (int start = 0; start < n; start += TILE) {
		rows[y][x] = in[row * n + start + x];
		columns[y][x] = in[(start + y) * n + column];
		barrier(CLK_LOCAL_MEM_FENCE);
		for (int k = 0; k < TILE; k++)
			sum += rows[y][k] * columns[k][x];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	out[row * n + column] = sum;
}

__kernel void stencil(__global const float *in, __global float *out, int n)
{
	int x = get_global_id(0), y = get_global_id(1), at = y * n + x;

	if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
		out[at] = 0.5f * in[at] + 0.125f * (in[at - 1] + in[at + 1] +
						    in[at - n] + in[at + n]);
}

/* Each block leaves the sum of its elements. */
__kernel void reduction(__global const float *in, __global float *out, int n)
{
	__local float sums[BLOCK];
	int id = get_local_id(0);

	sums[id] = in[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int half_way = BLOCK / 2; half_way; half_way /= 2) {
		if (id < half_way)
			sums[id] += sums[id + half_way];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	if (!id)
		out[get_group_id(0)] = sums[0];
}

/* Counts bytes in each block's own bins, and then adds those up. */
__kernel void histogram(__global const unsigned int *in,
			__global unsigned int *out, int n)
{
	__local unsigned int bins[BINS];
	unsigned int word = in[get_global_id(0)];
	int id = get_local_id(0);

	bins[id] = 0;
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int shift = 0; shift < 32; shift += 8)
		atomic_add(&bins[word >> shift & (BINS - 1)], 1);
	barrier(CLK_LOCAL_MEM_FENCE);
	if (bins[id])
		atomic_add(&out[id], bins[id]);
}

/* Neighbours take different branches, for different numbers of steps. */
__kernel void collatz(__global const unsigned int *in,
		      __global unsigned int *out, int n)
{
	unsigned int value = in[get_global_id(0)] % 100000 + 1, steps = 0;

	while (value != 1 && steps < MOST_STEPS) {
		if (value % 2) {
			value = 3 * value + 1;
			steps++;
		} else {
			do {
				value /= 2;
				steps++;
			} while (value % 2 == 0);
		}
	}
	out[get_global_id(0)] = steps;
}

/*
 * heat SIZE: a square plate of SIZE by SIZE cells, 32 at most. Its left edge is
 * held at 100 degrees and the others are insulated. Run it as one block.
 *
 * It has one bug, left for docs/tutorial.md to find.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ptxio/device.h>

#define MAX_SIZE 32
#define STEPS 30
#define HOT 100.0f
#define RATE 0.2f

#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define THREADS __nvvm_read_ptx_sreg_ntid_x()

static float *fields[2];

/* Beyond an insulated edge it is as warm as at the edge. */
static float next_value(const float *u, int size, int i)
{
	int x = i % size, y = i / size;
	float north = y > 0 ? u[i - size] : u[i];
	float south = y < size - 1 ? u[i + size] : u[i];
	float west = x > 0 ? u[i - 1] : u[i];
	float east = x < size ? u[i + 1] : u[i];

	return x == 0 ? HOT :
			u[i] + RATE * (north + south + west + east - 4 * u[i]);
}

static int save(const float *u, size_t size, int step)
{
	size_t shape[] = { size, size };
	char name[32];
	int status;

	ptxio_dump_name(name, sizeof(name), "heat-{step}.npy", step);
	status = ptxio_block_dump_npy(name, u, "f4", 2, shape);
	if (status == 0 && step == STEPS && THREAD == 0)
		status = ptxio_dump_ppm("heat.ppm", u, "f4", size, size, 0, 0,
					HOT);
	return status;
}

int main(int argc, char **argv)
{
	int size = argc == 2 ? atoi(argv[1]) : 0, status = 0;

	if (size < 1 || size > MAX_SIZE) {
		if (THREAD == 0)
			dprintf(2, "usage: heat SIZE, from 1 to %d\n",
				MAX_SIZE);
		return 1;
	}
	for (int i = 0; i < 2 && THREAD == 0; i++)
		fields[i] = calloc(MAX_SIZE * MAX_SIZE, sizeof(float));
	__syncthreads();

	for (int step = 1; step <= STEPS && status == 0; step++) {
		float *old = fields[step % 2], *new = fields[1 - step % 2];

		for (int i = THREAD; i < size * size; i += THREADS)
			new[i] = next_value(old, size, i);
		__syncthreads();
		if (step % 10 == 0)
			status = save(new, size, step);
	}
	if (status < 0 && THREAD == 0)
		dprintf(2, "heat: cannot save: %s\n", strerror(-status));
	return status < 0;
}

/* compute WORKLOAD full|small: prints a checksum, on the device or the host. */
#include <stdint.h>

#include <ptxio/posix.h>

#define HASH_BLOCKS 131072
#define SORT_COUNT 524288
#define MATRIX_SIDE 384
#define TEXT_SIZE (4 << 20)
#define WINDOW 32768
#define LONGEST_MATCH 258
#define CHAIN 8

static uint32_t next_random(uint32_t *state)
{
	*state = *state * 1664525 + 1013904223;
	return *state >> 8;
}

static uint32_t rotate(uint32_t value, int bits)
{
	return value >> bits | value << (32 - bits);
}

/* SHA-256's compression function. Other constants would do the same work. */
static void hash_block(uint32_t state[8], uint32_t w[64], const uint32_t k[64])
{
	uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
	uint32_t e = state[4], f = state[5], g = state[6], h = state[7];

	for (int i = 16; i < 64; i++) {
		uint32_t x = w[i - 15], y = w[i - 2];

		w[i] = w[i - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) +
		       w[i - 7] + (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
	}
	for (int i = 0; i < 64; i++) {
		uint32_t t = h +
			     (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
			     ((e & f) ^ (~e & g)) + k[i] + w[i];
		uint32_t u = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) +
			     ((a & b) ^ (a & c) ^ (b & c));

		h = g, g = f, f = e, e = d + t;
		d = c, c = b, b = a, a = t + u;
	}
	state[0] += a, state[1] += b, state[2] += c, state[3] += d;
	state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

static uint32_t hash(int blocks)
{
	uint32_t state[8] = { 1, 2, 3, 4, 5, 6, 7, 8 }, w[64], k[64], seed = 1;

	for (int i = 0; i < 64; i++)
		k[i] = next_random(&seed);
	for (int block = 0; block < blocks; block++) {
		for (int i = 0; i < 16; i++)
			w[i] = next_random(&seed);
		hash_block(state, w, k);
	}
	return state[0];
}

static void quicksort(uint32_t *values, long count)
{
	while (count > 1) {
		uint32_t pivot = values[count / 2];
		long low = 0, high = count - 1;

		while (low <= high) {
			while (values[low] < pivot)
				low++;
			while (values[high] > pivot)
				high--;
			if (low <= high) {
				uint32_t moved = values[low];

				values[low++] = values[high];
				values[high--] = moved;
			}
		}
		quicksort(values, high + 1);
		values += low;
		count -= low;
	}
}

static uint32_t sort(int count)
{
	static uint32_t values[SORT_COUNT];
	uint32_t seed = 1, sum = 0;

	for (int i = 0; i < count; i++)
		values[i] = next_random(&seed);
	quicksort(values, count);
	for (int i = 0; i < count; i++)
		sum = sum * 31 + values[i];
	return sum;
}

/* Small integers keep the result exact, with or without fused operations. */
static uint32_t multiply(int side)
{
	static double a[MATRIX_SIDE * MATRIX_SIDE],
		b[MATRIX_SIDE * MATRIX_SIDE];
	uint32_t seed = 1, sum = 0;

	for (int i = 0; i < side * side; i++) {
		a[i] = next_random(&seed) % 16;
		b[i] = next_random(&seed) % 16;
	}
	for (int i = 0; i < side; i++)
		for (int j = 0; j < side; j++) {
			double product = 0;

			for (int k = 0; k < side; k++)
				product += a[i * side + k] * b[k * side + j];
			sum = sum * 31 + (uint32_t)product;
		}
	return sum;
}

static unsigned char text[TEXT_SIZE + LONGEST_MATCH + 16];
static int earlier[WINDOW];

/* Words from a vocabulary of a thousand. */
static void make_text(int size)
{
	uint32_t seed = 1;

	for (int at = 0; at < size; text[at++] = ' ') {
		uint32_t word = next_random(&seed) % 1000;

		for (uint32_t left = 2 + word % 7; left; left--)
			text[at++] = 'a' + next_random(&word) % 26;
	}
}

static int longest_match(int at, int candidate, int *distance)
{
	int best = 0;

	for (int tries = CHAIN; tries && candidate && at - candidate < WINDOW;
	     tries--, candidate = earlier[candidate % WINDOW]) {
		int length = 0;

		while (length < LONGEST_MATCH &&
		       text[candidate + length] == text[at + length])
			length++;
		if (length > best) {
			best = length;
			*distance = at - candidate;
		}
	}
	return best;
}

/* Greedy LZ77 with hash chains. The tokens go into the checksum. */
static uint32_t compress(int size)
{
	static int latest[1 << 15];
	uint32_t sum = 0;

	make_text(size);
	for (int at = 0; at < size;) {
		int key = (text[at] << 10 ^ text[at + 1] << 5 ^ text[at + 2]) &
			  0x7fff;
		int distance = 0;
		int length = longest_match(at, latest[key], &distance);

		earlier[at % WINDOW] = latest[key];
		latest[key] = at;
		sum = sum * 31 +
		      (length < 3 ? text[at] : distance << 9 | length);
		at += length < 3 ? 1 : length;
	}
	return sum;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		uint32_t (*run)(int size);
		int size;
	} workloads[] = {
		{ "hash", hash, HASH_BLOCKS },
		{ "sort", sort, SORT_COUNT },
		{ "multiply", multiply, MATRIX_SIDE },
		{ "compress", compress, TEXT_SIZE },
	};

	for (size_t i = 0; argc == 3 && i < 4; i++)
		if (strcmp(argv[1], workloads[i].name) == 0) {
			int divisor = strcmp(argv[2], "small") == 0 ? 64 : 1;

			return printf("result: %u\n",
				      workloads[i].run(workloads[i].size /
						       divisor)) < 0;
		}
	return 1;
}

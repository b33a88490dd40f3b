/* Dumps for numpy.sh to read. The first argument picks which. */
#include <ptxio/device.h>
#include <ptxio/posix.h>

#define SHARED __attribute__((address_space(3), loader_uninitialized))
#define SIZE 1024

static _Alignas(16) unsigned char global[SIZE];
static _Alignas(16) SHARED unsigned char shared[SIZE];

static void fill(unsigned char *bytes, int first, int step, int count)
{
	for (int i = first; i < count; i += step)
		bytes[i] = (unsigned char)(i * 37 + i / 7);
}

/* Takes the three kinds of memory in turn. */
static int every_type(char **types)
{
	static const struct {
		int rank;
		size_t shape[32];
	} shapes[] = { { 0, { 0 } },
		       { 1, { 0 } },
		       { 1, { 5 } },
		       { 2, { 3, 4 } },
		       { 3, { 2, 0, 3 } },
		       { 4, { 2, 3, 1, 4 } },
		       { 32,
			 { 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
			   1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3 } } };
	unsigned char local[SIZE];
	unsigned char *spaces[] = { global, (unsigned char *)shared, local };
	char name[32];

	for (int i = 0; i < 3; i++)
		fill(spaces[i], 0, 1, SIZE);
	for (int count = 0; *types; types++) {
		for (size_t i = 0; i < sizeof(shapes) / sizeof(*shapes);
		     i++, count++) {
			snprintf(name, sizeof(name), "%s-%zu.npy", *types, i);
			assert(ptxio_dump_npy(name, spaces[count % 3], *types,
					      shapes[i].rank,
					      shapes[i].shape) == 0);
		}
		snprintf(name, sizeof(name), "%s.csv", *types);
		assert(ptxio_dump_csv(name, global, *types, 8, 4, 128) == 0);
	}
	return 0;
}

static int dump_and_trap(void)
{
	const float values[3][4] = { { 1, -0.0f, __builtin_nanf("0x123"),
				       0x1p-149f },
				     { __builtin_inff(), 0.1f, -2, 3 },
				     { 4, 5, 6, 7 } };

	ptxio_dump_npy("x.npy", values, "f4", 2, (size_t[]){ 3, 4 });
	__builtin_trap();
}

/* The second row is out of bounds. */
static int fault_half_way(void)
{
	return ptxio_dump_npy_2d("x.npy", global, "u1", 2, SIZE,
				 (size_t)1 << 36);
}

static int by_block(void)
{
	int thread = __nvvm_read_ptx_sreg_tid_x();
	unsigned char local[4] = { 0 };
	size_t shape[] = { 7, 143 };
	char name[32];

	fill((unsigned char *)shared, thread, __nvvm_read_ptx_sreg_ntid_x(),
	     SIZE);
	ptxio_dump_name(name, sizeof(name), "b{block}-{step}.npy", 12);
	assert(ptxio_block_dump_npy(name, (unsigned char *)shared + 3, "u1", 2,
				    shape) == 0);
	assert(access(name, F_OK) == 0);
	assert(ptxio_block_dump_npy("no/x", global, "u1", 2, shape) == -ENOENT);
	assert(ptxio_block_dump_npy("x", global, "u3", 2, shape) == -EINVAL);
	assert(ptxio_block_dump_npy("x", local, "u4", 0, NULL) == -EFAULT);
	return ptxio_block_dump_npy("empty.npy", NULL, "f8", 1,
				    (size_t[]){ 0 });
}

static int by_thread(void)
{
	int value = 1000 * __nvvm_read_ptx_sreg_ctaid_x() +
		    __nvvm_read_ptx_sreg_tid_x();
	int same[3] = { value, value, value };
	char name[32];

	ptxio_dump_name(name, sizeof(name), "{block}.{thread}.npy", 0);
	return ptxio_dump_npy(name, &value, "i4", 0, NULL) ||
	       ptxio_dump_npy("same.npy", same, "i4", 1, (size_t[]){ 3 });
}

int main(int argc, char **argv)
{
	assert(argc > 1);
	if (!strcmp(argv[1], "types"))
		return every_type(argv + 2);
	if (!strcmp(argv[1], "trap"))
		return dump_and_trap();
	if (!strcmp(argv[1], "fault"))
		return fault_half_way();
	return strcmp(argv[1], "block") ? by_thread() : by_block();
}

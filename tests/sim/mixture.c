/* Prints checksums of seeded arithmetic, the same on any correct machine. */
#include <stdarg.h>
#include <stdint.h>

#include <ptxio/posix.h>

#define ROUNDS 500
#define OUT_OF_LINE static __attribute__((noinline))

struct record {
	int8_t tag;
	uint32_t low : 5;
	int32_t high : 19;
	double weight;
	int16_t parts[3];
};

struct __attribute__((packed)) crooked {
	char tag;
	uint64_t value;
};

static uint64_t state = 1, sum;

/* Of any magnitude. */
static uint64_t next(void)
{
	state = state * 6364136223846793005 + 1442695040888963407;
	return (uint64_t)((int64_t)state >> (state >> 20 & 63));
}

static void fold(uint64_t value)
{
	sum = (sum << 7 | sum >> 57) * 31 + value;
}

static void fold_real(double value)
{
	union {
		double real;
		uint64_t bits;
	} both = { value };

	fold(both.bits);
}

#define INTEGERS(type)                                         \
	static void mix_##type(void)                           \
	{                                                      \
		type a = (type)next(), b = (type)(next() | 2), \
		     divisor = b & ~1;                         \
		type product;                                  \
		fold(a / divisor);                             \
		fold(a % divisor);                             \
		fold(a / 7 + a % 10);                          \
		fold(a >> (b & (8 * sizeof(a) - 1)));          \
		fold(a < b ? a : b);                           \
		fold((a >= b) + 2 * (a == (type)~b));          \
		fold(__builtin_add_overflow(a, b, &product));  \
		fold(product);                                 \
		fold_real((float)a);                           \
		fold_real((double)b);                          \
	}
INTEGERS(int8_t)
INTEGERS(uint8_t)
INTEGERS(int16_t)
INTEGERS(uint16_t)
INTEGERS(int32_t)
INTEGERS(uint32_t)
INTEGERS(int64_t)
INTEGERS(uint64_t)

static void mix_bits(void)
{
	uint64_t a = next() | 16, b = next();
	unsigned __int128 wide = (unsigned __int128)a * b + a;

	fold(__builtin_clzll(a) + 64 * __builtin_ctzll(a));
	fold(__builtin_popcountll(b) + __builtin_bswap32(b));
	fold(wide >> (b & 127));
}

/* Stores keep compilers from fusing the operations. */
static void mix_reals(void)
{
	volatile double a = (double)(int32_t)next() / 64;
	volatile float b = (float)(next() & 0xffff) + 0.3f;

	a = a * b;
	b = b / (float)(a + 0.7);
	fold_real(a - b);
	fold((int64_t)a + (a < b) + (int32_t)(a / 1e9));
}

OUT_OF_LINE struct record turn(struct record record, unsigned int depth)
{
	record.parts[depth % 3] ^= record.tag;
	record.high = record.high / 3 - record.low++;
	return depth ? turn(turn(record, depth / 2), depth - 1) : record;
}

OUT_OF_LINE void fold_all(int count, ...)
{
	va_list args;

	va_start(args, count);
	for (; count; count--) {
		fold(va_arg(args, int));
		fold_real(va_arg(args, double));
	}
	va_end(args);
}

static void mix_calls(void)
{
	struct record record = { .weight = 0.25, .parts = { 1, 2, 3 } };
	volatile struct crooked crooked = { 1, next() };

	record.tag = (int8_t)next();
	record.high = (int16_t)next();
	record = turn(record, next() % 6);
	fold_all(2, record.parts[1], record.weight, record.high, 1.5f);
	fold(crooked.value);
}

int main(void)
{
	static void (*const mixers[])(void) = {
		mix_int8_t,  mix_uint8_t,  mix_int16_t, mix_uint16_t,
		mix_int32_t, mix_uint32_t, mix_int64_t, mix_uint64_t,
		mix_bits,    mix_reals,	   mix_calls,
	};

	for (unsigned int i = 0; i < sizeof(mixers) / sizeof(*mixers); i++) {
		for (int round = 0; round < ROUNDS; round++)
			mixers[i]();
		printf("%u: %016llx\n", i, (unsigned long long)sum);
	}
	return 0;
}

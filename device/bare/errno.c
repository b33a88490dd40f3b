/* errno and its texts. */
#include <ptxio/detail/ptx.h>
#include <ptxio/posix.h>

/*
 * PTX has no thread-local variables. Shared memory serves any grid at a fixed
 * cost, and needs nothing from whoever launches the kernel.
 */
static int
	__attribute__((address_space(3),
		       loader_uninitialized)) errnos[PTXIO_MAX_BLOCK_THREADS];

int *ptxio_errno_location(void)
{
	return (int *)&errnos[ptxio_thread_in_block()];
}

/*
 * Threads that share a text store the same bytes, for any likely numbers.
 * snprintf would add its deep stack to perror's.
 */
static char *describe_unknown(int error)
{
	static char texts[256][sizeof("Unknown error -2147483648")];
	char *text = texts[(unsigned char)error], *at = text;
	unsigned int left = error < 0 ? -(unsigned int)error : error, place = 1;

	for (const char *words = "Unknown error "; *words;)
		*at++ = *words++;
	if (error < 0)
		*at++ = '-';
	while (left / place >= 10)
		place *= 10;
	for (; place; place /= 10)
		*at++ = (char)('0' + left / place % 10);
	*at = '\0';
	return text;
}

/* musl asks this first. */
char *ptxio_strerror(int error)
{
#define ERROR_TEXT(name, number, text) \
	case number:                   \
		return text;
	switch (error) {
		PTXIO_ERRORS(ERROR_TEXT)
	case 0:
		return "Success";
	default:
		return describe_unknown(error);
	}
}

char *strerror(int error)
{
	return ptxio_strerror(error);
}

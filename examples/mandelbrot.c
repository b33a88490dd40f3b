/*
 * Writes the Mandelbrot set as a PGM image: mandelbrot FILE [WIDTH].
 * Fixed-point arithmetic makes the bytes the same on every processor.
 */
#include <ptxio/posix.h>

#define MAX_WIDTH 16384
#define MAX_STEPS 63
#define ONE (1L << 28)

static unsigned char shade(long c_real, long c_imaginary)
{
	long real = 0, imaginary = 0;

	for (int step = 0; step < MAX_STEPS; step++) {
		long next =
			(real * real - imaginary * imaginary) / ONE + c_real;

		imaginary = 2 * real * imaginary / ONE + c_imaginary;
		real = next;
		if (real * real + imaginary * imaginary > 4 * ONE * ONE)
			return 255 - 4 * step;
	}
	return 0;
}

static int draw(int fd, int width)
{
	static unsigned char row[MAX_WIDTH];
	int height = width * 3 / 4;
	long pixel = 3 * ONE / width;

	if (dprintf(fd, "P5\n%d %d\n255\n", width, height) < 0)
		return -1;
	for (int y = 0; y < height; y++) {
		for (int x = 0; x < width; x++)
			row[x] = shade(x * pixel - 9 * ONE / 4,
				       (y - height / 2) * pixel);
		for (ssize_t done = 0, written; done < width; done += written) {
			written = write(fd, row + done, width - done);
			if (written < 0)
				return -1;
		}
	}
	return close(fd);
}

int main(int argc, char **argv)
{
	long width = argc > 2 ? strtol(argv[2], NULL, 10) : 400;
	int fd;

	if (argc < 2 || width < 4 || width > MAX_WIDTH) {
		dprintf(STDERR_FILENO, "usage: mandelbrot FILE [4 to %d]\n",
			MAX_WIDTH);
		return 2;
	}
	fd = open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0666);
	if (fd < 0 || draw(fd, (int)width) < 0) {
		perror(argv[1]);
		return 1;
	}
	return 0;
}

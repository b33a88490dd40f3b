/*
 * OpenACC: each gang draws rows of a picture and writes them into their places.
 *
 *   ptxio-cc gcc -O2 -fopenacc rings.c -o rings && ./rings
 */
#include <fcntl.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SIDE 128

int main(void)
{
	static unsigned char pixels[SIDE][SIDE];
	int fd, header, failures = 0;

#pragma acc parallel num_gangs(1) copyout(fd, header)
	{
		fd = open("rings.pgm", O_WRONLY | O_CREAT | O_TRUNC, 0666);
		if (fd < 0) {
			perror("rings.pgm");
			exit(EXIT_FAILURE);
		}
		header = dprintf(fd, "P5\n%d %d\n255\n", SIDE, SIDE);
		printf("Writing rings.pgm from the %s.\n",
		       acc_on_device(acc_device_host) ? "host" : "device");
	}

#pragma acc parallel loop gang create(pixels) reduction(+ : failures)
	for (int y = 0; y < SIDE; y++) {
#pragma acc loop vector
		for (int x = 0; x < SIDE; x++) {
			int dx = x - SIDE / 2, dy = y - SIDE / 2;

			pixels[y][x] = (dx * dx + dy * dy) / 2;
		}
		failures +=
			pwrite(fd, pixels[y], SIDE, header + y * SIDE) != SIDE;
	}

#pragma acc parallel num_gangs(1) copy(failures)
	failures += close(fd) < 0;
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

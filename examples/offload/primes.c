/*
 * OpenMP: each iteration tests a number and logs its own verdict.
 *
 *   ptxio-cc gcc -O2 -fopenmp primes.c -o primes && ./primes
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT 10000

static int least_factor(int number)
{
	for (int factor = 2; factor * factor <= number; factor++)
		if (number % factor == 0)
			return factor;
	return number;
}

int main(void)
{
	FILE *log;

#pragma omp target map(from : log)
	{
		log = fopen("primes.txt", "w");
		if (!log) {
			perror("primes.txt");
			exit(EXIT_FAILURE);
		}
		printf("Writing primes.txt from the %s.\n",
		       omp_is_initial_device() ? "host" : "device");
	}

	/* The stream is in device memory, so the pointer goes back as it is. */
#pragma omp target teams distribute parallel for firstprivate(log)
	for (int number = 2; number < 2 + COUNT; number++) {
		int factor = least_factor(number);

		if (factor == number)
			fprintf(log, "%d is prime\n", number);
		else
			fprintf(log, "%d = %d * %d\n", number, factor,
				number / factor);
	}

#pragma omp target firstprivate(log)
	fclose(log);
	return 0;
}

/* Calls host functions by their ordinary names. */
#include <stdio.h>

double cbrt(double x);
float powf(float x, float y);
double frexp(double x, int *exponent);
char *basename(const char *path);
double mix(signed char a, unsigned short b, int c, long d, float e, double f,
	   int g, long h, int i, float j);
signed char negate(signed char value);
void transpose(int rows, int columns, const float *in, float *out);

int main(int argc, char **argv)
{
	float in[6] = { 1, 2, 3, 4, 5, 6 }, out[6];
	int exponent;
	double fraction = frexp(24.0 * argc, &exponent);

	printf("%g %g\n", cbrt(4.0 * argc), powf((float)argc, 10));
	printf("%g %d\n", fraction, exponent);
	printf("%.2f %d\n",
	       mix(-1, 65535, -3, 1L << 40, 0.25f, 0.5, 7, -8, 9, 10),
	       negate(5));
	transpose(2, 3, in, out);
	printf("%g %g %g\n", out[1], out[2], out[5]);
	printf("%s\n", basename(argc > 1 ? argv[1] : NULL));
	return 0;
}

/* Host functions for hosted.c. */

double mix(signed char a, unsigned short b, int c, long d, float e, double f,
	   int g, long h, int i, float j)
{
	return a + b + c + d + (double)e + f + g + h + i + j;
}

signed char negate(signed char value)
{
	return (signed char)-value;
}

void transpose(int rows, int columns, const float *in, float *out)
{
	for (int i = 0; i < rows * columns; i++)
		out[i % columns * rows + i / columns] = in[i];
}
